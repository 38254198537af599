//! A window's renderer, on either GPU backend.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use benilla::{Adapter, Backend, Error, Picture, Scene, View, vulkan, wgpu};
use winit::window::Window;

use crate::args::{BackendName, Device};

pub enum Screen {
    Vulkan(Box<vulkan::Window>),
    Wgpu(Box<wgpu::Window>),
}

macro_rules! on_either {
    ($screen:expr, $window:ident => $then:expr) => {
        match $screen {
            Screen::Vulkan($window) => $then,
            Screen::Wgpu($window) => $then,
        }
    };
}

impl Screen {
    pub fn open(window: &Arc<Window>, device: &Device) -> Result<Self> {
        let options = device.options();
        let vulkan = || vulkan::Window::open(window.clone(), &options).map(Box::new);
        let wgpu = || wgpu::Window::open(window.clone(), &options).map(Box::new);
        let refused =
            |why| anyhow!("the {} backend cannot draw to a window: {why}", device.backend);
        match device.backend {
            BackendName::Vulkan => vulkan().map(Self::Vulkan).map_err(refused),
            BackendName::Wgpu => wgpu().map(Self::Wgpu).map_err(refused),
            _ => vulkan().map(Self::Vulkan).or_else(|first| {
                let neither =
                    |second| anyhow!("a window needs a GPU: vulkan: {first}; wgpu: {second}");
                wgpu().map(Self::Wgpu).map_err(neither)
            }),
        }
    }

    pub fn adapter(&mut self) -> &Adapter {
        on_either!(self, window => window.renderer().backend().adapter())
    }

    /// Whether a frame was shown.
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<bool, Error> {
        on_either!(self, window => window.draw(scene, view))
    }

    pub fn photograph(&mut self, scene: &Scene, view: &View) -> Result<Picture, Error> {
        on_either!(self, window => window.renderer().render(scene, view))
    }
}
