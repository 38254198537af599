//! Replays a benilla frame through raw Vulkan 1.3.
//!
//! [`VulkanBackend::new`] opens a device of its own, and [`VulkanBackend::on_device`] shares a
//! host's, to draw into a [`Target`]. With the `window` feature, `Window` presents to a window.
//!
//! Calls are sound for three reasons, which the comments on `unsafe` blocks lean on. Frames are
//! valid by construction, and are replayed only in sequence and within the device's own limits.
//! Every object holds its device, and the device its instance, so they may be dropped in any order.
//! And an object that commands have used is dropped only once they are done.

#![allow(unsafe_code)]

mod barriers;
mod descriptors;
mod device;
mod error;
mod host;
mod instance;
mod memory;
mod pending;
mod pipelines;
mod queue;
mod replay;
mod resources;
mod timer;
#[cfg(feature = "window")]
mod window;

use std::collections::VecDeque;
use std::sync::Arc;

pub use ash;
use ash::vk;
use benilla_frame::{Adapter, Backend, BackendError, BackendOptions, Candidate, PassTime};
use benilla_frame::{Cursor, Frame, Turn};
use benilla_shaders::Programs;
pub use host::{HostDevice, SourceImage, Target, World, WorldImage};
pub use replay::TargetImage;
#[cfg(feature = "window")]
pub use window::Window;

use device::Device;
use instance::Instance;
use pending::Clock;
use queue::Queue;
use replay::{Download, HostImages, Replayer};
use timer::Timer;

/// Replays frames on a Vulkan device. Dropping it waits for its queue to be idle.
pub struct VulkanBackend {
    device: Arc<Device>,
    queue: Queue,
    /// The frames that a host keeps in flight.
    host_frames: u64,
    cursor: Cursor,
    replayer: Replayer,
    downloads: VecDeque<(u64, Download)>,
}

impl VulkanBackend {
    /// Opens the most capable adapter.
    pub fn new() -> Result<Self, BackendError> {
        Self::with_options(&BackendOptions::default())
    }

    /// Opens the adapter that `options` ask for.
    pub fn with_options(options: &BackendOptions) -> Result<Self, BackendError> {
        Self::on(Instance::new(options.validation, &[])?.open(options, None)?, options.timings)
    }

    /// Takes shaders from `programs` in place of the built-in ones.
    #[must_use]
    pub fn with_programs(mut self, programs: Programs) -> Self {
        self.replayer.pipelines.set_programs(programs, &mut self.replayer.pending);
        self
    }

    /// Every adapter, in the order that [`BackendOptions::adapter`] counts them.
    pub fn adapters() -> Result<Vec<Candidate>, BackendError> {
        let found = Instance::new(false, &[])?.adapters(None)?;
        Ok(found.into_iter().map(|found| found.candidate).collect())
    }

    /// The bits of a pixel to which the device snaps vertices: 8 on most, and at least 4.
    pub fn subpixel_bits(&self) -> u32 {
        self.device.traits.subpixel_bits
    }

    fn on(device: Arc<Device>, timings: bool) -> Result<Self, BackendError> {
        let timer = (timings && device.traits.timestamp_bits > 0).then(Timer::default);
        Ok(Self {
            queue: Queue::new(&device)?,
            host_frames: 0,
            cursor: Cursor::default(),
            replayer: Replayer::new(timer),
            downloads: VecDeque::new(),
            device,
        })
    }

    /// Records `frame`, and returns its readbacks. The caller finishes the cursor's turn.
    fn record(
        &mut self,
        frame: &Frame,
        buffer: vk::CommandBuffer,
        clock: Clock,
        host: &mut HostImages,
    ) -> Result<Vec<Download>, BackendError> {
        frame.host().check(host.sizes())?;
        frame.check_limits(self.device.adapter.limits)?;
        if self.cursor.begin(frame)? == Turn::First {
            self.replayer.resources.clear(&mut self.replayer.pending);
        }
        self.replayer.record(device::Commands { device: &self.device, buffer }, frame, clock, host)
    }

    fn submit_with(
        &mut self,
        frame: &Frame,
        host: &mut HostImages,
        signal: Option<vk::Semaphore>,
    ) -> Result<(), BackendError> {
        let (serial, buffer) = self.queue.begin()?;
        self.retire();
        let downloads = self.record(frame, buffer, Clock::Own(serial), host)?;
        self.queue.submit(signal)?;
        self.downloads.extend(downloads.into_iter().map(|download| (serial, download)));
        if let Some(timer) = &mut self.replayer.timer {
            timer.submitted(frame);
        }
        self.cursor.finish(frame);
        Ok(())
    }

    fn retire(&mut self) {
        self.replayer.pending.retire(Clock::Own(self.queue.done()));
    }
}

impl Backend for VulkanBackend {
    fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        self.submit_with(frame, &mut HostImages::default(), None)
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        let (serial, download) = self.downloads.pop_front().ok_or(BackendError::NothingToRead)?;
        if let Err(error) = self.queue.wait(serial) {
            self.replayer.pending.discard(download);
            return Err(error);
        }
        self.retire();
        self.replayer.take(download)
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        self.queue.wait(u64::MAX)?;
        self.retire();
        Ok(())
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.wait()?;
        self.replayer.timer.as_ref().map_or(Ok(Vec::new()), |timer| timer.read(&self.device))
    }

    fn messages(&mut self) -> Vec<String> {
        self.device.instance.take_messages()
    }
}

impl Drop for VulkanBackend {
    fn drop(&mut self) {
        self.device.drain();
    }
}

impl std::fmt::Debug for VulkanBackend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("VulkanBackend").field(&self.device.adapter).finish()
    }
}
