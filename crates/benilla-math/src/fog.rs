//! Linear fog and the far clip. Both go by depth along the view axis, never by radial distance.

use glam::Vec3;

use crate::color::sat;

/// The fog's depth is floored at this, so that `start == end` is a hard wall.
pub const MIN_FOG_DEPTH: f32 = 0.001;
/// The far clip, in yards, unless a host chooses another.
pub const DEFAULT_FAR_CLIP: f32 = 777.0;

/// Fog that thickens evenly between two depths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// The colour that everything fades to.
    pub color: Vec3,
    /// The depth up to which there is no fog. It may be negative.
    pub start: f32,
    /// The depth from which nothing else shows.
    pub end: f32,
}

impl Fog {
    /// A fog that changes no colour at any depth that a frame can have.
    pub const NONE: Self = Self { color: Vec3::ZERO, start: 1e30, end: 2e30 };

    /// How much of a surface `depth` yards ahead still shows, from 0 to 1.
    #[inline]
    pub fn visibility(&self, depth: f32) -> f32 {
        sat((self.end - depth) / (self.end - self.start).max(MIN_FOG_DEPTH))
    }

    /// `color` as seen from `depth` yards.
    #[inline]
    pub fn apply(&self, color: Vec3, depth: f32) -> Vec3 {
        self.color.lerp(color, self.visibility(depth))
    }
}

/// Whether a pixel of the detailed world is cut. A `far_clip` of infinity cuts nothing.
#[inline]
pub fn is_past_far_clip(depth: f32, far_clip: f32) -> bool {
    depth > far_clip
}
