//! The device, and objects that free themselves.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use benilla_frame::{Adapter, BackendError};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use crate::error::Context;
use crate::instance::Instance;

/// What the backend needs to know of an adapter.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub physical: vk::PhysicalDevice,
    pub family: u32,
    /// The most that a sampler may ask for: 1 where the feature is off.
    pub anisotropy: f32,
    /// Bytes in a buffer of any use. Those that shaders read have a lower limit.
    pub max_buffer_size: u64,
    pub subpixel_bits: u32,
    pub timestamp_bits: u32,
    /// Nanoseconds in a tick.
    pub timestamp_period: f32,
}

/// Fields drop in order: the memory, the device, the instance.
pub(crate) struct Device {
    allocator: Mutex<Allocator>,
    raw: RawDevice,
    pub instance: Arc<Instance>,
    queue: Mutex<vk::Queue>,
    pub adapter: Adapter,
    pub traits: Traits,
}

struct RawDevice {
    functions: ash::Device,
    ours: bool,
}

impl Device {
    /// The device is ours to destroy exactly when the instance is.
    pub fn new(
        instance: Arc<Instance>,
        functions: ash::Device,
        queue: vk::Queue,
        adapter: Adapter,
        traits: Traits,
    ) -> Result<Arc<Self>, BackendError> {
        let raw = RawDevice { functions, ours: instance.entry.is_some() };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.functions.clone(),
            physical_device: traits.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(16 << 20, 8 << 20)
                .with_max_device_memblock_size(64 << 20)
                .with_max_host_memblock_size(32 << 20),
        });
        let allocator = Mutex::new(allocator.context("the allocator")?);
        Ok(Arc::new(Self { allocator, raw, instance, queue: Mutex::new(queue), adapter, traits }))
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The queue, which Vulkan lets only one thread use at a time.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for everything on the queue: a host's work and presentation too.
    pub fn drain(&self) {
        // SAFETY: the queue is locked. If this fails the device is lost, and its work is over.
        unsafe { self.queue_wait_idle(*self.queue()) }.ok();
    }

    /// Takes charge of what a call on this device has just made.
    pub fn own<T: Object>(
        self: &Arc<Self>,
        made: Result<T, vk::Result>,
    ) -> Result<Owned<T>, BackendError> {
        Ok(Owned { raw: made.context(T::NAME)?, device: self.clone() })
    }
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw.functions
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        if self.ours {
            // SAFETY: every object holds the device, so none is left.
            unsafe { self.functions.destroy_device(None) };
        }
    }
}

/// A command buffer that is recording, outside any render pass unless a comment says so.
#[derive(Clone, Copy)]
pub(crate) struct Commands<'a> {
    pub device: &'a Arc<Device>,
    pub buffer: vk::CommandBuffer,
}

/// A kind of handle that a device makes and destroys.
pub(crate) trait Object: Copy {
    const NAME: &str;

    /// # Safety
    ///
    /// `device` made the object, and nothing uses it any more.
    unsafe fn destroy(self, device: &Device);
}

/// An object that is destroyed on drop.
pub(crate) struct Owned<T: Object> {
    pub raw: T,
    pub device: Arc<Device>,
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: `Device::own` paired the two, and what commands use waits in `Pending`.
        unsafe { self.raw.destroy(&self.device) };
    }
}

macro_rules! objects {
    ($($kind:ident, $destroy:ident, $name:literal;)*) => {$(
        impl Object for vk::$kind {
            const NAME: &str = $name;

            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) };
            }
        }
    )*};
}

objects! {
    Buffer, destroy_buffer, "a buffer";
    CommandPool, destroy_command_pool, "a command pool";
    DescriptorPool, destroy_descriptor_pool, "a descriptor pool";
    DescriptorSetLayout, destroy_descriptor_set_layout, "a descriptor set layout";
    Fence, destroy_fence, "a fence";
    Image, destroy_image, "an image";
    ImageView, destroy_image_view, "an image view";
    Pipeline, destroy_pipeline, "a pipeline";
    PipelineLayout, destroy_pipeline_layout, "a pipeline layout";
    QueryPool, destroy_query_pool, "a query pool";
    Sampler, destroy_sampler, "a sampler";
    Semaphore, destroy_semaphore, "a semaphore";
    ShaderModule, destroy_shader_module, "a shader module";
}
