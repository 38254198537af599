//! The wgpu implementation of [`Backend`].

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use benilla_frame::replay::FRAMES_IN_FLIGHT;
use benilla_frame::{
    Adapter, Backend, BackendError, BackendOptions, Candidate, Cursor, Frame, HostUse, PassTime,
    Turn,
};
use benilla_shaders::Programs;

use crate::device::{CAN_WAIT, Submission, WgpuDevice, WgpuInstance};
use crate::host::HostImages;
use crate::replay::Replayer;
use crate::timer::Timer;
use crate::transfer::Download;

/// Replays frames on a wgpu device.
///
/// ```no_run
/// use benilla_frame::{Backend, BackendError, BackendOptions};
/// use benilla_wgpu::WgpuBackend;
///
/// async fn open() -> Result<WgpuBackend, BackendError> {
///     let backend = WgpuBackend::with_options_async(&BackendOptions::default()).await?;
///     println!("drawing on {}", backend.adapter().name);
///     Ok(backend)
/// }
/// ```
pub struct WgpuBackend {
    pub(crate) gpu: WgpuDevice,
    cursor: Cursor,
    /// Whether a host has dropped an encoder that held part of this sequence of frames.
    encoder_dropped: Arc<AtomicBool>,
    replayer: Replayer,
    in_flight: VecDeque<Submission>,
    downloads: VecDeque<(Submission, Download)>,
}

/// Calls that wait, which a browser does not allow.
#[cfg(not(target_family = "wasm"))]
impl WgpuBackend {
    /// Opens the most capable adapter, and waits for it.
    ///
    /// # Errors
    ///
    /// As [`with_options_async`](Self::with_options_async).
    pub fn new() -> Result<Self, BackendError> {
        Self::with_options(&BackendOptions::default())
    }

    /// Opens the adapter that `options` ask for, and waits for it.
    ///
    /// # Errors
    ///
    /// As [`with_options_async`](Self::with_options_async).
    pub fn with_options(options: &BackendOptions) -> Result<Self, BackendError> {
        pollster::block_on(Self::with_options_async(options))
    }

    /// Lists every adapter, and waits for the list.
    ///
    /// # Errors
    ///
    /// As [`adapters_async`](Self::adapters_async).
    pub fn adapters() -> Result<Vec<Candidate>, BackendError> {
        pollster::block_on(Self::adapters_async())
    }
}

impl WgpuBackend {
    /// Opens the adapter that `options` ask for.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if no usable adapter matches, or its device does not open.
    pub async fn with_options_async(options: &BackendOptions) -> Result<Self, BackendError> {
        let instance = WgpuInstance::new(options.validation).await?;
        let (gpu, _) = instance.open(options, None).await?;
        Ok(Self::from_device(gpu, options.timings))
    }

    /// Lists every adapter, in the order that [`BackendOptions::adapter`] counts them.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] in a browser without WebGPU.
    pub async fn adapters_async() -> Result<Vec<Candidate>, BackendError> {
        let instance = WgpuInstance::new(false).await?;
        let (_, candidates) = instance.adapters(None).await;
        Ok(candidates)
    }

    /// Works on a host's device, which needs no optional feature and only WebGPU's default limits.
    /// If it has `TEXTURE_COMPRESSION_BC`, compressed textures stay so.
    /// The device's error and loss callbacks stay the host's.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if the device's limits are too low.
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, BackendError> {
        Ok(Self::from_device(WgpuDevice::shared(device, queue)?, false))
    }

    /// Takes shaders from `programs` in place of the built-in ones.
    #[must_use]
    pub fn with_programs(mut self, programs: Programs) -> Self {
        self.replayer.pipelines.set_programs(programs);
        self
    }

