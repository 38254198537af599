//! Ground clutter: where the tufts of grass, flowers and pebbles stand, and how they are shaded.
//!
//! ```
//! use benilla_math::clutter::{self, CellGrowth};
//! use benilla_math::grid::ChunkId;
//!
//! let chunk = ChunkId::new(515, 780).unwrap();
//! let growth = CellGrowth { tufts: 3, filled_slots: [true, false, true, true] };
//! let mut points = Vec::new();
//! clutter::scatter(chunk, 16, |_| Some(growth), |tuft| points.push(chunk.point(tuft.uv)));
//! assert_eq!(points.len(), 36);
//! ```

mod generator;
mod scatter;

pub use generator::ClutterRng;
use glam::{Vec2, Vec3};
pub use scatter::{
    CellGrowth, ChunkCell, DEFAULT_DENSITY, MAX_DENSITY, SCALE_SPREAD, SLOTS, Tuft, picks, scatter,
    seed, tufts_per_cell,
};

use crate::color::sat3;

/// What is added to the mip level of a tuft's texture.
pub const MIP_BIAS: f32 = 0.25;
/// The share of its light that a tuft keeps in the terrain's shadow.
pub const SHADOW_LIGHT: f32 = 192.0 / 255.0;
/// The alpha byte that a tuft's pixel must reach, after its [`fade`].
pub const ALPHA_THRESHOLD: f32 = 128.0;

/// The depth at which the fade begins, in yards.
pub const FADE_START: f32 = 52.5;
/// The depth at which the fade ends. A chunk has clutter once its bounding sphere is nearer.
pub const FADE_END: f32 = 70.0;
/// The fade's byte at [`FADE_START`], before it is clamped.
pub const FADE_FIRST_BYTE: f32 = 254.0;
/// The highest byte of the fade, so that even a near tuft is slightly translucent.
pub const FADE_MAX_BYTE: f32 = 252.0;
/// How many bytes the fade loses in a yard.
pub const FADE_SLOPE: f32 = 256.0 / (FADE_END - FADE_START);
/// The depth past which even an opaque texel fails the alpha test.
pub const LAST_VISIBLE_DEPTH: f32 = FADE_START + (FADE_FIRST_BYTE - ALPHA_THRESHOLD) / FADE_SLOPE;

/// Whether a chunk has clutter, given the depth and the radius of its bounding sphere.
#[inline]
pub fn is_chunk_near(depth: f32, radius: f32) -> bool {
    depth - radius < FADE_END
}

/// A vertex of a tuft's model, as an offset from the tuft's foot. Tufts stay upright on a slope.
///
/// `facing` is the cosine and the sine of the tuft's turn.
#[inline]
pub fn vertex_offset(vertex: Vec3, facing: Vec2, scale: f32) -> Vec3 {
    facing.rotate(vertex.truncate()).extend(vertex.z) * scale
}

/// The colour of a tuft's vertex, which multiplies its texel.
///
/// `light` is the ambient, sun and point light on the face of the ground under the tuft. `lit` is 0
/// if the terrain's shadow map is set there, and else 1. Shadow applies before the clamp.
#[inline]
pub fn vertex_color(light: Vec3, lit: f32) -> Vec3 {
    sat3(light * (SHADOW_LIGHT + (1.0 - SHADOW_LIGHT) * lit))
}

/// The factor on a texel's alpha at `depth` yards along the view axis.
///
/// ```
/// approx::assert_relative_eq!(255.0 * benilla_math::clutter::fade(60.0), 144.29, epsilon = 0.01);
/// ```
#[inline]
pub fn fade(depth: f32) -> f32 {
    (FADE_FIRST_BYTE - FADE_SLOPE * (depth - FADE_START)).clamp(0.0, FADE_MAX_BYTE) / 255.0
}
