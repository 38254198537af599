//! The two GPU backends, opened on one adapter.

use anyhow::{Context, Result};
use benilla_frame::{Backend, BackendOptions};
use benilla_parity::Rasteriser;
use benilla_shaders::Programs;
use benilla_vulkan::VulkanBackend;
use benilla_wgpu::WgpuBackend;

/// Both backends, and what the CPU must know to draw as their adapter does.
pub struct Gpus {
    /// The wgpu backend, then the Vulkan one.
    pub backends: [Box<dyn Backend>; 2],
    pub rasteriser: Rasteriser,
}

/// Opens both backends. It is an error if either will not open.
pub fn open(options: &BackendOptions, programs: &Programs) -> Result<Gpus> {
    let wgpu = WgpuBackend::with_options(options).context("the wgpu backend did not run")?;
    let same = BackendOptions { adapter: Some(wgpu.adapter().name.clone()), ..options.clone() };
    let vulkan = VulkanBackend::with_options(&same).context("the Vulkan backend did not run")?;
    let rasteriser = Rasteriser::of_adapter(&vulkan.adapter().name, vulkan.subpixel_bits());
    let backends: [Box<dyn Backend>; 2] = [
        Box::new(wgpu.with_programs(programs.clone())),
        Box::new(vulkan.with_programs(programs.clone())),
    ];
    Ok(Gpus { backends, rasteriser })
}
