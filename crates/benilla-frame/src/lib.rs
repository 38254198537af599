//! The command list that every benilla backend replays, and the [`Backend`] trait.
//!
//! Most programs depend on the `benilla` crate, which has all of this as `benilla::low_level`.
//!
//! A [`Frame`] speaks of buffers, images and programs, never of terrain or water. Frames come in
//! a sequence: each relies on the resources that the earlier ones made, and [`Cursor`] keeps a
//! backend from replaying one out of turn.
//!
//! The conventions are WebGPU's. Clip space has y up and z from 0 to 1, pixel (0, 0) is top left,
//! front faces are counter-clockwise, and `vertex_index` and `instance_index` include a draw's
//! base vertex and first instance. There are no vertex attributes: programs read storage buffers.

mod adapter;
mod backend;
mod blocks;
pub mod codes;
mod error;
mod frame;
pub mod layout;
mod pipeline;
mod program;
mod recorder;
pub mod replay;
mod resource;
mod samples;
mod size;
mod unique;

pub use adapter::{Adapter, AdapterKind, BackendOptions, Candidate, Limits};
pub use backend::{Backend, PassTime};
pub use benilla_math::blend::{Blend, Equation, Factor};
pub use blocks::BlockFormat;
pub use error::BackendError;
pub use frame::{
    Attachment, Clear, Cursor, Dispatch, Draw, Frame, HostUse, Pass, Readback, RenderPass, Turn,
};
pub use pipeline::{Cull, Depth, Pipeline};
pub use program::{Encoding, Layers, Program};
pub use recorder::Recorder;
pub use resource::{
    ARRAY_LAYERS, Binding, BufferId, Change, Format, GroupId, ImageDesc, ImageId, Layout, Region,
    Sampler, Slot, Usage, Wrap,
};
pub use samples::Samples;
pub use size::Size;
pub use unique::unique;
