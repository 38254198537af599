//! What any ash program has: a device, frames in flight, and images that it can look at.
//! None of this knows of benilla, but for [`Host::lend`].

use std::ffi::c_void;
use std::sync::{Arc, Mutex};

use benilla::Size;
use benilla::vulkan::HostDevice;
use benilla::vulkan::ash::{self, ext, prelude::VkResult, vk};

const FRAMES_IN_FLIGHT: usize = 2;

pub struct Host {
    _entry: ash::Entry,
    instance: ash::Instance,
    messenger: (ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT),
    /// What the validation layer has said, if it is installed.
    pub messages: Arc<Mutex<Vec<String>>>,
    physical: vk::PhysicalDevice,
    pub device: ash::Device,
    family: u32,
    queue: vk::Queue,
    pool: vk::CommandPool,
    slots: Vec<(vk::CommandBuffer, vk::Fence)>,
    frame: u64,
    images: Vec<Image>,
}

/// An image, and a mapped buffer to copy it through.
#[derive(Clone, Copy)]
pub struct Image {
    pub image: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub size: Size,
    pub buffer: vk::Buffer,
    pub mapped: *mut [u8],
    memory: [vk::DeviceMemory; 2],
}

pub const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

impl Image {
    /// A copy of all of it, to or from its buffer.
    pub fn whole(&self) -> [vk::BufferImageCopy; 1] {
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(COLOR.aspect_mask);
        let extent = vk::Extent3D { width: self.size.width, height: self.size.height, depth: 1 };
        [vk::BufferImageCopy::default()
            .image_subresource(layer.layer_count(1))
            .image_extent(extent)]
    }
}

