//! The passes that finish a frame: glow or death, and the hand-over to a host's target.

use crate::frame::{ImageId, Recorder, Size};
use crate::{Encoding, Glow};

/// The picture to finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// One of the planner's images, of bytes or floats. An id can come back as another image, so
    /// the planner calls [`GlowPasses::forget`] whenever it destroys this or the destination.
    Image(ImageId),
    /// The host's image, of bytes or floats.
    Host,
}

/// Where the finished picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// An `Rgba8` storage image of the same size.
    Image(ImageId),
    /// The host's target.
    Host(Encoding),
}

/// The buffers and groups of the finishing passes.
#[derive(Debug, Default)]
pub(crate) struct GlowPasses {}

impl GlowPasses {
    /// Drops the groups that name the planner's images.
    pub fn forget(&mut self, _recorder: &mut Recorder) {}

    /// Records the passes, allocating nothing while the arguments stay the same. With no `glow`
    /// the destination is the host's, and the picture is only handed over.
    pub fn record(
        &mut self,
        _recorder: &mut Recorder,
        _source: Source,
        _destination: Destination,
        _size: Size,
        _glow: Option<Glow>,
    ) {
    }
}
