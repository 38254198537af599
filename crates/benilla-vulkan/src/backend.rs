//! The Vulkan implementation of [`Backend`].

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;
use benilla_frame::{
    Adapter, Backend, BackendError, BackendOptions, Candidate, Cursor, Frame, HostUse, PassTime,
    Turn,
};
use benilla_shaders::Programs;

use crate::adapter::{FoundAdapter, describe, list_adapters};
use crate::device::{Commands, VulkanDevice};
use crate::host::HostImages;
use crate::instance::VulkanInstance;
use crate::pending::RecordedIn;
use crate::queue::Queue;
use crate::replay::{Download, Replayer};
use crate::timer::Timer;

/// A host's Vulkan objects, none of which the backend ever destroys.
#[derive(Clone, Copy)]
pub struct HostDevice<'a> {
    /// The instance, made for Vulkan 1.3 or later.
    pub instance: &'a ash::Instance,
    /// The adapter that the device was opened on.
    pub physical_device: vk::PhysicalDevice,
    /// The device, opened with the `dynamicRendering` feature.
    pub device: &'a ash::Device,
    /// Whether the device was opened with `samplerAnisotropy` too. Without, filtering is trilinear.
    pub anisotropy: bool,
    /// The queue's family, which does graphics and compute.
    pub queue_family: u32,
    /// The queue that all of the backend's commands are submitted to.
    pub queue: vk::Queue,
    /// The host's promise that frame `n - frames_in_flight` is done when it records frame `n`.
    pub frames_in_flight: u32,
}

/// Replays frames on a Vulkan device. Dropping it waits for its queue to be idle.
///
/// ```no_run
/// use benilla_frame::Backend;
///
/// let backend = benilla_vulkan::VulkanBackend::new()?;
/// println!("drawing on {}", backend.adapter().name);
/// # Ok::<(), benilla_frame::BackendError>(())
/// ```
pub struct VulkanBackend {
    pub(crate) device: Arc<VulkanDevice>,
    queue: Queue,
    /// The frames that a host keeps in flight.
    host_frames: u64,
    cursor: Cursor,
    replayer: Replayer,
    downloads: VecDeque<(u64, Download)>,
}

impl VulkanBackend {
    /// Opens the most capable adapter.
    ///
    /// # Errors
    ///
    /// As [`with_options`](Self::with_options).
    pub fn new() -> Result<Self, BackendError> {
        Self::with_options(&BackendOptions::default())
    }

    /// Opens the adapter that `options` ask for.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if there is no driver or no usable adapter matches, and any
    /// failure of the driver.
    pub fn with_options(options: &BackendOptions) -> Result<Self, BackendError> {
        let instance = VulkanInstance::new(options.validation, &[])?;
        Self::from_device(VulkanDevice::open(&instance, options, None)?, options.timings)
    }

    /// Works on a host's device. Compressed textures are decoded as they are uploaded, unless you
    /// use [`on_device_with_features`](Self::on_device_with_features).
    ///
    /// # Errors
    ///
    /// As [`on_device_with_features`](Self::on_device_with_features).
    ///
    /// # Safety
    ///
    /// - The objects are as [`HostDevice`] describes them, and outlive the backend.
    /// - No other thread uses the queue during a [`Backend`] method, or
    ///   while the backend is dropped. [`record`](Self::record) never touches it.
    pub unsafe fn on_device(host: HostDevice) -> Result<Self, BackendError> {
        // SAFETY: the caller's promise, and no feature is claimed.
        unsafe { Self::on_device_with_features(host, &vk::PhysicalDeviceFeatures::default()) }
    }

    /// Works on a host's device that was opened with the `enabled` features. With
    /// `textureCompressionBC`, compressed textures stay so on the device.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if the device lacks something that the backend needs, and any
    /// failure of the driver.
    ///
    /// # Safety
    ///
    /// As for [`on_device`](Self::on_device), and the device was opened with those features.
    pub unsafe fn on_device_with_features(
        host: HostDevice,
        enabled: &vk::PhysicalDeviceFeatures,
    ) -> Result<Self, BackendError> {
        let instance = Arc::new(VulkanInstance::wrap(host.instance.clone(), None));
        let suits = |_, family| family == host.queue_family;
        let FoundAdapter { mut candidate, mut properties } =
            describe(&instance, host.physical_device, Some(&suits));
        BackendOptions::default().choose(std::slice::from_ref(&candidate))?;
        candidate.adapter.limits.block_compression &= enabled.texture_compression_bc == vk::TRUE;
        if !host.anisotropy {
            properties.anisotropy = 1.0;
        }
        let device = VulkanDevice::new(
            instance,
            host.device.clone(),
            host.queue,
            candidate.adapter,
            properties,
        )?;
        let mut backend = Self::from_device(device, false)?;
        backend.host_frames = host.frames_in_flight.max(1).into();
        Ok(backend)
    }

