//! A window's renderer, on either GPU backend.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use benilla::{Adapter, Backend, BackendError, Error, Picture, Scene, View, vulkan, wgpu};
use winit::window::Window;

use crate::args::{BackendName, DeviceOptions};

pub enum WindowRenderer {
    Vulkan(Box<vulkan::Window>),
    Wgpu(Box<wgpu::Window>),
}

macro_rules! on_either {
    ($renderer:expr, $window:ident => $then:expr) => {
        match $renderer {
            WindowRenderer::Vulkan($window) => $then,
            WindowRenderer::Wgpu($window) => $then,
        }
    };
}

impl WindowRenderer {
    pub fn open(window: &Arc<Window>, device: &DeviceOptions) -> Result<Self> {
        let options = device.options();
        let open_vulkan = || {
            let opened = vulkan::Window::open(window.clone(), &options)?;
            Ok::<_, BackendError>(Self::Vulkan(Box::new(opened)))
        };
        let open_wgpu = || {
            let opened = wgpu::Window::open(window.clone(), &options)?;
            Ok::<_, BackendError>(Self::Wgpu(Box::new(opened)))
        };
        let refused =
            |why| anyhow!("the {} backend cannot draw to a window: {why}", device.backend);
        match device.backend {
            BackendName::Vulkan => open_vulkan().map_err(refused),
            BackendName::Wgpu => open_wgpu().map_err(refused),
            _ => match open_vulkan() {
                Ok(mut renderer) => {
                    if !device.prefers_wgpu(renderer.adapter().kind, wgpu::WgpuBackend::adapters) {
                        return Ok(renderer);
                    }
                    // Some window systems allow a window only one surface at a time.
                    drop(renderer);
                    open_wgpu().or_else(|_| open_vulkan()).map_err(refused)
                }
                Err(first) => open_wgpu().map_err(|second| {
                    anyhow!("a window needs a GPU: vulkan: {first}; wgpu: {second}")
                }),
            },
        }
    }

    pub fn adapter(&mut self) -> &Adapter {
        on_either!(self, window => window.renderer().backend().adapter())
    }

    /// Whether a frame was shown.
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<bool, Error> {
        on_either!(self, window => window.draw(scene, view))
    }

    pub fn screenshot(&mut self, scene: &Scene, view: &View) -> Result<Picture, Error> {
        on_either!(self, window => window.renderer().render(scene, view))
    }
}
