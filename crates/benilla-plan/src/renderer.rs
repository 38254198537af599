//! The renderer, which joins a planner to a backend.

use std::collections::VecDeque;

use benilla_frame::{Backend, BackendError, Encoding, Format, Frame, Size};
use benilla_scene::low_level::Simulation;
use benilla_scene::{Error, Glow, Scene, View, check};

use crate::budget::MemoryBudget;
use crate::picture::Picture;
use crate::planner::{Destination, Planner};
use crate::stats::Stats;
use crate::uploader::RESIDENT_BYTES;

/// Draws scenes on a backend.
///
/// It uploads each part of a scene when it comes into view, and after that only what changes. What
/// has left the view stays on the device as long as the [`MemoryBudget`] allows. It keeps the
/// terrain of one scene at a time, so give each scene its own renderer if you alternate between
/// them.
///
/// A call that fails leaves the renderer usable. The next frame may upload the scene again.
///
/// ```
/// use benilla_plan::Renderer;
/// use benilla_scene::{Scene, Size, View};
///
/// let mut renderer = Renderer::new(benilla_cpu::CpuBackend::new());
/// let view = View { size: Size::new(32, 18), ..View::default() };
/// let picture = renderer.render(&Scene::new(), &view)?;
/// assert_eq!(picture.size(), view.size);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Debug)]
pub struct Renderer<B> {
    backend: B,
    planner: Planner,
    /// Kept apart from the planner, which a failed frame replaces.
    simulation: Simulation,
    budget: MemoryBudget,
    /// The sizes of the pictures queued by [`Renderer::submit`].
    queued: VecDeque<Size>,
}

/// Who submits a frame's commands to the device.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Submitter {
    /// The backend does, so it can submit frames of uploads first.
    Backend,
    /// A host does, later. Nothing may be submitted ahead of the commands that it holds.
    Host,
}

impl<B: Backend> Renderer<B> {
    /// A renderer on `backend`. Readbacks that an earlier owner left queued are discarded.
    pub fn new(mut backend: B) -> Self {
        backend.discard_readbacks();
        Self {
            planner: Planner::new(backend.adapter().limits),
            backend,
            simulation: Simulation::default(),
            budget: MemoryBudget::default(),
            queued: VecDeque::new(),
        }
    }

    /// Draws a frame and waits for its picture. Pictures still queued are discarded.
    ///
    /// # Errors
    ///
    /// As for [`draw`](Self::draw) and [`read`](Self::read).
    pub fn render(&mut self, scene: &Scene, view: &View) -> Result<Picture, Error> {
        self.submit(scene, view)?;
        self.read_last()
    }

    /// Starts a frame and queues its picture for [`read`](Self::read), so that drawing and reading
    /// back can overlap.
    ///
    /// # Errors
    ///
    /// As for [`draw`](Self::draw).
    pub fn submit(&mut self, scene: &Scene, view: &View) -> Result<(), Error> {
        self.plan(scene, view, Destination::Readback, Submitter::Backend)?;
        self.replay(B::submit)?;
        self.queued.push_back(view.size);
        Ok(())
    }

    /// Waits for the oldest queued picture.
    ///
    /// # Errors
    ///
    /// [`Error::Backend`] if no picture is queued, or the device has failed. A browser cannot wait,
    /// so there it may be [`BackendError::WouldBlock`]: use [`try_read`](Self::try_read).
    pub fn read(&mut self) -> Result<Picture, Error> {
        self.check_queued()?;
        let bytes = self.backend.read();
        self.take_picture(bytes)
    }

    /// Takes the oldest queued picture if the device has finished it, and otherwise returns `None`
    /// at once. This is how a browser reads pictures, since it cannot wait.
    ///
    /// # Errors
    ///
    /// [`BackendError::NothingToRead`] if no picture is queued, and any failure of the device.
    pub fn try_read(&mut self) -> Result<Option<Picture>, Error> {
        self.check_queued()?;
        let Some(bytes) = self.backend.try_read().transpose() else { return Ok(None) };
        self.take_picture(bytes).map(Some)
    }

    /// Draws a frame and leaves it on the device: to warm a renderer up, or to time it.
    ///
    /// # Errors
    ///
    /// - [`Error::Invalid`] if the view or the scene's daylight is malformed.
    /// - [`Error::Limit`] if the frame passes one of the [stated limits](benilla_scene::limits), a
    ///   limit of the device, or [`MemoryBudget::limit_bytes`].
    /// - [`Error::Backend`] if the device fails.
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<(), Error> {
        self.plan(scene, view, Destination::Device, Submitter::Backend)?;
        self.replay(B::submit)
    }

    /// Plans a frame that ends in a host's target, and has `replay` record it into the host's
    /// commands.
    ///
    /// Only the host can submit those, so all of the frame's uploads are staged together.
    ///
    /// # Errors
    ///
    /// As for [`draw`](Self::draw), and any error of `replay`.
    pub fn draw_with<T>(
        &mut self,
        scene: &Scene,
        view: &View,
        target: Encoding,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.plan(scene, view, Destination::Host(target), Submitter::Host)?;
        self.replay(replay)
    }

