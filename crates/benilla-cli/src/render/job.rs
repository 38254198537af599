//! One PNG to make: its scene, its view and its frames.

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, SyncSender},
};

use anyhow::{Context, Result};
use benilla::{Backend, Error, Picture, Size, View};
use benilla_viewer::LoadedScene;

use super::{frames::FrameLoop, readback::ReadbackQueue, timing::LoopTiming};
use crate::picture;

/// The frames that may wait for a writer.
pub const FRAMES_WAITING: usize = 2;

pub struct PictureJob {
    pub loaded: LoadedScene,
    pub view: View,
    /// Whether the PNG gets straight alpha.
    pub is_transparent: bool,
    /// The loop of an animated PNG.
    pub frame_loop: Option<FrameLoop>,
}

/// Turns the frames of a job into its PNG, on another thread than the one that draws them.
pub struct PictureWriter {
    frames: Receiver<Picture>,
    size: Size,
    is_transparent: bool,
    timing: Option<LoopTiming>,
}

impl PictureJob {
    /// The writer of this job, and the channel to it that [`Self::submit`] takes.
    pub fn writer(&self) -> (SyncSender<Picture>, PictureWriter) {
        let (sender, frames) = mpsc::sync_channel(FRAMES_WAITING);
        let timing = self.frame_loop.as_ref().map(|frame_loop| frame_loop.timing);
        let size = self.view.size;
        (sender, PictureWriter { frames, size, is_transparent: self.is_transparent, timing })
    }

    /// Submits every frame that the writer needs.
    pub fn submit(
        &mut self,
        queue: &mut ReadbackQueue<impl Backend>,
        writer: SyncSender<Picture>,
    ) -> Result<(), Error> {
        let scene = &mut self.loaded.scene;
        let Some(frame_loop) = &self.frame_loop else {
            return queue.submit(scene, &self.view, &writer);
        };
        for index in 0..frame_loop.timing.frames {
            for time in frame_loop.timing.times(index) {
                let view = frame_loop.pose(scene, &self.view, index, time)?;
                queue.submit(scene, &view, &writer)?;
            }
        }
        Ok(())
    }
}

impl PictureWriter {
    /// Writes the PNG as [`picture::save`] does.
    pub fn save(self, path: Option<&Path>) -> Result<PathBuf> {
        match self.timing {
            Some(timing) => picture::save_with(path, |to| self.encode_loop(timing, to)),
            None => picture::save(path, &self.with_alpha(self.next_frame()?)),
        }
    }

    fn encode_loop(&self, timing: LoopTiming, to: &mut dyn Write) -> Result<()> {
        const FOR_EVER: u32 = 0;
        let mut encoder = picture::encoder(to, self.size);
        encoder.set_animated(timing.frames, FOR_EVER)?;
        let (numerator, denominator) = timing.frame_delay();
        encoder.set_frame_delay(numerator, denominator)?;
        let mut png = encoder.write_header()?;
        for index in 0..timing.frames {
            let mut frame = self.next_frame()?;
            if let Some(weight) = timing.weight_of_next_loop(index) {
                frame = mix(frame, &self.next_frame()?, weight)?;
            }
            png.write_image_data(self.with_alpha(frame).rgba())?;
        }
        Ok(png.finish()?)
    }

    fn with_alpha(&self, frame: Picture) -> Picture {
        if self.is_transparent { frame.with_straight_alpha() } else { frame }
    }

    fn next_frame(&self) -> Result<Picture> {
        self.frames.recv().context("a frame was not drawn")
    }
}

/// `own`, moved towards `other` by a `weight` from 0 to 1.
fn mix(own: Picture, other: &Picture, weight: f32) -> Result<Picture> {
    let mut rgba = own.into_rgba();
    for (byte, &other) in rgba.iter_mut().zip(other.rgba()) {
        let own = f32::from(*byte);
        *byte = (own + (f32::from(other) - own) * weight + 0.5) as u8;
    }
    Ok(Picture::new(other.size(), rgba)?)
}
