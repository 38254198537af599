//! The images that a window shows in turn.

use std::sync::Arc;

use ash::{khr, vk};
use benilla_frame::{BackendError, Size};

use super::surface::OwnedSurface;
use crate::device::{Owned, VulkanDevice};
use crate::error::Context;
use crate::host::TargetImage;
use crate::memory::{create_view, extent};

/// The formats that a window is drawn in, from the most wanted to the least.
const FORMATS: [vk::Format; 4] = [
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::B8G8R8A8_SRGB,
    vk::Format::R8G8B8A8_SRGB,
];

pub(super) struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    pub images: Vec<SwapchainImage>,
    /// Waiting for this, in place of a semaphore, leaves nothing pending if a frame is refused.
    available: Owned<vk::Fence>,
    /// An image acquired and not yet presented.
    pub held: Option<usize>,
    /// The size that it was made for, which the window may not have allowed.
    asked: Size,
    /// Whether the driver has said that it no longer fits the window.
    stale: bool,
}

pub(super) struct SwapchainImage {
    pub target: TargetImage,
    /// Is signalled once a frame has been drawn into the image.
    pub drawn: Owned<vk::Semaphore>,
    _view: Owned<vk::ImageView>,
}

impl Swapchain {
    /// Makes a swapchain for a surface that has none, or returns `None` while the window is empty.
    pub fn new(
        device: &Arc<VulkanDevice>,
        surface: &OwnedSurface,
        asked: Size,
    ) -> Result<Option<Self>, BackendError> {
        let physical = device.properties.physical;
        // SAFETY: the adapter supports the surface.
        let offered = unsafe {
            surface.functions.get_physical_device_surface_capabilities(physical, surface.raw)
        };
        let offered = offered.context("a swapchain")?;
        // SAFETY: as above.
        let formats =
            unsafe { surface.functions.get_physical_device_surface_formats(physical, surface.raw) };
        let formats = formats.context("a swapchain")?;
        let least = offered.min_image_extent;
        let most = offered.max_image_extent;
        let size = Size::new(
            asked.width.max(least.width).min(most.width),
            asked.height.max(least.height).min(most.height),
        );
        if asked.area() == 0 || size.area() == 0 {
            return Ok(None);
        }
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let is_offered = |&format: &vk::Format| {
            formats.iter().any(|it| it.format == format && it.color_space == color_space)
        };
        let Some(format) = FORMATS.into_iter().find(is_offered) else {
            return Err(BackendError::NoAdapter("the window takes no 8-bit format".into()));
        };
        // The lowest mode offered, which is opaque wherever that is one of them.
        let alpha = 1 << offered.supported_composite_alpha.as_raw().trailing_zeros().min(3);
        let most_images =
            if offered.max_image_count == 0 { u32::MAX } else { offered.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(offered.min_image_count.max(3).min(most_images))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(extent(size))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(offered.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        let functions = khr::swapchain::Device::new(&device.instance.raw, device);
        // SAFETY: a plain fence needs nothing of the device.
        let available = device.own(unsafe { device.create_fence(&Default::default(), None) })?;
        // SAFETY: every value is one that the surface offers, or that all of them must.
        let raw = unsafe { functions.create_swapchain(&info, None) }.context("a swapchain")?;
        let mut chain =
            Self { raw, functions, images: Vec::new(), available, held: None, asked, stale: false };
        // SAFETY: the swapchain is live.
        for image in unsafe { chain.functions.get_swapchain_images(raw) }.context("a swapchain")? {
            let view_type = vk::ImageViewType::TYPE_2D;
            let view = create_view(device, image, view_type, format, vk::ImageAspectFlags::COLOR)?;
            // SAFETY: a plain semaphore needs nothing of the device.
            let drawn =
                device.own(unsafe { device.create_semaphore(&Default::default(), None) })?;
            let final_layout = vk::ImageLayout::PRESENT_SRC_KHR;
            let target = TargetImage { image, view: view.raw, format, size, final_layout };
            chain.images.push(SwapchainImage { target, drawn, _view: view });
        }
        Ok(Some(chain))
    }

    /// Whether it can go on presenting frames of `size`.
    pub fn fits(&self, size: Size) -> bool {
        !self.stale && self.asked == size
    }

    /// An image that is ready to be drawn to, unless the window is hidden or has changed.
    pub fn acquire(&mut self) -> Result<Option<usize>, BackendError> {
        const TIMEOUT_NANOSECONDS: u64 = 1_000_000_000;
        if self.held.is_some() {
            return Ok(self.held);
        }
        let device = &self.available.device;
        let fence = self.available.raw;
        // SAFETY: no image is held, and the fence is unsignalled and not pending.
        let next = unsafe {
            self.functions.acquire_next_image(
                self.raw,
                TIMEOUT_NANOSECONDS,
                Default::default(),
                fence,
            )
        };
        self.stale = !matches!(next, Ok((_, false)) | Err(vk::Result::TIMEOUT));
        if let Err(vk::Result::TIMEOUT | vk::Result::ERROR_OUT_OF_DATE_KHR) = next {
            return Ok(None);
        }
        let (index, _) = next.context("the window's next image")?;
        // SAFETY: the call above will signal the fence.
        let waited = unsafe {
            device
                .wait_for_fences(&[fence], true, u64::MAX)
                .and_then(|()| device.reset_fences(&[fence]))
        };
        self.stale |= waited.is_err();
        waited.context("the window's next image")?;
        self.held = Some(index as usize);
        Ok(self.held)
    }

    pub fn present(&mut self, index: usize) -> Result<(), BackendError> {
        self.held = None;
        let drawn = [self.images[index].drawn.raw];
        let chains = [self.raw];
        let indices = [index as u32];
        let info = vk::PresentInfoKHR::default().wait_semaphores(&drawn);
        let info = info.swapchains(&chains).image_indices(&indices);
        // SAFETY: the image was acquired, and a submission signals its semaphore.
        let shown = unsafe { self.functions.queue_present(*self.available.device.queue(), &info) };
        self.stale |= shown != Ok(false);
        match shown {
            Ok(_) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(()),
            Err(error) => Err(error).context("presentation"),
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.available.device.wait_idle();
        self.images.clear();
        // SAFETY: with the queue idle, nothing uses the images.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}
