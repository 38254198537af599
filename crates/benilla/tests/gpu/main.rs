//! The GPU backends, each with validation on. They need a Vulkan driver.

#![allow(unsafe_code)]

mod glow;
mod replay;

use benilla::vulkan::VulkanBackend;
use benilla::wgpu::WgpuBackend;
use benilla::{Backend, BackendOptions};
use benilla_shaders::Programs;

fn options() -> BackendOptions {
    BackendOptions { validation: true, timings: true, ..BackendOptions::default() }
}

fn backends(programs: &Programs) -> [Box<dyn Backend>; 2] {
    [
        Box::new(WgpuBackend::with_options(&options()).unwrap().with_programs(programs.clone())),
        Box::new(VulkanBackend::with_options(&options()).unwrap().with_programs(programs.clone())),
    ]
}

#[track_caller]
fn assert_valid(backend: &mut impl Backend) {
    backend.wait().unwrap();
    assert_eq!(backend.messages(), [""; 0], "on {}", backend.adapter().backend);
}
