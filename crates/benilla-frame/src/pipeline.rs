//! Pipeline state, as data.

use benilla_math::blend::Blend;

use crate::program::Program;

/// A program with its fixed state. Backends build each on first use, and keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pipeline {
    /// The shaders that run.
    pub program: Program,
    /// How a fragment reaches the target.
    pub blend: Blend,
    /// Depth test and write.
    pub depth: Depth,
    /// Which faces are dropped.
    pub cull: Cull,
}

/// Use of the reverse-Z depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth {
    /// Greater-or-equal if set; otherwise every fragment passes.
    pub test: bool,
    /// Fragments that pass store their depth, whether or not they were tested.
    pub write: bool,
}

impl Depth {
    /// Depth is tested and written.
    pub const SOLID: Self = Self { test: true, write: true };
    /// Depth is tested, and not written.
    pub const TEST: Self = Self { test: true, write: false };
    /// Depth is neither tested nor written.
    pub const OFF: Self = Self { test: false, write: false };
}

/// Which faces are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cull {
    /// Clockwise faces are dropped.
    Back,
    /// No face is dropped.
    None,
}