    /// The wgpu device that the backend draws on, and its queue.
    pub fn device(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.gpu.device, &self.gpu.queue)
    }

    /// Gives `host` the texture that a frame reads as its host image: the source of glow.
    ///
    /// # Errors
    ///
    /// [`BackendError::HostImage`] if `source` is the target, lacks `TEXTURE_BINDING` usage, has
    /// several samples, or cannot be viewed as UNORM or float colours.
    pub fn set_source(
        &self,
        host: &mut HostImages,
        source: &wgpu::Texture,
    ) -> Result<(), BackendError> {
        host.set_source(&self.gpu, source)
    }

    /// Records `frame` into a host's encoder, uploads included. The host submits its encoders in
    /// the order that they were recorded.
    ///
    /// # Errors
    ///
    /// As [`Backend::submit`]. [`BackendError::OutOfSequence`] also follows once the host has
    /// dropped an encoder without submitting it.
    pub fn record(
        &mut self,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: &mut HostImages,
    ) -> Result<(), BackendError> {
        let errors = self.gpu.catch_errors();
        let recorded = self.replay(frame, encoder, Some(host));
        errors.finish(recorded)?;
        let guard = SubmitGuard { encoder_dropped: Some(self.encoder_dropped.clone()) };
        encoder.on_submitted_work_done(move || guard.disarm());
        self.cursor.finish(frame);
        Ok(())
    }

    pub(crate) fn from_device(gpu: WgpuDevice, timings: bool) -> Self {
        let timed = timings && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        Self {
            replayer: Replayer::new(timed.then(Timer::default)),
            gpu,
            cursor: Cursor::default(),
            encoder_dropped: Arc::default(),
            in_flight: VecDeque::new(),
            downloads: VecDeque::new(),
        }
    }

    /// Records `frame` into an encoder of the backend's own, and submits that.
    pub(crate) fn submit_with(
        &mut self,
        frame: &Frame,
        host: Option<&mut HostImages>,
    ) -> Result<(), BackendError> {
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            let oldest = self.in_flight.pop_front().flatten();
            // A browser paces frames itself.
            if CAN_WAIT {
                self.gpu.wait(oldest)?;
            }
        }
        let errors = self.gpu.catch_errors();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let recorded = self.replay(frame, &mut encoder, host);
        let submitted = recorded.and_then(|downloads| Ok((self.gpu.submit(encoder)?, downloads)));
        let (submission, downloads) = errors.finish(submitted)?;
        for download in downloads {
            self.downloads.push_back((submission.clone(), download));
        }
        self.in_flight.push_back(submission);
        if let Some(timer) = &mut self.replayer.timer {
            timer.submitted(frame);
        }
        self.cursor.finish(frame);
        Ok(())
    }

    /// Records `frame`, and returns its readbacks. The caller finishes the cursor's turn.
    fn replay(
        &mut self,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: Option<&mut HostImages>,
    ) -> Result<Vec<Download>, BackendError> {
        frame.host().check(host.as_deref().map_or(HostUse::default(), HostImages::sizes))?;
        frame.check_limits(self.gpu.adapter.limits)?;
        if self.cursor.begin(frame)? == Turn::First {
            self.replayer.resources.clear();
            self.encoder_dropped = Arc::default();
        } else if self.encoder_dropped.load(Ordering::Relaxed) {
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
        self.submit_with(frame, None)
    }

    fn try_read(&mut self) -> Result<Option<Vec<u8>>, BackendError> {
        let (_, download) = self.downloads.front().ok_or(BackendError::NothingToRead)?;
        let bytes = self.replayer.readbacks.try_read(&self.gpu, download);
        if !matches!(bytes, Ok(None)) {
            self.downloads.pop_front();
        }
        bytes
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        if !CAN_WAIT {
            return self.try_read()?.ok_or(BackendError::WouldBlock);
        }
        let (submission, download) =
            self.downloads.pop_front().ok_or(BackendError::NothingToRead)?;
        self.replayer.readbacks.read(&self.gpu, submission, &download)
    }

    fn discard_readbacks(&mut self) {
        self.downloads.clear();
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
        match &self.gpu.validation {
            Some(layer) => layer.take_messages(),
            None => Vec::new(),
        }
    }
}

impl std::fmt::Debug for WgpuBackend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WgpuBackend").field(&self.gpu.adapter).finish()
    }
}

/// Is kept by a host's encoder, and sets a flag if that encoder is dropped without having run.
struct SubmitGuard {
    encoder_dropped: Option<Arc<AtomicBool>>,
}

impl SubmitGuard {
    fn disarm(mut self) {
        self.encoder_dropped = None;
    }
}

impl Drop for SubmitGuard {
    fn drop(&mut self) {
        if let Some(flag) = &self.encoder_dropped {
            flag.store(true, Ordering::Relaxed);
        }
    }
}
