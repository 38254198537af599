//! Which backend draws, and on what.

use std::thread;

use anyhow::{Context, Result, anyhow};
use benilla::{
    Backend, BackendError, BackendOptions, Candidate, Renderer, cpu::CpuBackend,
    vulkan::VulkanBackend, wgpu::WgpuBackend,
};

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct Device {
    /// What draws
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub backend: BackendName,
    /// Part of an adapter's name, or its number in `benilla devices` [default: the most capable]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum BackendName {
    /// The first of vulkan, wgpu and cpu that works
    #[default]
    Auto,
    /// Vulkan, Metal or Direct3D 12, through wgpu
    Wgpu,
    /// Raw Vulkan
    Vulkan,
    /// Software, which needs no driver
    Cpu,
}

impl BackendName {
    /// Those that `auto` tries, in order.
    pub const REAL: [Self; 3] = [Self::Vulkan, Self::Wgpu, Self::Cpu];

    pub fn adapters(self) -> Result<Vec<Candidate>, BackendError> {
        match self {
            Self::Auto | Self::Vulkan => VulkanBackend::adapters(),
            Self::Wgpu => WgpuBackend::adapters(),
            Self::Cpu => {
                Ok(vec![Candidate { adapter: CpuBackend::new().adapter().clone(), unusable: None }])
            }
        }
    }

    fn open(self, options: &BackendOptions) -> Result<Box<dyn Backend>, BackendError> {
        Ok(match self {
            Self::Auto | Self::Vulkan => Box::new(VulkanBackend::with_options(options)?),
            Self::Wgpu => Box::new(WgpuBackend::with_options(options)?),
            Self::Cpu => Box::new(options.choose(&self.adapters()?).map(|_| CpuBackend::new())?),
        })
    }
}

impl std::fmt::Display for BackendName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Device {
    pub fn options(&self) -> BackendOptions {
        BackendOptions { adapter: self.adapter.clone(), ..BackendOptions::default() }
    }

    /// For work that software finishes before a GPU has started, with the same result.
    pub fn rather_cpu(self) -> Self {
        let free = self.backend == BackendName::Auto && self.adapter.is_none();
        if free { Self { backend: BackendName::Cpu, ..self } } else { self }
    }

    /// Opens a renderer while another thread runs `load`.
    pub fn open_during<T: Send>(
        &self,
        load: impl FnOnce() -> Result<T> + Send,
    ) -> Result<(Renderer<Box<dyn Backend>>, T)> {
        let (backend, loaded) = thread::scope(|scope| {
            let loading = scope.spawn(load);
            (self.open(), loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let loaded = loaded?;
        Ok((Renderer::new(backend?), loaded))
    }

    pub fn open(&self) -> Result<Box<dyn Backend>> {
        let (name, options) = (self.backend, self.options());
        if name != BackendName::Auto {
            return name.open(&options).with_context(|| format!("cannot open the {name} backend"));
        }
        let mut refusals = Vec::new();
        for name in BackendName::REAL {
            match name.open(&options) {
                Ok(backend) => {
                    if name == BackendName::Cpu && options.adapter.is_none() {
                        console::note(
                            "note: no usable GPU driver, so falling back to the cpu backend \
                             (`benilla devices` says why)",
                        );
                    }
                    return Ok(backend);
                }
                Err(refusal) => refusals.push(format!("{name}: {refusal}")),
            }
        }
        Err(anyhow!(refusals.join("; ")))
    }
}
