//! The grains of a sandstorm.

use glam::Vec3;

use super::wind::gust;
use crate::color::sat;

/// A grain farther from the eye than this, in yards, has no size.
pub const RANGE: f32 = 30.0;
/// No grain lives longer than this, in seconds.
pub const LONGEST_LIFE: f32 = 3.35;

/// The seconds in which a grain fades in, or out.
const FADE_SECONDS: f32 = 0.2;

/// One grain: a point in the fog's colour. Its vectors are (ahead, left, up), for
/// [`Lean::to_world`](super::Lean::to_world).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    /// Where it starts, from the eye plus the [shift](super::Lean::shift).
    pub start: Vec3,
    /// Its velocity, in yards a second.
    pub velocity: Vec3,
    /// How long it lasts if it hits nothing, in seconds.
    pub life: f32,
}

impl Grain {
    /// A new grain. `random` gives uniform numbers in [0, 1).
    pub fn new(mut random: impl FnMut() -> f32) -> Self {
        let ahead = 34.0 + 6.0 * random();
        let mut signed = || random() - 0.5;
        let speed = 18.667 + 2.0 * signed() / 3.0;
        let rise = (5.0 + signed()) / 6.0;
        Self {
            start: Vec3::new(ahead, 40.0 * signed(), 25.0 * signed()),
            velocity: gust(speed, rise, signed()),
            life: 3.2 + 0.3 * signed(),
        }
    }
}

/// The side of a grain `distance` yards from the eye, as a share of the picture's width.
#[inline]
pub fn grain_size(distance: f32) -> f32 {
    sat((RANGE - distance) / 20.0) / 400.0
}

/// The opacity of a grain `age` seconds into its `life`.
#[inline]
pub fn grain_alpha(age: f32, life: f32) -> f32 {
    sat(age.min(life - age) / FADE_SECONDS)
}
