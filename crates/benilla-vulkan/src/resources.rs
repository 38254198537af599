//! The buffers, images and groups that frames name.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use benilla_frame::replay::IdTable;
use benilla_frame::{
    BackendError, Binding, BufferId, Change, Frame, GroupId, ImageId, Layout, Region, Sampler, Wrap,
};
use rustc_hash::FxHashMap;

use crate::barriers::{Barriers, CopyDestination};
use crate::descriptors::{Descriptors, PooledSet, descriptor_type};
use crate::device::{Commands, Owned, VulkanDevice};
use crate::memory::{Buffer, DeviceImage};
use crate::pending::Pending;

#[derive(Default)]
pub(crate) struct Resources {
    buffers: IdTable<Buffer>,
    images: IdTable<DeviceImage>,
    groups: IdTable<PooledSet>,
    samplers: FxHashMap<Sampler, Owned<vk::Sampler>>,
    /// Images that a group names, and that may be out of their resting layout.
    to_restore: Vec<ImageId>,
    pub descriptors: Descriptors,
    pub barriers: Barriers,
}

impl Resources {
    pub fn clear(&mut self, pending: &mut Pending) {
        use std::mem::take;
        pending.discard((take(&mut self.groups), take(&mut self.images), take(&mut self.buffers)));
        self.to_restore.clear();
    }

    pub fn buffer(&self, id: BufferId) -> Result<&Buffer, BackendError> {
        self.buffers.get(id.index())
    }

    pub fn image(&self, id: ImageId) -> Result<&DeviceImage, BackendError> {
        self.images.get(id.index())
    }

    pub fn group(&self, id: GroupId) -> Result<vk::DescriptorSet, BackendError> {
        Ok(self.groups.get(id.index())?.set)
    }

    /// Has the next barrier put an image in `layout`.
    fn request_layout(&mut self, id: ImageId, layout: vk::ImageLayout) -> Result<(), BackendError> {
        let image = self.images.get_mut(id.index())?;
        if image.bound && image.layout == image.resting_layout() {
            self.to_restore.push(id);
        }
        self.barriers.request_layout(image, layout);
        Ok(())
    }

    /// Begins a pass that needs these images in these layouts. All others are left fit to be read
    /// through their groups.
    pub fn step(
        &mut self,
        commands: Commands,
        needed: &[Option<(ImageId, vk::ImageLayout)>],
    ) -> Result<(), BackendError> {
        let needed = needed.iter().flatten();
        self.to_restore.retain(|id| {
            let stays = needed.clone().any(|(needed, _)| needed == id);
            // An image that has been dropped since needs nothing.
            if !stays && let Ok(image) = self.images.get_mut(id.index()) {
                self.barriers.request_layout(image, image.resting_layout());
            }
            stays
        });
        for &(id, layout) in needed {
            self.request_layout(id, layout)?;
        }
        self.barriers.step(commands);
        Ok(())
    }

    pub fn apply(
        &mut self,
        commands: Commands,
        frame: &Frame,
        source: Option<vk::ImageView>,
        pending: &mut Pending,
    ) -> Result<(), BackendError> {
        let staging = match frame.bytes() {
            [] => vk::Buffer::null(),
            bytes => pending.stage(commands.device, bytes)?,
        };
        for change in frame.changes() {
            match change {
                &Change::Buffer { id, size } => self.make_buffer(commands, id, size, pending)?,
                Change::WriteBuffer { id, offset, bytes } => {
                    let to = self.buffer(*id)?.raw();
                    let from = bytes.start as u64..bytes.end as u64;
                    self.copy(commands, staging, from, to, *offset);
                }
                &Change::Image { id, desc } => {
                    self.images.insert(id.index(), DeviceImage::new(commands.device, desc)?);
                }
                Change::WriteImage { id, region, bytes, .. } => {
                    self.write_image(commands, staging, bytes.start as u64, *id, region)?;
                }
                Change::Group { id, layout, bindings } => {
                    let group = self.make_group(commands.device, layout, bindings, source)?;
                    self.groups.insert(id.index(), group);
                }
                Change::DropBuffer(id) => pending.discard(self.buffers.remove(id.index())),
                Change::DropImage(id) => pending.discard(self.images.remove(id.index())),
                Change::DropGroup(id) => pending.discard(self.groups.remove(id.index())),
            }
        }
        Ok(())
    }

