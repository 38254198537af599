//! Buffers and images, with their memory.

use std::sync::Arc;

use ash::vk;
use benilla_frame::{BackendError, BlockFormat, Format, ImageDesc, Samples, Size, Usage};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use crate::device::{Owned, VulkanDevice};
use crate::error::Context;

struct OwnedAllocation {
    allocation: Allocation,
    device: Arc<VulkanDevice>,
}

impl OwnedAllocation {
    fn new(device: &Arc<VulkanDevice>, desc: &AllocationCreateDesc) -> Result<Self, BackendError> {
        let allocation = device.allocator().allocate(desc).context(desc.name)?;
        Ok(Self { allocation, device: device.clone() })
    }
}

impl Drop for OwnedAllocation {
    fn drop(&mut self) {
        // This fails only for an allocation that is not the allocator's.
        self.device.allocator().free(std::mem::take(&mut self.allocation)).ok();
    }
}

pub(crate) struct Buffer {
    handle: Owned<vk::Buffer>,
    memory: OwnedAllocation,
    pub size: u64,
}

impl Buffer {
    /// A buffer in the device's own memory, for any use.
    pub fn on_device(device: &Arc<VulkanDevice>, size: u64) -> Result<Self, BackendError> {
        use vk::BufferUsageFlags as U;
        let usage = U::UNIFORM_BUFFER | U::STORAGE_BUFFER | U::INDEX_BUFFER;
        Self::new(device, size, usage, MemoryLocation::GpuOnly)
    }

    /// A buffer for copies, in mapped memory that is coherent and, where there is such, cached.
    /// Uploads use it too: the processor fills it faster than memory across the bus.
    pub fn mapped(device: &Arc<VulkanDevice>, size: u64) -> Result<Self, BackendError> {
        Self::new(device, size, vk::BufferUsageFlags::empty(), MemoryLocation::GpuToCpu)
    }

    fn new(
        device: &Arc<VulkanDevice>,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self, BackendError> {
        BackendError::check_limit("bytes in a buffer", size, device.properties.max_buffer_size)?;
        let copies = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage | copies);
        // SAFETY: a frame's sizes are not 0, and this one is within the device's limit.
        let handle = device.own(unsafe { device.create_buffer(&info, None) })?;
        let desc = AllocationCreateDesc {
            name: "a buffer",
            // SAFETY: the buffer is this device's.
            requirements: unsafe { device.get_buffer_memory_requirements(handle.raw) },
            location,
            linear: true,
            // Mapped buffers are few, and their memory should go back to the system with them.
            allocation_scheme: match location {
                MemoryLocation::GpuOnly => AllocationScheme::GpuAllocatorManaged,
                _ => AllocationScheme::DedicatedBuffer(handle.raw),
            },
        };
        let memory = OwnedAllocation::new(device, &desc)?;
        let place = &memory.allocation;
        // SAFETY: the memory meets the buffer's requirements, and lives as long as it does.
        unsafe { device.bind_buffer_memory(handle.raw, place.memory(), place.offset()) }
            .context(desc.name)?;
        Ok(Self { handle, memory, size })
    }

    pub fn raw(&self) -> vk::Buffer {
        self.handle.raw
    }

    /// The start of a mapped buffer that the device is not using.
    pub fn bytes(&mut self, length: usize) -> Result<&mut [u8], BackendError> {
        let bytes = self.memory.allocation.mapped_slice_mut().and_then(|all| all.get_mut(..length));
        bytes.ok_or_else(|| BackendError::Driver("host memory is not mapped".into()))
    }
}

pub(crate) struct DeviceImage {
    view: Owned<vk::ImageView>,
    handle: Owned<vk::Image>,
    _memory: OwnedAllocation,
    pub desc: ImageDesc,
    /// Its layout after the commands recorded so far.
    pub layout: vk::ImageLayout,
    /// Whether a group has named it, so that it must be in its resting layout when a shader might run.
    pub bound: bool,
}

