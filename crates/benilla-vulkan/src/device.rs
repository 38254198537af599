//! The device, and objects that free themselves.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{khr, vk};
use benilla_frame::{Adapter, BackendError, BackendOptions};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use crate::adapter::{AdapterProperties, FamilyFilter, FoundAdapter, list_adapters};
use crate::error::Context;
use crate::instance::{VulkanInstance, has_extension};

/// An open device, with its allocator and its queue.
///
/// Fields drop in order: the memory, the device, the instance.
pub(crate) struct VulkanDevice {
    allocator: Mutex<Allocator>,
    raw: RawDevice,
    pub instance: Arc<VulkanInstance>,
    queue: Mutex<vk::Queue>,
    pub adapter: Adapter,
    pub properties: AdapterProperties,
}

struct RawDevice {
    functions: ash::Device,
    is_owned: bool,
}

impl VulkanDevice {
    /// Opens a device with one queue, and with swapchains if it is to present.
    pub fn open(
        instance: &Arc<VulkanInstance>,
        options: &BackendOptions,
        presents: Option<FamilyFilter>,
    ) -> Result<Arc<Self>, BackendError> {
        let mut found = list_adapters(instance, presents)?;
        let candidates: Vec<_> = found.iter().map(|found| found.candidate.clone()).collect();
        let FoundAdapter { candidate, properties } =
            found.swap_remove(options.choose(&candidates)?);

        let mut extensions = Vec::from_iter(presents.map(|_| khr::swapchain::NAME.as_ptr()));
        // SAFETY: the adapter is the instance's.
        let offered =
            unsafe { instance.raw.enumerate_device_extension_properties(properties.physical) };
        if has_extension(offered, khr::portability_subset::NAME) {
            extensions.push(khr::portability_subset::NAME.as_ptr());
        }
        // Vulkan 1.3 guarantees all of these but anisotropy and block compression.
        let features = vk::PhysicalDeviceFeatures::default()
            .robust_buffer_access(true)
            .sampler_anisotropy(properties.anisotropy > 1.0)
            .texture_compression_bc(candidate.adapter.limits.block_compression);
        let mut features_1_3 =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(properties.family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_3);
        // SAFETY: the family and the features are the adapter's own.
        let raw = unsafe { instance.raw.create_device(properties.physical, &info, None) };
        let raw = raw.context("the device")?;
        // SAFETY: the device was opened with this queue.
        let queue = unsafe { raw.get_device_queue(properties.family, 0) };
        Self::new(instance.clone(), raw, queue, candidate.adapter, properties)
    }

    /// Wraps an open device. It is destroyed on drop exactly when the instance is.
    pub fn new(
        instance: Arc<VulkanInstance>,
        functions: ash::Device,
        queue: vk::Queue,
        adapter: Adapter,
        properties: AdapterProperties,
    ) -> Result<Arc<Self>, BackendError> {
        let raw = RawDevice { functions, is_owned: instance.entry.is_some() };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.functions.clone(),
            physical_device: properties.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(16 << 20, 8 << 20)
                .with_max_device_memblock_size(64 << 20)
                .with_max_host_memblock_size(32 << 20),
        });
        let allocator = Mutex::new(allocator.context("the allocator")?);
        Ok(Arc::new(Self {
            allocator,
            raw,
            instance,
            queue: Mutex::new(queue),
            adapter,
            properties,
        }))
    }

    pub fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The queue, which Vulkan lets only one thread use at a time.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for everything on the queue: a host's work and presentation too.
    pub fn wait_idle(&self) {
        // SAFETY: the queue is locked. If this fails the device is lost, and its work is over.
        unsafe { self.queue_wait_idle(*self.queue()) }.ok();
    }

    /// Wraps an object that a call on this device has just made, so that it is destroyed on drop.
    pub fn own<T: DeviceObject>(
        self: &Arc<Self>,
        made: Result<T, vk::Result>,
    ) -> Result<Owned<T>, BackendError> {
        Ok(Owned { raw: made.context(T::NAME)?, device: self.clone() })
    }
}

impl Deref for VulkanDevice {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw.functions
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        if self.is_owned {
            // SAFETY: every object holds the device, so none is left.
            unsafe { self.functions.destroy_device(None) };
        }
    }
}

/// A command buffer that is recording, outside any render pass unless a comment says so.
#[derive(Clone, Copy)]
pub(crate) struct Commands<'a> {
    pub device: &'a Arc<VulkanDevice>,
    pub buffer: vk::CommandBuffer,
}

/// A kind of handle that a device makes and destroys.
pub(crate) trait DeviceObject: Copy {
    const NAME: &str;

    /// # Safety
    ///
    /// `device` made the object, and nothing uses it any more.
    unsafe fn destroy(self, device: &VulkanDevice);
}

/// An object that is destroyed on drop.
pub(crate) struct Owned<T: DeviceObject> {
    pub raw: T,
    pub device: Arc<VulkanDevice>,
}

impl<T: DeviceObject> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: `VulkanDevice::own` paired the two, and what commands use waits in `Pending`.
        unsafe { self.raw.destroy(&self.device) };
    }
}

macro_rules! objects {
    ($($kind:ident, $destroy:ident, $name:literal;)*) => {$(
        impl DeviceObject for vk::$kind {
            const NAME: &str = $name;

            unsafe fn destroy(self, device: &VulkanDevice) {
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
