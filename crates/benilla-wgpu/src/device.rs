//! Finds and opens a device, and turns its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use benilla_frame::{Adapter, AdapterKind, BackendError, BackendOptions, Candidate, Limits};
use benilla_frame::{Program, Slot};

use crate::validation;

pub(crate) struct Instance {
    pub raw: wgpu::Instance,
    validated: bool,
}

impl Instance {
    pub fn new(validation: bool) -> Self {
        if let Some(raw) = validation.then(validation::instance).flatten() {
            return Self { raw, validated: true };
        }
        let raw = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: match validation {
                true => wgpu::InstanceFlags::debugging(),
                false => wgpu::InstanceFlags::DISCARD_HAL_LABELS,
            },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        Self { raw, validated: false }
    }

    pub fn adapters(
        &self,
        surface: Option<&wgpu::Surface>,
    ) -> (Vec<wgpu::Adapter>, Vec<Candidate>) {
        let adapters = pollster::block_on(self.raw.enumerate_adapters(wgpu::Backends::PRIMARY));
        let candidates = adapters.iter().map(|adapter| {
            let mut candidate =
                describe(adapter.get_info(), &adapter.limits(), adapter.features(), self.validated);
            if surface.is_some_and(|surface| !adapter.is_surface_supported(surface)) {
                candidate.unusable.get_or_insert("it cannot present to the window".into());
            }
            candidate
        });
        let candidates = candidates.collect();
        (adapters, candidates)
    }

    pub fn open(
        &self,
        options: &BackendOptions,
        surface: Option<&wgpu::Surface>,
    ) -> Result<(Gpu, wgpu::Adapter), BackendError> {
        let (mut adapters, mut candidates) = self.adapters(surface);
        let chosen = options.choose(&candidates)?;
        let (raw, adapter) = (adapters.swap_remove(chosen), candidates.swap_remove(chosen).adapter);
        let mut required_features = raw.features() & wgpu::Features::TIMESTAMP_QUERY;
        required_features.set(required_features, options.timings);
        required_features |= raw.features() & wgpu::Features::TEXTURE_COMPRESSION_BC;
        let (device, queue) = pollster::block_on(raw.request_device(&wgpu::DeviceDescriptor {
            label: Some("benilla"),
            required_features,
            required_limits: raw.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| BackendError::NoAdapter(format!("{}: {error}", adapter.name)))?;
        let loss = Loss::default();
        let reporter = loss.clone();
        device.set_device_lost_callback(move |_, why| drop(reporter.report(why)));
        Ok((Gpu { device, queue, adapter, loss }, raw))
    }
}

fn describe(
    info: wgpu::AdapterInfo,
    limits: &wgpu::Limits,
    features: wgpu::Features,
    validated: bool,
) -> Candidate {
    let storage = Program::WORLD.iter().filter(|&&slot| slot == Slot::Storage).count() as u32;
    let needs = [
        ("storage buffers in a vertex shader", limits.max_storage_buffers_in_vertex_stage, storage),
        ("storage textures", limits.max_storage_textures_per_shader_stage, 1),
        ("invocations in a workgroup", limits.max_compute_invocations_per_workgroup, 256),
    ];
    let short = needs.into_iter().find(|(_, has, needed)| has < needed);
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
        },
        validated,
    };
    let unusable = short.map(|(what, has, needed)| format!("it has {has} {what}, not {needed}"));
    Candidate { adapter, unusable }
}

/// Why the device was lost, once it has been.
#[derive(Clone, Default)]
pub(crate) struct Loss(Arc<OnceLock<String>>);

impl Loss {
    /// Marks the device as lost. The first reason stands.
    pub fn report(&self, why: impl Into<String>) -> BackendError {
        BackendError::DeviceLost(self.0.get_or_init(|| why.into()).clone())
    }

    fn check(&self) -> Result<(), BackendError> {
        self.0.get().map_or(Ok(()), |why| Err(BackendError::DeviceLost(why.clone())))
    }
}

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: Adapter,
    pub loss: Loss,
}

impl Gpu {
    pub fn shared(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, BackendError> {
        let candidate = describe(device.adapter_info(), &device.limits(), device.features(), false);
        BackendOptions::default().choose(std::slice::from_ref(&candidate))?;
        let (device, queue) = (device.clone(), queue.clone());
        Ok(Self { device, queue, adapter: candidate.adapter, loss: Loss::default() })
    }

    /// Catches this thread's errors from now on, which wgpu would otherwise panic on.
    pub fn watch(&self) -> Watch {
        use wgpu::ErrorFilter::*;
        let validation = self.device.push_error_scope(Validation);
        let internal = self.device.push_error_scope(Internal);
        let memory = self.device.push_error_scope(OutOfMemory);
        Watch { scopes: [memory, internal, validation], loss: self.loss.clone() }
    }

    pub fn submit(
        &self,
        encoder: wgpu::CommandEncoder,
    ) -> Result<wgpu::SubmissionIndex, BackendError> {
        let index = self.survive("a submission", || self.queue.submit([encoder.finish()]))?;
        index.ok_or_else(|| self.loss.report("it takes no work"))
    }

    /// Waits for one submission, or for all.
    pub fn wait(
        &self,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), BackendError> {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        let waited = self.survive("a wait", || self.device.poll(wait))?;
        waited.map_err(|error| BackendError::Driver(error.to_string()))?;
        self.loss.check()
    }

    /// wgpu panics at some of the driver's failures, such as a device lost during a wait.
    fn survive<T>(&self, what: &str, call: impl FnOnce() -> T) -> Result<T, BackendError> {
        self.loss.check()?;
        catch_unwind(AssertUnwindSafe(call)).map_err(|_| self.loss.report(format!("{what} failed")))
    }
}

/// Open error scopes, the innermost first.
pub(crate) struct Watch {
    scopes: [wgpu::ErrorScopeGuard; 3],
    loss: Loss,
}

impl Watch {
    /// `result`, unless wgpu has raised an error, which is then the likelier cause.
    pub fn finish<T>(self, result: Result<T, BackendError>) -> Result<T, BackendError> {
        let errors = self.scopes.map(|scope| pollster::block_on(scope.pop()));
        self.loss.check()?;
        match errors.into_iter().flatten().next() {
            None => result,
            Some(wgpu::Error::OutOfMemory { source }) => {
                Err(BackendError::OutOfMemory(source.to_string()))
            }
            Some(error) => Err(BackendError::Driver(error.to_string())),
        }
    }
}
