//! Presenting to a window.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use benilla_frame::{BackendError, BackendOptions, Size};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Error, View};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::VulkanBackend;
use crate::device::{Device, Owned};
use crate::error::Context;
use crate::host::encoding;
use crate::instance::Instance;
use crate::memory::create_view;
use crate::replay::{HostImages, TargetImage};

/// A renderer with a device of its own, and the swapchain of a window.
pub struct Window {
    /// Fields drop in order, and the surface must go last.
    swapchain: Option<Swapchain>,
    renderer: Renderer<VulkanBackend>,
    device: Arc<Device>,
    surface: Surface,
}

impl Window {
    /// Opens an adapter that can present to `window`, such as an `Arc` of winit's.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if none can, and any failure of the driver.
    pub fn open(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        options: &BackendOptions,
    ) -> Result<Self, BackendError> {
        let surface = Surface::new(window, options.validation)?;
        let presents = |physical, family| {
            // SAFETY: the adapter, its family and the surface are all of this instance.
            let answer = unsafe {
                surface.functions.get_physical_device_surface_support(physical, family, surface.raw)
            };
            answer == Ok(true)
        };
        let device = surface.instance.open(options, Some(&presents))?;
        let renderer = Renderer::new(VulkanBackend::on(device.clone(), false)?);
        Ok(Self { swapchain: None, renderer, device, surface })
    }

    /// The renderer, for screenshots and statistics.
    pub fn renderer(&mut self) -> &mut Renderer<VulkanBackend> {
        &mut self.renderer
    }

    /// Draws a frame and shows it at the display's next refresh. The view's size is the window's.
    /// Returns false, having drawn nothing, while the window is empty, hidden or changing size.
    ///
    /// # Errors
    ///
    /// [`BackendError::DeviceLost`] if the device or the window's surface is gone: drop this and
    /// [open](Self::open) another. Otherwise as [`Renderer::render`].
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<bool, Error> {
        if self.swapchain.as_ref().is_none_or(|chain| chain.stale || chain.asked != view.size) {
            self.swapchain = None;
            self.swapchain = Swapchain::new(&self.device, &self.surface, view.size)?;
        }
        let Some(swapchain) = &mut self.swapchain else { return Ok(false) };
        let Some(index) = swapchain.acquire()? else { return Ok(false) };
        let (target, drawn) = (swapchain.images[index].target, swapchain.images[index].drawn.raw);
        let view = View { size: target.size, ..view.clone() };
        self.renderer.draw_with(scene, &view, encoding(target.format)?, |backend, frame| {
            if !Arc::ptr_eq(&backend.device, &self.device) {
                return Err(BackendError::HostImage("the renderer is not the window's own".into()));
            }
            let mut host = HostImages { target: Some(target), ..HostImages::default() };
            backend.submit_with(frame, &mut host, Some(drawn))
        })?;
        swapchain.present(index)?;
        Ok(true)
    }
}

impl std::fmt::Debug for Window {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Window").field(&self.device.adapter).finish()
    }
}

struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    instance: Arc<Instance>,
    _window: Box<dyn Send>,
}

impl Surface {
    fn new(
        window: impl HasWindowHandle + HasDisplayHandle + Send + 'static,
        validation: bool,
    ) -> Result<Self, BackendError> {
        let unfit = |why: &dyn std::fmt::Display| {
            BackendError::NoAdapter(format!("Vulkan cannot draw to the window: {why}"))
        };
        let window = Box::new(window);
        let display = window.display_handle().map_err(|error| unfit(&error))?.as_raw();
        let handle = window.window_handle().map_err(|error| unfit(&error))?.as_raw();
        let names = ash_window::enumerate_required_extensions(display).map_err(|it| unfit(&it))?;
        // SAFETY: the names are static C strings.
        let names: Vec<_> = names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect();
        let instance = Instance::new(validation, &names)?;
        let entry = instance.entry.as_ref().ok_or_else(|| unfit(&"there is no loader"))?;
        // SAFETY: the extensions are on, and the surface keeps the window alive.
        let raw =
            unsafe { ash_window::create_surface(entry, &instance.raw, display, handle, None) };
        let functions = khr::surface::Instance::new(entry, &instance.raw);
        Ok(Self { raw: raw.context("the window's surface")?, functions, instance, _window: window })
    }
}

impl Drop for Surface {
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
    /// `None` while the window is empty. The surface has no other swapchain.
    fn new(
        device: &Arc<Device>,
        surface: &Surface,
        asked: Size,
    ) -> Result<Option<Self>, BackendError> {
        let (ask, physical) = (&surface.functions, device.traits.physical);
        // SAFETY: the adapter supports the surface.
        let (can, formats) = unsafe {
            (
                ask.get_physical_device_surface_capabilities(physical, surface.raw),
                ask.get_physical_device_surface_formats(physical, surface.raw),
            )
        };
        let (can, formats) = (can.context("a swapchain")?, formats.context("a swapchain")?);
        let (least, most) = (can.min_image_extent, can.max_image_extent);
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
            formats.iter().any(|it| (it.format, it.color_space) == (format, color_space))
        })
        .ok_or_else(|| BackendError::NoAdapter("the window takes no 8-bit format".into()))?;
        // The lowest mode offered, which is opaque wherever that is one of them.
        let alpha = 1 << can.supported_composite_alpha.as_raw().trailing_zeros().min(3);
        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(can.min_image_count.max(3).min(most_images))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(crate::memory::extent(size))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(can.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        let functions = khr::swapchain::Device::new(&device.instance.raw, device);
        // SAFETY: every value is one that the surface offers, or that all of them must.
        let (available, raw) = unsafe {
            let available = device.own(device.create_fence(&Default::default(), None))?;
            (available, functions.create_swapchain(&info, None).context("a swapchain")?)
        };
        let mut chain =
            Self { raw, functions, images: Vec::new(), available, held: None, asked, stale: false };
        // SAFETY: the swapchain is live.
        for image in unsafe { chain.functions.get_swapchain_images(raw) }.context("a swapchain")? {
            let view = create_view(device, image, format, vk::ImageAspectFlags::COLOR)?;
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
        let (device, fence) = (&self.available.device, self.available.raw);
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
        let (drawn, chains, indices) = ([self.images[index].drawn.raw], [self.raw], [index as u32]);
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
