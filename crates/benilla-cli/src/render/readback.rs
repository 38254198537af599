//! Keeps a few frames on the device, and hands each to its writer once it is drawn.

use std::{collections::VecDeque, sync::mpsc::SyncSender};

use benilla::{Backend, Error, Picture, Renderer, Scene, View};

/// Frames that are submitted before the oldest is waited for.
pub const FRAMES_AHEAD: usize = 2;

pub struct ReadbackQueue<'a, B> {
    renderer: &'a mut Renderer<B>,
    /// Where each frame goes that has been submitted, and not yet read.
    writers: VecDeque<SyncSender<Picture>>,
}

impl<'a, B: Backend> ReadbackQueue<'a, B> {
    pub fn new(renderer: &'a mut Renderer<B>) -> Self {
        Self { renderer, writers: VecDeque::new() }
    }

    /// Starts a still, whose picture will go to `writer`.
    pub fn submit(
        &mut self,
        scene: &Scene,
        view: &View,
        writer: &SyncSender<Picture>,
    ) -> Result<(), Error> {
        self.renderer.cut();
        self.renderer.submit(scene, view)?;
        self.writers.push_back(writer.clone());
        self.read_until(FRAMES_AHEAD)
    }

    /// Hands over every frame that is left.
    pub fn finish(mut self) -> Result<(), Error> {
        self.read_until(0)
    }

    fn read_until(&mut self, left: usize) -> Result<(), Error> {
        while self.writers.len() > left
            && let Some(writer) = self.writers.pop_front()
        {
            // A writer that has gone reports its own failure.
            _ = writer.send(self.renderer.read()?);
        }
        Ok(())
    }
}
