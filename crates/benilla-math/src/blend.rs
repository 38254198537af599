//! The fixed-function blend of a fragment onto the frame, and the alpha test.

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
    /// Ordinary transparency: the factors are (a, 1 − a).
    Alpha,
    /// Adds the fragment: the factors are (1, 1).
    Add,
    /// Adds the fragment by its alpha: the factors are (a, 1).
    AlphaAdd,
    /// Multiplies the pixel: the factors are (destination, 0).
    Multiply,
    /// Multiplies the pixel and doubles it: the factors are (destination, source).
    Multiply2x,
    /// Adds the product of fragment and pixel: the factors are (destination, 1).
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

/// The alpha byte that an opaque key batch must reach.
pub const KEY_THRESHOLD: f32 = 224.0;

/// Lets a texel that is exactly on a threshold pass, however a sampler rounds `byte / 255`.
pub const ALPHA_TEST_SLACK: f32 = 1.0 / 1024.0;

/// Whether a fragment survives the alpha test. `threshold` is in bytes; 0 keeps everything.
#[inline]
pub fn passes_alpha_test(alpha: f32, threshold: f32) -> bool {
    255.0 * alpha + ALPHA_TEST_SLACK >= threshold
}
