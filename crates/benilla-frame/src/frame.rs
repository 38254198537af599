//! What a backend replays: resource changes, then passes.

use std::ops::Range;

use crate::error::BackendError;
use crate::pipeline::Pipeline;
use crate::program::Program;
use crate::resource::{BufferId, Change, GroupId, ImageId};
use crate::samples::Samples;
use crate::size::Size;

/// One frame's work, decided once and replayed by any backend.
///
/// A backend applies all [`changes`](Self::changes) in order, then runs the
/// [`passes`](Self::passes) in order. Each step sees everything that came before it, in this
/// frame and in earlier ones. Frames are valid by construction, so a backend checks only what
/// the planner cannot know: their sequence, the host's images, and the
/// [limits](Self::check_limits) of its own device.
#[derive(Debug)]
pub struct Frame {
    pub(crate) sequence: FrameNumber,
    pub(crate) changes: Vec<Change>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) passes: Vec<Pass>,
    pub(crate) draws: Vec<Draw>,
    pub(crate) host: HostUse,
}

impl Frame {
    /// Resources to make, fill and destroy.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The data of every write. Each write's range starts at a multiple of 16, so the whole
    /// slice can be staged with one copy.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The passes, in order.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The draws of one of this frame's passes.
    pub fn draws(&self, pass: &RenderPass) -> &[Draw] {
        &self.draws[pass.draws.clone()]
    }

    /// What the frame needs from a host. [`Backend::submit`](crate::backend::Backend::submit) refuses a
    /// frame that needs anything.
    pub fn host(&self) -> HostUse {
        self.host
    }
}

/// The host's images that a frame uses, with the size that it takes each to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HostUse {
    /// Some pass draws into [`Attachment::Host`].
    pub target: Option<Size>,
    /// Some pass reads [`Binding::HostImage`](crate::Binding::HostImage).
    pub image: Option<Size>,
}

/// One step of a frame.
#[derive(Clone, Debug)]
pub enum Pass {
    /// A pass of draws.
    Render(RenderPass),
    /// One compute dispatch.
    Compute(Dispatch),
    /// The place where an embedding host may draw into the world's images. A backend with no
    /// host does nothing.
    Host {
        /// An [`Rgba8`](crate::Format::Rgba8) target of gamma values.
        color: ImageId,
        /// Its [`Depth32`](crate::Format::Depth32) buffer, with as many samples.
        depth: ImageId,
    },
    /// Queues a copy for [`Backend::read`](crate::backend::Backend::read).
    Read(Readback),
}

/// Draws into one colour image. The viewport is the whole image, and results are stored.
#[derive(Clone, Debug)]
pub struct RenderPass {
    /// The pass's name in timings and debuggers.
    pub label: &'static str,
    /// Where colours go.
    pub color: Attachment,
    /// A [`Depth32`](crate::Format::Depth32) image of the same size. Without one,
    /// [`Depth`](crate::Depth) is ignored.
    pub depth: Option<ImageId>,
    /// The size of the attachments.
    pub size: Size,
    /// The samples in each pixel of both attachments.
    pub samples: Samples,
    /// An image of one sample that takes the mean of each pixel's samples when the pass ends. What
    /// `color` holds is then undefined.
    pub resolve: Option<ImageId>,
    /// With `None`, both attachments keep what they hold.
    pub clear: Option<Clear>,
    pub(crate) draws: Range<usize>,
}

/// How a render pass begins. Either way, depth is cleared to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clear {
    /// Colour is cleared to these bytes.
    To([u8; 4]),
    /// Colour is undefined: the pass replaces every pixel before it blends with it. Where a card
    /// has no fast clear, that saves writing the whole target twice.
    Depth,
}

/// A colour attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// One of the frame's own images.
    Image(ImageId),
    /// The target that the host hands the backend with this frame, in the host's format.
    Host,
}

/// One instanced triangle list.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// Program and fixed state.
    pub pipeline: Pipeline,
    /// One group for each of [`Program::layouts`]; any further entry is ignored.
    pub groups: [GroupId; 2],
    /// The viewport's least and greatest depth. They may be equal.
    pub depth_range: [f32; 2],
    /// A buffer of `u32` indices and the base vertex added to each. With one, `elements` are
    /// positions in that buffer; without, they are vertex indices.
    pub indexed: Option<(BufferId, u32)>,
    /// The indices or vertices to draw, three for each triangle.
    pub elements: Range<u32>,
    /// The instance indices to draw.
    pub instances: Range<u32>,
}

/// A compute program over a grid of workgroups.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// The dispatch's name in timings and debuggers.
    pub label: &'static str,
    /// A program with one layout.
    pub program: Program,
    /// The bindings, as group 0.
    pub group: GroupId,
    /// Workgroups along x and y.
    pub workgroups: [u32; 2],
}

/// What to copy back.
#[derive(Clone, Copy, Debug)]
pub enum Readback {
    /// Level 0 of an image, top row first, with no padding.
    Image(ImageId),
    /// A whole buffer.
    Buffer(BufferId),
}

/// Which recorder made a frame, and how many frames it had made before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameNumber {
    pub(crate) recorder: u64,
    pub(crate) number: u64,
}

/// A backend's place in a sequence of frames.
#[derive(Debug, Default)]
pub struct Cursor {
    expected: Option<FrameNumber>,
}

/// How a frame relates to what a backend holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Turn {
    /// The frame begins a sequence: drop every buffer, image and group first. Pending readbacks stay.
    First,
    /// The frame follows the last one replayed.
    Next,
}

impl Cursor {
    /// Call before replaying `frame`. Until [`Cursor::finish`] is called, only a first frame is
    /// accepted again, so nothing builds on a replay that failed halfway.
    ///
    /// # Errors
    ///
    /// [`BackendError::OutOfSequence`] if `frame` neither begins a sequence nor follows the last.
    pub fn begin(&mut self, frame: &Frame) -> Result<Turn, BackendError> {
        match self.expected.take() {
            _ if frame.sequence.number == 0 => Ok(Turn::First),
            Some(expected) if expected == frame.sequence => Ok(Turn::Next),
            _ => Err(BackendError::OutOfSequence),
        }
    }

    /// Call once `frame` has been replayed whole.
    pub fn finish(&mut self, frame: &Frame) {
        self.expected = Some(FrameNumber { number: frame.sequence.number + 1, ..frame.sequence });
    }
}
