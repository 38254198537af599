//! Descriptor set layouts, and sets that are used again.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use ash::vk;
use benilla_frame::{BackendError, Layout, Slot};
use rustc_hash::FxHashMap;

use crate::device::{Owned, VulkanDevice};
use crate::error::Context;

const SETS_IN_A_POOL: u32 = 64;

#[derive(Default)]
pub(crate) struct Descriptors(FxHashMap<Layout, LayoutSets>);

/// The sets of one layout.
pub(crate) struct LayoutSets {
    pools: Vec<Owned<vk::DescriptorPool>>,
    pub layout: Owned<vk::DescriptorSetLayout>,
    slots: Layout,
    idle: Receiver<vk::DescriptorSet>,
    /// Puts a set into `idle`.
    recycle: Sender<vk::DescriptorSet>,
}

/// A set, which is idle again once this is dropped.
pub(crate) struct PooledSet {
    pub set: vk::DescriptorSet,
    recycle: Sender<vk::DescriptorSet>,
}

impl Drop for PooledSet {
    fn drop(&mut self) {
        // With nobody to receive it, the set has gone with its pool.
        self.recycle.send(self.set).ok();
    }
}

impl Descriptors {
    pub fn of(
        &mut self,
        device: &Arc<VulkanDevice>,
        slots: Layout,
    ) -> Result<&mut LayoutSets, BackendError> {
        use std::collections::hash_map::Entry;
        Ok(match self.0.entry(slots) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(LayoutSets::new(device, slots)?),
        })
    }
}

impl LayoutSets {
    fn new(device: &Arc<VulkanDevice>, slots: Layout) -> Result<Self, BackendError> {
        use vk::ShaderStageFlags as Stages;
        let binding = |(binding, &slot)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(descriptor_type(slot))
                .descriptor_count(1)
                .stage_flags(match slot {
                    Slot::StorageMut | Slot::StorageImage => Stages::COMPUTE,
                    _ => Stages::VERTEX | Stages::FRAGMENT | Stages::COMPUTE,
                })
        };
        let bindings: Vec<_> = (0..).zip(slots).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the binding numbers are distinct.
        let layout = device.own(unsafe { device.create_descriptor_set_layout(&info, None) })?;
        let (recycle, idle) = channel();
        Ok(Self { pools: Vec::new(), layout, slots, idle, recycle })
    }

    /// A set that no commands use, whose descriptors are all still to be written.
    pub fn take(&mut self) -> Result<PooledSet, BackendError> {
        loop {
            match self.idle.try_recv() {
                Ok(set) => return Ok(PooledSet { set, recycle: self.recycle.clone() }),
                Err(_) => self.add_pool()?,
            }
        }
    }

    fn add_pool(&mut self) -> Result<(), BackendError> {
        let device = &self.layout.device;
        let size = |&slot| vk::DescriptorPoolSize {
            ty: descriptor_type(slot),
            descriptor_count: SETS_IN_A_POOL,
        };
        let sizes: Vec<_> = self.slots.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_IN_A_POOL);
        // SAFETY: sizes of one type add up, to exactly what the sets need.
        let pool = unsafe { device.create_descriptor_pool(&info.pool_sizes(&sizes), None) };
        let pool = device.own(pool)?;
        let layouts = [self.layout.raw; SETS_IN_A_POOL as usize];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw);
        // SAFETY: the pool and the layout are this device's.
        let sets = unsafe { device.allocate_descriptor_sets(&info.set_layouts(&layouts)) };
        for set in sets.context("descriptor sets")? {
            self.recycle.send(set).ok();
        }
        self.pools.push(pool);
        Ok(())
    }
}

pub(crate) fn descriptor_type(slot: Slot) -> vk::DescriptorType {
    match slot {
        Slot::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        Slot::Storage | Slot::StorageMut => vk::DescriptorType::STORAGE_BUFFER,
        Slot::Image | Slot::ImageArray | Slot::LoadedImage => vk::DescriptorType::SAMPLED_IMAGE,
        Slot::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        Slot::Sampler => vk::DescriptorType::SAMPLER,
    }
}
