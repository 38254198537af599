//! A planner and a backend, joined.

use std::collections::VecDeque;

use benilla_frame::{Backend, BackendError, Encoding, Format, Frame, Size};
use benilla_scene::low_level::{Scene, Simulation};
use benilla_scene::{Error, Glow, View, check};

use crate::picture::Picture;
use crate::planner::{Finish, Planner};
use crate::stats::Stats;

/// Draws scenes on a backend.
///
/// It uploads each part of a scene when it first comes into view, and after that only what
/// changes. It keeps the terrain of one scene at a time, so give each scene its own renderer if
/// you alternate between them.
#[derive(Debug)]
pub struct Renderer<B> {
    backend: B,
    planner: Planner,
    /// Kept apart from the planner, which a failed frame replaces.
    simulation: Simulation,
    /// The sizes of the pictures queued by [`Renderer::submit`].
    queued: VecDeque<Size>,
}

impl<B: Backend> Renderer<B> {
    /// A renderer on `backend`. Readbacks that an earlier owner left queued are discarded.
    pub fn new(mut backend: B) -> Self {
        backend.discard_readbacks();
        Self {
            planner: Planner::new(backend.adapter().limits),
            backend,
            simulation: Simulation::default(),
            queued: VecDeque::new(),
        }
    }

    /// Draws a frame and waits for its picture. Pictures still queued are discarded.
    pub fn render(&mut self, scene: &Scene, view: &View) -> Result<Picture, Error> {
        self.submit(scene, view)?;
        self.read_last()
    }

    /// Starts a frame and queues its picture for [`read`](Self::read), so that drawing and reading
    /// back can overlap.
    pub fn submit(&mut self, scene: &Scene, view: &View) -> Result<(), Error> {
        self.draw_to(scene, view, Finish::Read, B::submit)?;
        self.queued.push_back(view.size);
        Ok(())
    }

    /// Waits for the oldest queued picture.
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
    pub fn draw(&mut self, scene: &Scene, view: &View) -> Result<(), Error> {
        self.draw_to(scene, view, Finish::Keep, B::submit)
    }

    /// Plans a frame that ends in a host's target, and has `replay` give both to the backend.
    pub fn draw_with<T>(
        &mut self,
        scene: &Scene,
        view: &View,
        target: Encoding,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.draw_to(scene, view, Finish::Host(target), replay)
    }

    /// The glow or death pass alone, over a picture of gamma bytes. Alpha passes through.
    pub fn glow(&mut self, picture: &Picture, glow: Glow) -> Result<Picture, Error> {
        self.glow_texels(picture.size(), Format::Rgba8, picture.rgba(), glow)
    }

    /// The same over RGBA gamma values, which are clamped to 1 before they are blurred.
    pub fn glow_floats(&mut self, size: Size, rgba: &[f32], glow: Glow) -> Result<Picture, Error> {
        check::texels("picture", size, rgba.len(), 4)?;
        self.glow_texels(size, Format::Rgba32Float, bytemuck::cast_slice(rgba), glow)
    }

    /// Plans that pass from a host's image to its target, both of `size`, and has `replay` give
    /// them to the backend.
    pub fn glow_with<T>(
        &mut self,
        size: Size,
        glow: Glow,
        target: Encoding,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.planner.check_size(size)?;
        Self::run(
            &mut self.planner,
            &mut self.backend,
            |planner| Ok(planner.plan_host_glow(size, glow, target)),
            replay,
        )
    }

    /// What the last frame drew and uploaded.
    pub fn stats(&self) -> Stats {
        self.planner.stats()
    }

    /// Its backend.
    pub fn backend(&self) -> &B {
        &self.backend
    }

    /// Its backend.
    pub fn backend_mut(&mut self) -> &mut B {
        &mut self.backend
    }

    /// Gives the backend back.
    pub fn into_backend(self) -> B {
        self.backend
    }

    fn draw_to<T>(
        &mut self,
        scene: &Scene,
        view: &View,
        finish: Finish,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        self.planner.check_size(view.size)?;
        let snapshot = self.simulation.advance(scene, view)?;
        Self::run(
            &mut self.planner,
            &mut self.backend,
            |planner| planner.plan(&snapshot, finish),
            replay,
        )
    }

    fn glow_texels(
        &mut self,
        size: Size,
        format: Format,
        texels: &[u8],
        glow: Glow,
    ) -> Result<Picture, Error> {
        self.planner.check_size(size)?;
        Self::run(
            &mut self.planner,
            &mut self.backend,
            |planner| Ok(planner.plan_glow(size, format, texels, glow)),
            B::submit,
        )?;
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

    /// After a failure the backend may hold part of a frame, so the next one starts afresh.
    fn run<T>(
        planner: &mut Planner,
        backend: &mut B,
        plan: impl FnOnce(&mut Planner) -> Result<&Frame, Error>,
        replay: impl FnOnce(&mut B, &Frame) -> Result<T, BackendError>,
    ) -> Result<T, Error> {
        let done = plan(planner).and_then(|frame| Ok(replay(backend, frame)?));
        if done.is_err() {
            *planner = Planner::new(backend.adapter().limits);
        }
        done
    }
}
