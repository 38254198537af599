//! Finds and opens a device, and submits work to it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use benilla_frame::{
    Adapter, AdapterKind, BackendError, BackendOptions, Candidate, Limits, Program, Samples, Slot,
};

use crate::errors::{DeviceLoss, ErrorScopes, PendingScopes};
use crate::validation::ValidationLayer;

/// Whether a thread can wait for the device. In a browser it cannot.
pub(crate) const CAN_WAIT: bool = !cfg!(target_family = "wasm");

/// A submission to wait for. A browser gives its submissions no index.
pub(crate) type Submission = Option<wgpu::SubmissionIndex>;

pub(crate) struct WgpuInstance {
    pub raw: wgpu::Instance,
    validation: Option<ValidationLayer>,
}

impl WgpuInstance {
    pub async fn new(validation: bool) -> Result<Self, BackendError> {
        if cfg!(target_family = "wasm") && !wgpu::util::is_browser_webgpu_supported().await {
            return Err(BackendError::NoAdapter("this browser offers no WebGPU".into()));
        }
        if validation && let Some(layer) = ValidationLayer::open() {
            return Ok(Self { raw: layer.instance().clone(), validation: Some(layer) });
        }
        let raw = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: match validation {
                true => wgpu::InstanceFlags::debugging(),
                false => wgpu::InstanceFlags::DISCARD_HAL_LABELS,
            },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        Ok(Self { raw, validation: None })
    }

    /// Lists the adapters, and a description of each.
    pub async fn adapters(
        &self,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> (Vec<wgpu::Adapter>, Vec<Candidate>) {
        let adapters = self.raw.enumerate_adapters(wgpu::Backends::PRIMARY).await;
        let mut candidates = Vec::new();
        for adapter in &adapters {
            let mut candidate = describe(adapter.get_info(), &adapter.limits(), adapter.features());
            candidate.adapter.validated = self.validation.is_some();
            if surface.is_some_and(|surface| !adapter.is_surface_supported(surface)) {
                candidate.unusable.get_or_insert("it cannot present to the window".into());
            }
            candidates.push(candidate);
        }
        (adapters, candidates)
    }

    pub async fn open(
        self,
        options: &BackendOptions,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<(WgpuDevice, wgpu::Adapter), BackendError> {
        let (mut adapters, mut candidates) = self.adapters(surface).await;
        let chosen = options.choose(&candidates)?;
        let raw_adapter = adapters.swap_remove(chosen);
        let adapter = candidates.swap_remove(chosen).adapter;

        let mut wanted = wgpu::Features::TEXTURE_COMPRESSION_BC;
        wanted.set(wgpu::Features::TIMESTAMP_QUERY, options.timings);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("benilla"),
            required_features: wanted & raw_adapter.features(),
            required_limits: raw_adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let opened = raw_adapter.request_device(&descriptor).await;
        let (device, queue) = opened
            .map_err(|error| BackendError::NoAdapter(format!("{}: {error}", adapter.name)))?;

        let gpu = WgpuDevice::new(device, queue, adapter, self.validation);
        let loss = gpu.loss.clone();
        gpu.device.set_device_lost_callback(move |_, reason| drop(loss.report(reason)));
        Ok((gpu, raw_adapter))
    }
}

fn describe(info: wgpu::AdapterInfo, limits: &wgpu::Limits, features: wgpu::Features) -> Candidate {
    let adapter = Adapter {
        backend: "wgpu",
        name: info.name,
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        kind: match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
        },
        limits: Limits {
            image_side: limits.max_texture_dimension_2d,
            buffer_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            block_compression: features.contains(wgpu::Features::TEXTURE_COMPRESSION_BC),
            // WebGPU guarantees these for both of the world's formats.
            samples: Samples::Four,
        },
        validated: false,
    };
    Candidate { adapter, unusable: why_unusable(limits) }
}

fn why_unusable(limits: &wgpu::Limits) -> Option<String> {
    let storage = Program::WORLD.iter().filter(|&&slot| slot == Slot::Storage).count() as u32;
    let needs = [
        ("storage buffers in a vertex shader", limits.max_storage_buffers_in_vertex_stage, storage),
        ("storage textures", limits.max_storage_textures_per_shader_stage, 1),
        ("invocations in a workgroup", limits.max_compute_invocations_per_workgroup, 256),
    ];
    for (what, has, needed) in needs {
        if has < needed {
            return Some(format!("it has {has} {what}, not {needed}"));
        }
    }
    None
}

/// An open device, with its queue and what is known of its failures.
pub(crate) struct WgpuDevice {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: Adapter,
    pub loss: DeviceLoss,
    pub validation: Option<ValidationLayer>,
    pending_scopes: Arc<PendingScopes>,
}

impl WgpuDevice {
    fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        adapter: Adapter,
        validation: Option<ValidationLayer>,
    ) -> Self {
        let loss = DeviceLoss::default();
        Self { device, queue, adapter, loss, validation, pending_scopes: Arc::default() }
    }

    /// Wraps a host's device, if it is usable.
    pub fn shared(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, BackendError> {
        let candidate = describe(device.adapter_info(), &device.limits(), device.features());
        BackendOptions::default().choose(std::slice::from_ref(&candidate))?;
        Ok(Self::new(device.clone(), queue.clone(), candidate.adapter, None))
    }

    /// Catches this thread's errors until [`ErrorScopes::finish`].
    pub fn catch_errors(&self) -> ErrorScopes {
        ErrorScopes::push(&self.device, &self.pending_scopes, &self.loss)
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<Submission, BackendError> {
        let index = self.catch_panic("a submission", || self.queue.submit([encoder.finish()]))?;
        if CAN_WAIT && index.is_none() {
            return Err(self.loss.report("it takes no work"));
        }
        Ok(index)
    }

    /// Waits for one submission, or for all.
    pub fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), BackendError> {
        if !CAN_WAIT {
            return Err(BackendError::WouldBlock);
        }
        self.run_callbacks(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// Runs the callbacks of finished work, without waiting. A browser does that by itself.
    pub fn poll(&self) -> Result<(), BackendError> {
        self.run_callbacks(wgpu::PollType::Poll)
    }

    fn run_callbacks(&self, poll_type: wgpu::PollType) -> Result<(), BackendError> {
        let polled = self.catch_panic("a wait", || self.device.poll(poll_type))?;
        polled.map_err(|error| BackendError::Driver(error.to_string()))?;
        self.loss.check()
    }

    /// wgpu panics at some of the driver's failures, such as a device lost during a wait.
    fn catch_panic<T>(&self, what: &str, call: impl FnOnce() -> T) -> Result<T, BackendError> {
        self.loss.check()?;
        catch_unwind(AssertUnwindSafe(call)).map_err(|_| self.loss.report(format!("{what} failed")))
    }
}