    fn make_buffer(
        &mut self,
        commands: Commands,
        id: BufferId,
        size: u64,
        pending: &mut Pending,
    ) -> Result<(), BackendError> {
        let buffer = Buffer::on_device(commands.device, size)?;
        let new = buffer.raw();
        let mut kept = 0;
        if let Some(old) = self.buffers.insert(id.index(), buffer) {
            kept = old.size;
            // The old buffer is read, so it must not share a step with its writes.
            self.barriers.forget();
            self.copy(commands, old.raw(), 0..kept, new, 0);
            pending.discard(old);
        }
        if kept < size {
            self.barriers.before_copy(commands, CopyDestination::buffer(new, kept..size));
            // SAFETY: the range is within the buffer, and both ends are multiples of 4.
            unsafe { commands.device.cmd_fill_buffer(commands.buffer, new, kept, size - kept, 0) };
        }
        Ok(())
    }

    fn copy(
        &mut self,
        commands: Commands,
        from: vk::Buffer,
        bytes: Range<u64>,
        to: vk::Buffer,
        dst_offset: u64,
    ) {
        let size = bytes.end - bytes.start;
        self.barriers
            .before_copy(commands, CopyDestination::buffer(to, dst_offset..dst_offset + size));
        let region = vk::BufferCopy { src_offset: bytes.start, dst_offset, size };
        // SAFETY: a frame's ranges are within their buffers, and not empty.
        unsafe { commands.device.cmd_copy_buffer(commands.buffer, from, to, &[region]) };
    }

    fn write_image(
        &mut self,
        commands: Commands,
        staging: vk::Buffer,
        offset: u64,
        id: ImageId,
        region: &Region,
    ) -> Result<(), BackendError> {
        let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        self.request_layout(id, layout)?;
        let image = self.image(id)?;
        let [x, y] = region.origin.map(|at| at as i32);
        let copy = image.copy(region.level, region.size).buffer_offset(offset);
        let copy = copy.image_offset(vk::Offset3D { x, y, z: 0 });
        let image = image.raw();
        self.barriers.before_copy(commands, CopyDestination::image(image, &copy));
        let Commands { device, buffer } = commands;
        // SAFETY: a frame's region is within its image, and its bytes fill it from an offset
        // that is a multiple of the size of every texel and block.
        unsafe { device.cmd_copy_buffer_to_image(buffer, staging, image, layout, &[copy]) };
        Ok(())
    }

    fn make_group(
        &mut self,
        device: &Arc<VulkanDevice>,
        layout: Layout,
        bindings: &[Binding],
        source: Option<vk::ImageView>,
    ) -> Result<PooledSet, BackendError> {
        let group = self.descriptors.of(device, layout)?.take()?;
        for ((binding, &slot), &bound) in (0..).zip(layout).zip(bindings) {
            let mut buffer = [vk::DescriptorBufferInfo::default()];
            let mut image = [vk::DescriptorImageInfo::default()];
            match bound {
                Binding::Uniform(id, size) => {
                    buffer[0] = buffer[0].buffer(self.buffer(id)?.raw()).range(size.into());
                }
                Binding::Storage(id) => {
                    buffer[0] = buffer[0].buffer(self.buffer(id)?.raw()).range(vk::WHOLE_SIZE);
                }
                Binding::Image(id) | Binding::StorageImage(id) => {
                    let named = self.images.get_mut(id.index())?;
                    if !std::mem::replace(&mut named.bound, true) {
                        self.to_restore.push(id);
                    }
                    image[0] =
                        image[0].image_view(named.view()).image_layout(named.resting_layout());
                }
                Binding::Sampler(sampler) => image[0].sampler = self.sampler(device, sampler)?,
                Binding::HostImage => {
                    let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                    let view = source
                        .ok_or_else(|| BackendError::HostImage("there is no source".into()))?;
                    image[0] = image[0].image_view(view).image_layout(layout);
                }
            }
            // Vulkan reads whichever of the two lists suits the type.
            let write = vk::WriteDescriptorSet::default()
                .dst_set(group.set)
                .dst_binding(binding)
                .descriptor_type(descriptor_type(slot))
                .buffer_info(&buffer)
                .image_info(&image);
            // SAFETY: no commands use the set, and a frame's bindings suit their slots.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(group)
    }

    fn sampler(
        &mut self,
        device: &Arc<VulkanDevice>,
        key: Sampler,
    ) -> Result<vk::Sampler, BackendError> {
        if let Some(known) = self.samplers.get(&key) {
            return Ok(known.raw);
        }
        let [u, v] = key.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let anisotropy = f32::from(key.anisotropy).min(device.properties.anisotropy);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy is on only where the feature is, and within its limit.
        let sampler = device.own(unsafe { device.create_sampler(&info, None) })?;
        Ok(self.samplers.entry(key).or_insert(sampler).raw)
    }
}