impl DeviceImage {
    pub fn new(device: &Arc<VulkanDevice>, desc: ImageDesc) -> Result<Self, BackendError> {
        use vk::ImageUsageFlags as U;
        let role = match (desc.usage, desc.format) {
            (Usage::Sampled | Usage::SampledArray { .. }, _) => U::empty(),
            (Usage::Target | Usage::MultisampledTarget, Format::Depth32) => {
                U::DEPTH_STENCIL_ATTACHMENT
            }
            (Usage::Target | Usage::MultisampledTarget, _) => U::COLOR_ATTACHMENT,
            (Usage::Storage, _) => U::STORAGE,
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(image_format(desc.format))
            .extent(extent(desc.size).into())
            .mip_levels(desc.levels)
            .array_layers(desc.usage.layers())
            .samples(sample_count(desc.usage.samples()))
            .usage(role | U::SAMPLED | U::TRANSFER_SRC | U::TRANSFER_DST);
        // SAFETY: `Frame::check_limits` has passed the size and the samples, and a frame's formats
        // fit their use.
        let handle = device.own(unsafe { device.create_image(&info, None) })?;
        let wanted = AllocationCreateDesc {
            name: "an image",
            // SAFETY: the image is this device's.
            requirements: unsafe { device.get_image_memory_requirements(handle.raw) },
            location: MemoryLocation::GpuOnly,
            linear: false,
            // Drivers compress a target best in memory of its own, and a resize leaves no holes.
            allocation_scheme: match desc.usage {
                Usage::Sampled | Usage::SampledArray { .. } => {
                    AllocationScheme::GpuAllocatorManaged
                }
                Usage::Target | Usage::MultisampledTarget | Usage::Storage => {
                    AllocationScheme::DedicatedImage(handle.raw)
                }
            },
        };
        let memory = OwnedAllocation::new(device, &wanted)?;
        let place = &memory.allocation;
        // SAFETY: the memory meets the image's requirements, and lives as long as it does.
        unsafe { device.bind_image_memory(handle.raw, place.memory(), place.offset()) }
            .context(wanted.name)?;
        let view_type = match desc.usage {
            Usage::SampledArray { .. } => vk::ImageViewType::TYPE_2D_ARRAY,
            _ => vk::ImageViewType::TYPE_2D,
        };
        let view = create_view(device, handle.raw, view_type, info.format, aspect(desc.format))?;
        let layout = vk::ImageLayout::UNDEFINED;
        Ok(Self { view, handle, _memory: memory, desc, layout, bound: false })
    }

    pub fn raw(&self) -> vk::Image {
        self.handle.raw
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw
    }

    pub fn aspect(&self) -> vk::ImageAspectFlags {
        aspect(self.desc.format)
    }

    /// The layout that groups expect it in.
    pub fn resting_layout(&self) -> vk::ImageLayout {
        match self.desc.usage {
            Usage::Storage => vk::ImageLayout::GENERAL,
            _ => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    /// A copy between all of `size` at the top left of a level, in every layer, and the start of a
    /// buffer.
    pub fn copy(&self, level: u32, size: Size) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect());
        vk::BufferImageCopy::default()
            .image_subresource(layers.mip_level(level).layer_count(self.desc.usage.layers()))
            .image_extent(extent(size).into())
    }
}

/// A view of all levels and layers of a two-dimensional image of this device, which has its memory.
pub(crate) fn create_view(
    device: &Arc<VulkanDevice>,
    image: vk::Image,
    view_type: vk::ImageViewType,
    format: vk::Format,
    aspect: vk::ImageAspectFlags,
) -> Result<Owned<vk::ImageView>, BackendError> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(view_type)
        .format(format)
        .subresource_range(all_levels(aspect));
    // SAFETY: the type, the format and the aspect are the image's own.
    device.own(unsafe { device.create_image_view(&info, None) })
}

pub(crate) fn all_levels(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect);
    range.level_count(vk::REMAINING_MIP_LEVELS).layer_count(vk::REMAINING_ARRAY_LAYERS)
}

pub(crate) fn extent(Size { width, height }: Size) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

pub(crate) const fn sample_count(samples: Samples) -> vk::SampleCountFlags {
    match samples {
        Samples::One => vk::SampleCountFlags::TYPE_1,
        Samples::Four => vk::SampleCountFlags::TYPE_4,
    }
}

pub(crate) const fn image_format(format: Format) -> vk::Format {
    match format {
        Format::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        Format::Rg8 => vk::Format::R8G8_UNORM,
        Format::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        Format::Depth32 => vk::Format::D32_SFLOAT,
        Format::Compressed(BlockFormat::Bc1) => vk::Format::BC1_RGBA_UNORM_BLOCK,
        Format::Compressed(BlockFormat::Bc2) => vk::Format::BC2_UNORM_BLOCK,
        Format::Compressed(BlockFormat::Bc3) => vk::Format::BC3_UNORM_BLOCK,
    }
}

fn aspect(format: Format) -> vk::ImageAspectFlags {
    match format {
        Format::Depth32 => vk::ImageAspectFlags::DEPTH,
        _ => vk::ImageAspectFlags::COLOR,
    }
}