    /// Records `frame` into a host's command buffer. `host_frame` is the number of the host's
    /// frame, which never goes down.
    ///
    /// # Errors
    ///
    /// As [`Backend::submit`].
    ///
    /// # Safety
    ///
    /// - The backend came from [`on_device`](Self::on_device), and `commands` and `host`'s images
    ///   are objects of that device, as their types describe them.
    /// - `commands` is a primary command buffer that is recording, outside any render pass.
    /// - The images and their views live until the commands are done.
    /// - If the call succeeds, the command buffer is submitted once, to the backend's queue, after
    ///   those recorded before it. That happens before the backend is dropped or used in any other
    ///   way than through this method.
    pub unsafe fn record(
        &mut self,
        frame: &Frame,
        commands: vk::CommandBuffer,
        host_frame: u64,
        host: &mut HostImages,
    ) -> Result<(), BackendError> {
        if let Some(done) = host_frame.checked_sub(self.host_frames) {
            self.replayer.pending.retire(RecordedIn::Host(done));
        }
        self.replay(frame, commands, RecordedIn::Host(host_frame), Some(host))?;
        self.cursor.finish(frame);
        Ok(())
    }

    /// Takes shaders from `programs` in place of the built-in ones.
    #[must_use]
    pub fn with_programs(mut self, programs: Programs) -> Self {
        self.replayer.pipelines.set_programs(programs, &mut self.replayer.pending);
        self
    }

    /// Every adapter, in the order that [`BackendOptions::adapter`] counts them.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`] if there is no driver.
    pub fn adapters() -> Result<Vec<Candidate>, BackendError> {
        let instance = VulkanInstance::new(false, &[])?;
        let found = list_adapters(&instance, None)?;
        Ok(found.into_iter().map(|found| found.candidate).collect())
    }

    /// The bits of a pixel to which the device snaps vertices: 8 on most, and at least 4.
    pub fn subpixel_bits(&self) -> u32 {
        self.device.properties.subpixel_bits
    }

    pub(crate) fn from_device(
        device: Arc<VulkanDevice>,
        timings: bool,
    ) -> Result<Self, BackendError> {
        let timer = (timings && device.properties.timestamp_bits > 0).then(Timer::default);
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
    fn replay(
        &mut self,
        frame: &Frame,
        buffer: vk::CommandBuffer,
        recorded_in: RecordedIn,
        host: Option<&mut HostImages>,
    ) -> Result<Vec<Download>, BackendError> {
        frame.host().check(host.as_deref().map_or(HostUse::default(), HostImages::sizes))?;
        frame.check_limits(self.device.adapter.limits)?;
        if self.cursor.begin(frame)? == Turn::First {
            self.replayer.resources.clear(&mut self.replayer.pending);
        }
        self.replayer.record(Commands { device: &self.device, buffer }, frame, recorded_in, host)
    }

    /// Records `frame` into a command buffer of the backend's own, and submits that.
    pub(crate) fn submit_with(
        &mut self,
        frame: &Frame,
        host: Option<&mut HostImages>,
        signal: Option<vk::Semaphore>,
    ) -> Result<(), BackendError> {
        let (serial, buffer) = self.queue.begin()?;
        self.retire();
        let downloads = self.replay(frame, buffer, RecordedIn::Own(serial), host)?;
        self.queue.submit(signal)?;
        self.downloads.extend(downloads.into_iter().map(|download| (serial, download)));
        if let Some(timer) = &mut self.replayer.timer {
            timer.submitted(frame);
        }
        self.cursor.finish(frame);
        Ok(())
    }

    fn retire(&mut self) {
        self.replayer.pending.retire(RecordedIn::Own(self.queue.done()));
    }
}

impl Backend for VulkanBackend {
    fn adapter(&self) -> &Adapter {
        &self.device.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        self.submit_with(frame, None, None)
    }

    fn try_read(&mut self) -> Result<Option<Vec<u8>>, BackendError> {
        let &(serial, _) = self.downloads.front().ok_or(BackendError::NothingToRead)?;
        if self.queue.is_running(serial) {
            return Ok(None);
        }
        self.read().map(Some)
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
        self.device.wait_idle();
    }
}

impl std::fmt::Debug for VulkanBackend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("VulkanBackend").field(&self.device.adapter).finish()
    }
}
