//! The fixed-function blend of a fragment onto the frame.

use glam::{Vec3, Vec4};

use crate::color::sat3;

/// What one side of a blend is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The fragment's alpha.
    SourceAlpha,
    /// 1 minus the fragment's alpha.
    OneMinusSourceAlpha,
    /// The fragment's colour.
    SourceColor,
    /// The frame's colour.
    DestinationColor,
}

/// The factors of `source · fragment + destination · frame`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// Multiplies the fragment.
    pub source: Factor,
    /// Multiplies the frame.
    pub destination: Factor,
}

impl Blend {
    /// No blending.
    pub const REPLACE: Self = Self::new(Factor::One, Factor::Zero);
    /// Ordinary transparency.
    pub const ALPHA: Self = Self::new(Factor::SourceAlpha, Factor::OneMinusSourceAlpha);
    /// The sum, whatever the alpha.
    pub const ADD: Self = Self::new(Factor::One, Factor::One);
    /// The sum, with the fragment weighted by its alpha.
    pub const ALPHA_ADD: Self = Self::new(Factor::SourceAlpha, Factor::One);
    /// The product.
    pub const MULTIPLY: Self = Self::new(Factor::DestinationColor, Factor::Zero);
    /// Twice the product.
    pub const MULTIPLY_2X: Self = Self::new(Factor::DestinationColor, Factor::SourceColor);
    /// The product, added to the frame.
    pub const MULTIPLY_ADD: Self = Self::new(Factor::DestinationColor, Factor::One);

    const fn new(source: Factor, destination: Factor) -> Self {
        Self { source, destination }
    }

    /// The frame's colour after `fragment` is drawn. A byte buffer saturates after every draw.
    #[inline]
    pub fn apply(self, fragment: Vec4, frame: Vec3) -> Vec3 {
        let weight = |factor| match factor {
            Factor::Zero => Vec3::ZERO,
            Factor::One => Vec3::ONE,
            Factor::SourceAlpha => Vec3::splat(fragment.w),
            Factor::OneMinusSourceAlpha => Vec3::splat(1.0 - fragment.w),
            Factor::SourceColor => fragment.truncate(),
            Factor::DestinationColor => frame,
        };
        sat3(fragment.truncate() * weight(self.source) + frame * weight(self.destination))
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
