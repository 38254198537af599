//! Draws scenes through raw Vulkan 1.3: on a device of its own, into a host's [`Target`], or, with
//! the `window` feature, in a `Window`.

#![allow(unsafe_code)]

use ash::vk;
use benilla_frame::HostUse;
use benilla_vulkan::HostImages;
pub use benilla_vulkan::{
    HostDevice, SourceImage, TargetImage, VulkanBackend, World, WorldImage, ash,
};
#[cfg(feature = "window")]
use {
    crate::{BackendError, BackendOptions},
    benilla_vulkan::WindowSurface,
    benilla_vulkan::raw_window_handle::{HasDisplayHandle, HasWindowHandle},
};

use crate::{Error, Glow, Renderer, Scene, View};

/// A host's command buffer and image, for one frame to fill.
///
/// The commands begin by waiting for everything earlier on the queue, and end by making their
/// results visible to everything later. They leave other pipelines, descriptor sets, viewport,
/// scissor and index buffer bound.
///
/// # Safety of its methods
///
/// - The renderer's backend came from [`VulkanBackend::on_device`], and the fields are objects of
///   that device, as described.
/// - The images and their views live until the commands are done.
/// - If the call succeeds, the command buffer is submitted once, to the backend's queue, after
///   those recorded before it. That happens before the renderer is dropped or used in any other
///   way than through a `Target`.
/// - If it fails, the command buffer is still recording and may be submitted or reset. The target's
///   layout is then undefined.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// A primary command buffer that is recording, outside any render pass.
    pub commands: vk::CommandBuffer,
    /// The number of the host's frame, which never goes down. Several calls may share one.
    pub frame: u64,
    /// The image to fill, in an RGBA or BGRA format: UNORM, sRGB or float.
    pub image: TargetImage,
}

impl Target {
    /// Records a frame of `scene` into the command buffer.
    ///
    /// # Errors
    ///
    /// [`HostImage`](crate::BackendError::HostImage) if the image's format does not suit, or its
    /// size is not the view's. Otherwise as [`Renderer::render`].
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn draw(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        scene: &Scene,
        view: &View,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.draw_with(renderer, scene, view, |_| {}) }
    }

    /// Records a frame, in the middle of which `geometry` draws the host's own things.
    ///
    /// # Errors
    ///
    /// As [`draw`](Self::draw).
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn draw_with(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        scene: &Scene,
        view: &View,
        mut geometry: impl FnMut(&mut World),
    ) -> Result<(), Error> {
        let mut host = HostImages::new(self.image)?.with_geometry(&mut geometry);
        // Checked before planning, since a frame that fails later costs a whole upload.
        HostUse { target: Some(view.size), image: None }.check(host.sizes())?;
        renderer.draw_with(scene, view, host.encoding(), |backend, frame| {
            // SAFETY: the caller's promise.
            unsafe { backend.record(frame, self.commands, self.frame, &mut host) }
        })
    }

    /// Records the glow pass alone, from `source` to the target.
    ///
    /// # Errors
    ///
    /// [`HostImage`](crate::BackendError::HostImage) if the format of either image does not suit,
    /// and any failure of the device.
    ///
    /// # Safety
    ///
    /// See [`Target`].
    pub unsafe fn glow(
        self,
        renderer: &mut Renderer<VulkanBackend>,
        source: SourceImage,
        glow: Glow,
    ) -> Result<(), Error> {
        let mut host = HostImages::new(self.image)?.with_source(source)?;
        renderer.glow_with(self.image.size, glow, host.encoding(), |backend, frame| {
            // SAFETY: the caller's promise.
            unsafe { backend.record(frame, self.commands, self.frame, &mut host) }
        })
    }
}

/// A renderer with a device of its own, and the swapchain of a window.
#[cfg(feature = "window")]
#[derive(Debug)]
pub struct Window {
    surface: WindowSurface,
    renderer: Renderer<VulkanBackend>,
}

#[cfg(feature = "window")]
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
        let (surface, backend) = WindowSurface::open(window, options)?;
        Ok(Self { surface, renderer: Renderer::new(backend) })
    }

    /// The window's renderer, for screenshots and statistics.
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
        let Some((size, encoding)) = self.surface.acquire(view.size)? else { return Ok(false) };
        let view = View { size, ..view.clone() };
        self.renderer.submit_with(scene, &view, encoding, |backend, frame| {
            self.surface.present(backend, frame)
        })?;
        Ok(true)
    }
}
