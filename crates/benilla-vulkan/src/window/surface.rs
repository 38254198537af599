//! The Vulkan surface of a window.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use benilla_frame::BackendError;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::error::Context;
use crate::instance::VulkanInstance;

/// A surface that is destroyed on drop. It keeps its window and its instance alive.
pub(super) struct OwnedSurface {
    pub raw: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    pub instance: Arc<VulkanInstance>,
    _window: Box<dyn Send>,
}

impl OwnedSurface {
    pub fn new(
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