    /// Plans a frame that ends in a target such as a window's, and has `submit` submit it.
    ///
    /// Unlike [`draw_with`](Self::draw_with), it submits large uploads to the backend first, in
    /// pieces of [`STAGING_BYTES`](crate::STAGING_BYTES).
    ///
    /// # Errors
    ///
    /// As for [`draw`](Self::draw), and any error of `submit`.
    pub fn submit_with<T>(
        &mut self,
        scene: &Scene,
        view: &View,
        target: Encoding,
        submit: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.plan(scene, view, Destination::Host(target), Submitter::Backend)?;
        self.replay(submit)
    }

    /// Applies the glow or death pass alone to a picture of gamma bytes. Alpha passes through.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if the picture is too large for the device, and [`Error::Backend`] if the
    /// device fails.
    pub fn glow(&mut self, picture: &Picture, glow: Glow) -> Result<Picture, Error> {
        self.glow_texels(picture.size(), Format::Rgba8, picture.rgba(), glow)
    }

    /// Applies the glow or death pass alone to RGBA gamma values, which are clamped to 1 before
    /// they are blurred.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the values do not fill `size`, and as for [`glow`](Self::glow).
    pub fn glow_floats(&mut self, size: Size, rgba: &[f32], glow: Glow) -> Result<Picture, Error> {
        check::texels("picture", size, rgba.len(), 4)?;
        self.glow_texels(size, Format::Rgba32Float, bytemuck::cast_slice(rgba), glow)
    }

    /// Plans the glow or death pass from a host's image to its target, both of `size`, and has
    /// `replay` record it into the host's commands.
    ///
    /// # Errors
    ///
    /// As for [`glow`](Self::glow), and any error of `replay`.
    pub fn glow_with<T>(
        &mut self,
        size: Size,
        glow: Glow,
        target: Encoding,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.planner.check_size(size)?;
        self.planner.plan_host_glow(size, glow, target);
        self.replay(replay)
    }

    /// Makes the next frame a still, which is the same as a new renderer's first frame.
    ///
    /// A frame whose time is later than the last one's carries on from it: fog and glare ease, and
    /// particles move on. Call this between pictures that have nothing to do with each other, or
    /// when the eye has jumped. Nothing is uploaded again.
    pub fn cut(&mut self) {
        self.simulation.cut();
    }

    /// What the last frame drew and uploaded.
    pub fn stats(&self) -> Stats {
        self.planner.stats()
    }

    /// How much of the device's memory the renderer may use.
    pub fn memory_budget(&self) -> MemoryBudget {
        self.budget
    }

    /// Sets how much of the device's memory the renderer may use, from the next frame on.
    pub fn set_memory_budget(&mut self, budget: MemoryBudget) {
        self.budget = budget;
        self.planner.evict_soon();
    }

    /// The backend that the renderer draws on.
    pub fn backend(&self) -> &B {
        &self.backend
    }

    /// The backend, to wait for it or to take its timings and messages.
    pub fn backend_mut(&mut self) -> &mut B {
        &mut self.backend
    }

    /// Ends the renderer, and gives the backend back.
    pub fn into_backend(self) -> B {
        self.backend
    }

    fn plan(
        &mut self,
        scene: &Scene,
        view: &View,
        destination: Destination,
        submitter: Submitter,
    ) -> Result<(), Error> {
        self.planner.check_view(view)?;
        let snapshot = self.simulation.advance(scene, view)?;
        loop {
            let held_earlier_frames = self.planner.stats().resident_bytes > 0;
            let backend: Option<&mut dyn Backend> = match submitter {
                Submitter::Backend => Some(&mut self.backend),
                Submitter::Host => None,
            };
            let Err(error) = self.planner.plan(&snapshot, destination, self.budget, backend) else {
                return Ok(());
            };
            self.planner.restart();
            // What earlier frames left may have been in the way. The restart has dropped it.
            let is_out_of_room = matches!(error, Error::Limit { what: RESIDENT_BYTES, .. });
            if !(is_out_of_room && held_earlier_frames) {
                return Err(error);
            }
        }
    }

    /// Hands the planned frame to the backend, through `replay`.
    fn replay<T>(
        &mut self,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        let replayed = replay(&mut self.backend, self.planner.finish());
        if replayed.is_err() {
            self.planner.restart();
        }
        Ok(replayed?)
    }

    fn glow_texels(
        &mut self,
        size: Size,
        format: Format,
        texels: &[u8],
        glow: Glow,
    ) -> Result<Picture, Error> {
        self.planner.check_size(size)?;
        self.planner.plan_glow(size, format, texels, glow);
        self.replay(B::submit)?;
        self.queued.push_back(size);
        self.read_last()
    }

    fn check_queued(&self) -> Result<(), BackendError> {
        if self.queued.is_empty() { Err(BackendError::NothingToRead) } else { Ok(()) }
    }

    /// Pairs the backend's answer with the oldest queued size. A readback that would block is
    /// still queued in the backend, so its size stays too.
    fn take_picture(&mut self, bytes: Result<Vec<u8>, BackendError>) -> Result<Picture, Error> {
        if let Err(BackendError::WouldBlock) = bytes {
            return Err(BackendError::WouldBlock.into());
        }
        let size = self.queued.pop_front().ok_or(BackendError::NothingToRead)?;
        Picture::new(size, bytes?)
    }

    fn read_last(&mut self) -> Result<Picture, Error> {
        while self.queued.len() > 1 {
            self.read()?;
        }
        self.read()
    }
}
