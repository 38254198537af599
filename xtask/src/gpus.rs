//! The two GPU backends, opened on one adapter.

use anyhow::{Context, Result};
use benilla_frame::{Backend, BackendOptions};
use benilla_shaders::Programs;
use benilla_vulkan::VulkanBackend;
use benilla_wgpu::WgpuBackend;

/// The wgpu backend, then the Vulkan one. It is an error if either will not open.
pub fn open(options: &BackendOptions, programs: &Programs) -> Result<[Box<dyn Backend>; 2]> {
    let wgpu = WgpuBackend::with_options(options).context("the wgpu backend did not run")?;
    let same = BackendOptions { adapter: Some(wgpu.adapter().name.clone()), ..options.clone() };
    let vulkan = VulkanBackend::with_options(&same).context("the Vulkan backend did not run")?;
    Ok([
        Box::new(wgpu.with_programs(programs.clone())),
        Box::new(vulkan.with_programs(programs.clone())),
    ])
}