impl Host {
    pub fn new() -> Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: a plain Vulkan set-up, in which each call gets objects made by those before it.
        unsafe {
            let entry = ash::Entry::load()?;
            let layer = c"VK_LAYER_KHRONOS_validation";
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let layers = [layer.as_ptr()];
            let extensions = [ext::debug_utils::NAME, ext::validation_features::NAME];
            let extensions = extensions.map(|name| name.as_ptr());
            let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
            let mut checks =
                vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
            let mut info = vk::InstanceCreateInfo::default()
                .application_info(&application)
                .enabled_extension_names(&extensions[..1]);
            if entry.enumerate_instance_extension_properties(Some(layer)).is_ok() {
                info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
                info = info.push_next(&mut checks);
            }
            let instance = entry.create_instance(&info, None)?;

            let messages = Arc::default();
            let utils = ext::debug_utils::Instance::new(&entry, &instance);
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(
                    vk::DebugUtilsMessageSeverityFlagsEXT::WARNING
                        | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
                )
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(note))
                .user_data(Arc::as_ptr(&messages) as *mut c_void);
            let messenger = utils.create_debug_utils_messenger(&info, None)?;

            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no adapter")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(both));
            let family = family.ok_or("no queue for graphics and compute")? as u32;
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info.push_next(&mut features), None)?;

            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
                .queue_family_index(family);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(FRAMES_IN_FLIGHT as u32);
            let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let slots = device.allocate_command_buffers(&info)?.into_iter();
            let slots =
                slots.map(|commands| Ok((commands, device.create_fence(&signalled, None)?)));
            Ok(Self {
                slots: slots.collect::<VkResult<_>>()?,
                queue: device.get_device_queue(family, 0),
                _entry: entry,
                instance,
                messenger: (utils, messenger),
                messages,
                physical,
                device,
                family,
                pool,
                frame: 0,
                images: Vec::new(),
            })
        }
    }

    pub fn lend(&self) -> HostDevice<'_> {
        HostDevice {
            instance: &self.instance,
            physical_device: self.physical,
            device: &self.device,
            anisotropy: false,
            queue_family: self.family,
            queue: self.queue,
            frames_in_flight: FRAMES_IN_FLIGHT as u32,
        }
    }

    /// Waits for the frame before last, then has `record` fill the next one and submits it.
    pub fn frame<T>(&mut self, record: impl FnOnce(vk::CommandBuffer, u64) -> T) -> VkResult<T> {
        self.frame += 1;
        let (commands, fence) = self.slots[self.frame as usize % FRAMES_IN_FLIGHT];
        // SAFETY: the fence says that the buffer is free.
        unsafe {
            self.device.wait_for_fences(&[fence], true, u64::MAX)?;
            self.device.reset_fences(&[fence])?;
            self.device.begin_command_buffer(commands, &Default::default())?;
            let recorded = record(commands, self.frame);
            self.device.end_command_buffer(commands)?;
            let info = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            self.device.queue_submit(self.queue, &[info], fence).map(|()| recorded)
        }
    }

    /// An image with `texel` bytes to a pixel, which lives as long as the host.
    pub fn image(&mut self, format: vk::Format, texel: usize, size: Size) -> VkResult<Image> {
        use vk::{BufferUsageFlags as B, ImageUsageFlags as I, MemoryPropertyFlags as M};
        let device = &self.device;
        let length = size.area() * texel;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.width, height: size.height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(I::COLOR_ATTACHMENT | I::SAMPLED | I::TRANSFER_SRC | I::TRANSFER_DST);
        // SAFETY: each object is bound to memory that meets its requirements.
        let image = unsafe {
            let types = self.instance.get_physical_device_memory_properties(self.physical);
            let allocate = |needs: vk::MemoryRequirements, flags| {
                let fits = |&at: &u32| {
                    needs.memory_type_bits >> at & 1 == 1
                        && types.memory_types[at as usize].property_flags.contains(flags)
                };
                let at =
                    (0..types.memory_type_count).find(fits).ok_or(vk::Result::ERROR_UNKNOWN)?;
                let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
                device.allocate_memory(&info.memory_type_index(at), None)
            };
            let image = device.create_image(&info, None)?;
            let local = allocate(device.get_image_memory_requirements(image), M::DEVICE_LOCAL)?;
            device.bind_image_memory(image, local, 0)?;
            let info = vk::ImageViewCreateInfo::default().image(image).format(format);
            let info = info.view_type(vk::ImageViewType::TYPE_2D).subresource_range(COLOR);
            let view = device.create_image_view(&info, None)?;

            let info = vk::BufferCreateInfo::default().size(length as u64);
            let buffer =
                device.create_buffer(&info.usage(B::TRANSFER_SRC | B::TRANSFER_DST), None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let visible = allocate(needs, M::HOST_VISIBLE | M::HOST_COHERENT)?;
            device.bind_buffer_memory(buffer, visible, 0)?;
            let start = device.map_memory(visible, 0, vk::WHOLE_SIZE, Default::default())?;
            let mapped = std::ptr::slice_from_raw_parts_mut(start.cast(), length);
            Image { image, view, format, size, buffer, mapped, memory: [local, visible] }
        };
        self.images.push(image);
        Ok(image)
    }

    /// The bytes of one of its images, which is in `TRANSFER_SRC_OPTIMAL`.
    pub fn read(&mut self, image: &Image) -> VkResult<Vec<u8>> {
        use vk::{AccessFlags as A, PipelineStageFlags as S};
        let device = self.device.clone();
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        let seen = vk::MemoryBarrier::default().src_access_mask(A::TRANSFER_WRITE);
        let seen = [seen.dst_access_mask(A::HOST_READ)];
        let flags = Default::default();
        // SAFETY: the buffer holds the whole image, and is read once the queue is idle.
        unsafe {
            self.frame(|out, _| {
                device.cmd_copy_image_to_buffer(
                    out,
                    image.image,
                    layout,
                    image.buffer,
                    &image.whole(),
                );
                device.cmd_pipeline_barrier(out, S::TRANSFER, S::HOST, flags, &seen, &[], &[]);
            })?;
            device.queue_wait_idle(self.queue)?;
            Ok((*image.mapped).to_vec())
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let device = &self.device;
        // SAFETY: the device is idle, and each object goes before what it was made from.
        unsafe {
            device.device_wait_idle().ok();
            for image in &self.images {
                device.destroy_image_view(image.view, None);
                device.destroy_image(image.image, None);
                device.destroy_buffer(image.buffer, None);
                image.memory.iter().for_each(|&memory| device.free_memory(memory, None));
            }
            self.slots.iter().for_each(|&(_, fence)| device.destroy_fence(fence, None));
            device.destroy_command_pool(self.pool, None);
            device.destroy_device(None);
            self.messenger.0.destroy_debug_utils_messenger(self.messenger.1, None);
            self.instance.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn note(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the host's pointer to its messages.
    unsafe {
        if let Ok(mut messages) = (*messages.cast::<Mutex<Vec<String>>>()).lock() {
            messages.push(format!("{:?}", (*data).message_as_c_str()));
        }
    }
    vk::FALSE
}
