//! Pipeline state, as data.

use super::Program;

/// A program with its fixed state. Backends build each on first use, and keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pipeline {
    /// The shaders.
    pub program: Program,
    /// How a fragment reaches the target.
    pub blend: Blend,
    /// Depth test and write.
    pub depth: Depth,
    /// Which faces are dropped.
    pub cull: Cull,
}

/// How a fragment reaches the target.
///
/// The target's alpha is coverage, and its colour is premultiplied by it: only the blends that
/// hide what is behind them raise it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blend {
    /// The fragment replaces the pixel.
    #[default]
    Replace,
    /// No colour is written.
    Keep,
    /// (a, 1 − a)
    Alpha,
    /// (1, 1)
    Add,
    /// (a, 1)
    AlphaAdd,
    /// (destination, 0)
    Multiply,
    /// (destination, source)
    Multiply2x,
    /// (destination, 1)
    MultiplyAdd,
}

/// `source × fragment + destination × pixel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Equation {
    /// Scales the fragment.
    pub source: Factor,
    /// Scales the pixel.
    pub destination: Factor,
}

/// A blend factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The fragment's colour.
    Source,
    /// The fragment's alpha.
    SourceAlpha,
    /// 1 less the fragment's alpha.
    OneMinusSourceAlpha,
    /// The pixel's colour.
    Destination,
}

impl Blend {
    /// The equations of colour and alpha, or `None` where blending is off.
    pub const fn equations(self) -> Option<[Equation; 2]> {
        use Factor::*;
        const fn of(source: Factor, destination: Factor) -> Equation {
            Equation { source, destination }
        }
        Some(match self {
            Self::Replace | Self::Keep => return None,
            Self::Alpha => [of(SourceAlpha, OneMinusSourceAlpha), of(One, OneMinusSourceAlpha)],
            Self::Add => [of(One, One), of(Zero, One)],
            Self::AlphaAdd => [of(SourceAlpha, One), of(Zero, One)],
            Self::Multiply => [of(Destination, Zero), of(Zero, One)],
            Self::Multiply2x => [of(Destination, Source), of(Zero, One)],
            Self::MultiplyAdd => [of(Destination, One), of(Zero, One)],
        })
    }

    /// Whether the colour write mask is on.
    pub const fn writes_color(self) -> bool {
        !matches!(self, Self::Keep)
    }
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
    /// Tested and written.
    pub const SOLID: Self = Self { test: true, write: true };
    /// Tested only.
    pub const TEST: Self = Self { test: true, write: false };
    /// Neither.
    pub const OFF: Self = Self { test: false, write: false };
}

/// Which faces are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cull {
    /// The clockwise ones.
    Back,
    /// None.
    None,
}
