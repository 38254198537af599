//! Presents frames to a window.

mod surface;
mod swapchain;

use std::sync::Arc;

use benilla_frame::{BackendError, BackendOptions, Encoding, Frame, Size};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use self::surface::OwnedSurface;
use self::swapchain::Swapchain;
use crate::backend::VulkanBackend;
use crate::device::VulkanDevice;
use crate::host::{HostImages, encoding};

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
        let backend = VulkanBackend::from_device(device.clone(), options.timings)?;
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
        if self.swapchain.as_ref().is_none_or(|swapchain| !swapchain.fits(size)) {
            // A surface may have only one swapchain, so the old one goes first.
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
