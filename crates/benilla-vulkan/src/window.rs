//! FamilyFilter frames to a window.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use benilla_frame::{BackendError, BackendOptions, Encoding, Frame, Size};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::backend::VulkanBackend;
use crate::device::{Owned, VulkanDevice};
use crate::error::Context;
use crate::host::{HostImages, TargetImage, encoding};
use crate::instance::VulkanInstance;
use crate::memory::{create_view, extent};

/// The surface and the swapchain of a window. For each frame, [`acquire`](Self::acquire) its next
/// image, plan the frame, and [`present`](Self::present) it.
pub struct WindowSurface {
    /// Fields drop in order, and the swapchain must go before the surface.
    swapchain: Option<Swapchain>,
    device: Arc<VulkanDevice>,
    surface: OwnedSurface,
}

impl WindowSurface {
    /// Opens the surface of `window`, and a backend on an adapter that can present to it.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if none can, and any failure of the driver.
    pub fn open(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        options: &BackendOptions,
    ) -> Result<(Self, VulkanBackend), BackendError> {
        let surface = OwnedSurface::new(window, options.validation)?;
        let presents = |physical, family| {
            // SAFETY: the adapter, its family and the surface are all of this instance.
            let answer = unsafe {
                surface.functions.get_physical_device_surface_support(physical, family, surface.raw)
            };
            answer == Ok(true)
        };
        let device = VulkanDevice::open(&surface.instance, options, Some(&presents))?;
        let backend = VulkanBackend::from_device(device.clone(), false)?;
        Ok((Self { swapchain: None, device, surface }, backend))
    }

    /// Acquires the next image, and returns the size and the encoding to plan its frame with. The
    /// size is as near to `size` as the window allows. Returns `None` while the window is empty,
    /// hidden or changing size.
    ///
    /// # Errors
    ///
    /// [`BackendError::DeviceLost`] if the device or the surface is gone, and any failure of the
    /// driver.
    pub fn acquire(&mut self, size: Size) -> Result<Option<(Size, Encoding)>, BackendError> {
        if self.swapchain.as_ref().is_none_or(|chain| chain.stale || chain.asked != size) {
            self.swapchain = None;
            self.swapchain = Swapchain::new(&self.device, &self.surface, size)?;
        }
        let Some(swapchain) = &mut self.swapchain else { return Ok(None) };
        let Some(index) = swapchain.acquire()? else { return Ok(None) };
        let target = swapchain.images[index].target;
        Ok(Some((target.size, encoding(target.format)?)))
    }

    /// Draws `frame` into the acquired image, and shows it at the display's next refresh.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if no image is acquired or `backend` was not opened with this
    /// surface, and otherwise as [`Backend::submit`](benilla_frame::Backend::submit).
    pub fn present(
        &mut self,
        backend: &mut VulkanBackend,
        frame: &Frame,
    ) -> Result<(), BackendError> {
        if !Arc::ptr_eq(&backend.device, &self.device) {
            return Err(BackendError::HostImage("the backend is not the window's own".into()));
        }
        let not_acquired = || BackendError::HostImage("no image of the window is acquired".into());
        let swapchain = self.swapchain.as_mut().ok_or_else(not_acquired)?;
        let index = swapchain.held.ok_or_else(not_acquired)?;
        let image = &swapchain.images[index];
        let mut host = HostImages::new(image.target)?;
        backend.submit_with(frame, Some(&mut host), Some(image.drawn.raw))?;
        swapchain.present(index)
    }
}

impl std::fmt::Debug for WindowSurface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WindowSurface").field(&self.device.adapter).finish()
    }
}

struct OwnedSurface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    instance: Arc<VulkanInstance>,
    _window: Box<dyn Send>,
}

impl OwnedSurface {
    fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        validation: bool,
    ) -> Result<Self, BackendError> {
        let unsupported = |why: &dyn std::fmt::Display| {
            BackendError::NoAdapter(format!("Vulkan cannot draw to the window: {why}"))
        };
        let window = Box::new(window);
        let display = window.display_handle().map_err(|error| unsupported(&error))?.as_raw();
        let handle = window.window_handle().map_err(|error| unsupported(&error))?.as_raw();
        let names =
            ash_window::enumerate_required_extensions(display).map_err(|it| unsupported(&it))?;
        // SAFETY: the names are static C strings.
        let names: Vec<_> = names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect();
        let instance = VulkanInstance::new(validation, &names)?;
        let entry = instance.entry.as_ref().ok_or_else(|| unsupported(&"there is no loader"))?;
        // SAFETY: the extensions are on, and the surface keeps the window alive.
        let raw =
            unsafe { ash_window::create_surface(entry, &instance.raw, display, handle, None) };
        let functions = khr::surface::Instance::new(entry, &instance.raw);
        Ok(Self { raw: raw.context("the window's surface")?, functions, instance, _window: window })
    }
}

impl Drop for OwnedSurface {
    fn drop(&mut self) {
        // SAFETY: the window's swapchain has gone before it.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    images: Vec<SwapchainImage>,
    /// Waiting for this, in place of a semaphore, leaves nothing pending if a frame is refused.
    available: Owned<vk::Fence>,
    /// An image acquired and not yet presented.
    held: Option<usize>,
    asked: Size,
    stale: bool,
}

struct SwapchainImage {
    target: TargetImage,
    drawn: Owned<vk::Semaphore>,
    _view: Owned<vk::ImageView>,
}

impl Swapchain {
    /// Makes a swapchain for a surface that has none, or returns `None` while the window is empty.
    fn new(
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
        let format = [
            vk::Format::B8G8R8A8_UNORM,
            vk::Format::R8G8B8A8_UNORM,
            vk::Format::B8G8R8A8_SRGB,
            vk::Format::R8G8B8A8_SRGB,
        ]
        .into_iter()
        .find(|&format| {
            formats.iter().any(|it| it.format == format && it.color_space == color_space)
        })
        .ok_or_else(|| BackendError::NoAdapter("the window takes no 8-bit format".into()))?;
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

    /// An image that is ready to be drawn to, unless the window is hidden or has changed.
    fn acquire(&mut self) -> Result<Option<usize>, BackendError> {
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

    fn present(&mut self, index: usize) -> Result<(), BackendError> {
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
        self.available.device.drain();
        self.images.clear();
        // SAFETY: with the queue idle, nothing uses the images.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}
