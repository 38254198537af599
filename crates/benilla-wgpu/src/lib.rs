//! Replays a benilla frame through wgpu.
//!
//! [`WgpuBackend::new`] opens a device of its own, and [`WgpuBackend::on_device`] shares a host's,
//! to draw into a [`Target`]. [`Window`] presents to a window.

mod device;
mod host;
mod pipelines;
mod replay;
mod resources;
mod timer;
mod transfer;
mod validation;
mod window;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use benilla_frame::replay::FRAMES_IN_FLIGHT;
use benilla_frame::{Adapter, Backend, BackendError, BackendOptions, Candidate, PassTime};
use benilla_frame::{Cursor, Frame, Turn};
use benilla_shaders::Programs;
pub use host::{Target, World};
pub use wgpu;
pub use window::Window;

use device::{Gpu, Instance};
use replay::{HostImages, Replayer};
use timer::Timer;
use transfer::Download;

/// Replays frames on a wgpu device.
pub struct WgpuBackend {
    gpu: Gpu,
    cursor: Cursor,
    /// Whether a host has dropped an encoder that held part of this sequence of frames.
    abandoned: Arc<AtomicBool>,
    replayer: Replayer,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    downloads: VecDeque<(wgpu::SubmissionIndex, Download)>,
}

impl WgpuBackend {
    /// Opens the most capable adapter.
    pub fn new() -> Result<Self, BackendError> {
        Self::with_options(&BackendOptions::default())
    }

    /// Opens the adapter that `options` ask for.
    ///
    /// wgpu reports the validation layer's messages through `log`. To collect them for
    /// [`Backend::messages`], `validation` installs a logger. A program that has its own gets them
    /// there instead, and the adapter is then not marked as validated.
    pub fn with_options(options: &BackendOptions) -> Result<Self, BackendError> {
        let (gpu, _) = Instance::new(options.validation).open(options, None)?;
        Ok(Self::on(gpu, options.timings))
    }

    /// Works on a host's device, which needs no optional feature and only WebGPU's default limits.
    /// If it has `TEXTURE_COMPRESSION_BC`, compressed textures stay so.
    /// The device's error and loss callbacks stay the host's.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, BackendError> {
        Ok(Self::on(Gpu::shared(device, queue)?, false))
    }

    /// Takes shaders from `programs` in place of the built-in ones.
    #[must_use]
    pub fn with_programs(mut self, programs: Programs) -> Self {
        self.replayer.pipelines.set_programs(programs);
        self
    }

    /// Its device, and that device's queue.
    pub fn device(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.gpu.device, &self.gpu.queue)
    }

    /// Every adapter, in the order that [`BackendOptions::adapter`] counts them.
    pub fn adapters() -> Result<Vec<Candidate>, BackendError> {
        Ok(Instance::new(false).adapters(None).1)
    }

    fn on(gpu: Gpu, timings: bool) -> Self {
        let timed = timings && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self {
            replayer: Replayer::new(timed.then(Timer::default)),
            gpu,
            cursor: Cursor::default(),
            abandoned: Arc::default(),
            in_flight: VecDeque::new(),
            downloads: VecDeque::new(),
        }
    }

    /// Records `frame`, and returns its readbacks. The caller finishes the cursor's turn.
    fn record(
        &mut self,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: &mut HostImages,
    ) -> Result<Vec<Download>, BackendError> {
        frame.host().check(host.sizes())?;
        frame.check_limits(self.gpu.adapter.limits)?;
        if self.cursor.begin(frame)? == Turn::First {
            self.replayer.resources.clear();
            self.abandoned = Arc::default();
        } else if self.abandoned.load(Ordering::Relaxed) {
            return Err(BackendError::OutOfSequence);
        }
        self.replayer.record(&self.gpu, frame, encoder, host)
    }
}

impl Backend for WgpuBackend {
    fn adapter(&self) -> &Adapter {
        &self.gpu.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            self.gpu.wait(self.in_flight.pop_front())?;
        }
        let watch = self.gpu.watch();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let recorded = self.record(frame, &mut encoder, &mut HostImages::default());
        let submitted = recorded.and_then(|downloads| Ok((self.gpu.submit(encoder)?, downloads)));
        let (index, downloads) = watch.finish(submitted)?;
        self.downloads.extend(downloads.into_iter().map(|download| (index.clone(), download)));
        self.in_flight.push_back(index);
        if let Some(timer) = &mut self.replayer.timer {
            timer.submitted(frame);
        }
        self.cursor.finish(frame);
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        let (index, download) = self.downloads.pop_front().ok_or(BackendError::NothingToRead)?;
        self.replayer.readbacks.take(&self.gpu, index, download)
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        self.in_flight.clear();
        self.gpu.wait(None)
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.wait()?;
        match &self.replayer.timer {
            Some(timer) => timer.read(&self.gpu, &mut self.replayer.readbacks),
            None => Ok(Vec::new()),
        }
    }

    fn messages(&mut self) -> Vec<String> {
        if self.gpu.adapter.validated { validation::take() } else { Vec::new() }
    }
}

impl std::fmt::Debug for WgpuBackend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WgpuBackend").field(&self.gpu.adapter).finish()
    }
}
