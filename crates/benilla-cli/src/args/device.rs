//! Which backend draws, and on what.

use anyhow::{Context, Result, anyhow};
use benilla::{
    AdapterKind, Backend, BackendError, BackendOptions, Candidate, Renderer, cpu::CpuBackend,
    vulkan::VulkanBackend, wgpu::WgpuBackend,
};

use crate::{console, threads};

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// What draws
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub backend: BackendName,
    /// Part of an adapter's name, or its number in `benilla devices` [default: the most capable]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum BackendName {
    /// The first of vulkan, wgpu and cpu that works, but a real GPU before a software driver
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
    /// The backends that `auto` tries, in order.
    pub const AUTO_ORDER: [Self; 3] = [Self::Vulkan, Self::Wgpu, Self::Cpu];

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
            Self::Cpu => {
                // This refuses an `--adapter` that names another.
                options.choose(&self.adapters()?)?;
                Box::new(CpuBackend::new())
            }
        })
    }
}

impl std::fmt::Display for BackendName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl DeviceOptions {
    pub fn options(&self) -> BackendOptions {
        BackendOptions { adapter: self.adapter.clone(), ..BackendOptions::default() }
    }

    /// Whether `auto` should try wgpu, although raw Vulkan has opened an adapter of this kind.
    ///
    /// A GPU that lacks Vulkan 1.3, or has only Metal or Direct3D, is still far faster than a
    /// software driver. Listing wgpu's adapters takes time, so that is done only when it matters.
    pub fn prefers_wgpu(
        &self,
        vulkan: AdapterKind,
        wgpu_adapters: impl FnOnce() -> Result<Vec<Candidate>, BackendError>,
    ) -> bool {
        if vulkan != AdapterKind::Software || self.adapter.is_some() {
            return false;
        }
        let is_usable_gpu = |candidate: &Candidate| {
            candidate.unusable.is_none() && candidate.adapter.kind != AdapterKind::Software
        };
        wgpu_adapters().is_ok_and(|candidates| candidates.iter().any(is_usable_gpu))
    }

    /// Turns `auto` into the CPU backend, for work that it finishes before a GPU has started.
    pub fn prefer_cpu(self) -> Self {
        let is_unchosen = self.backend == BackendName::Auto && self.adapter.is_none();
        if is_unchosen { Self { backend: BackendName::Cpu, ..self } } else { self }
    }

    /// Opens a renderer while another thread runs `load`.
    pub fn open_during<T: Send>(
        &self,
        load: impl FnOnce() -> Result<T> + Send,
    ) -> Result<(Renderer<Box<dyn Backend>>, T)> {
        let (loaded, backend) = threads::join(load, || self.open());
        let loaded = loaded?;
        Ok((Renderer::new(backend?), loaded))
    }

    /// Opens the backend that was named, or for `auto` the best one that works.
    pub fn open(&self) -> Result<Box<dyn Backend>> {
        let name = self.backend;
        let options = self.options();
        if name != BackendName::Auto {
            return name.open(&options).with_context(|| format!("cannot open the {name} backend"));
        }
        let mut refusals = Vec::new();
        for name in BackendName::AUTO_ORDER {
            match name.open(&options) {
                Ok(backend) => {
                    if name == BackendName::Vulkan
                        && self.prefers_wgpu(backend.adapter().kind, WgpuBackend::adapters)
                    {
                        return Ok(BackendName::Wgpu.open(&options).unwrap_or(backend));
                    }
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

#[cfg(test)]
mod tests {
    use benilla::Adapter;

    use super::*;

    const AUTO: DeviceOptions = DeviceOptions { backend: BackendName::Auto, adapter: None };

    fn candidate(kind: AdapterKind) -> Candidate {
        let adapter = Adapter { kind, ..CpuBackend::new().adapter().clone() };
        Candidate { adapter, unusable: None }
    }

    #[test]
    fn a_gpu_that_only_wgpu_can_use_beats_a_software_driver() {
        for kind in [AdapterKind::Discrete, AdapterKind::Integrated, AdapterKind::Other] {
            let listed = vec![candidate(AdapterKind::Software), candidate(kind)];
            assert!(AUTO.prefers_wgpu(AdapterKind::Software, || Ok(listed)));
        }
    }

    #[test]
    fn vulkan_stays_if_wgpu_has_no_usable_gpu() {
        let weak =
            Candidate { unusable: Some("too old".into()), ..candidate(AdapterKind::Discrete) };
        let listed = vec![candidate(AdapterKind::Software), weak];
        assert!(!AUTO.prefers_wgpu(AdapterKind::Software, || Ok(listed)));
    }

    #[test]
    fn wgpu_is_not_asked_if_vulkan_has_a_gpu_or_the_user_named_an_adapter() {
        let never = || panic!("wgpu's adapters were listed");
        assert!(!AUTO.prefers_wgpu(AdapterKind::Integrated, never));
        let named = DeviceOptions { adapter: Some("llvmpipe".into()), ..AUTO };
        assert!(!named.prefers_wgpu(AdapterKind::Software, never));
    }
}
