//! The shapes, colours and motions of the sky.
//!
//! Positions are offsets from the eye. Their length sets only an element's size on screen: the
//! whole sky lies behind everything else.

mod body;
pub mod clouds;
pub mod glare;
pub mod gradient;

pub use body::{Body, Disc, DiscEdge, star_alpha};

use core::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use glam::Vec3;

/// Whether a skybox of this weight replaces the stars, discs, gradient and clouds. A fainter one
/// is blended over them.
pub fn replaces_sky(skybox_weight: f32) -> bool {
    skybox_weight > 0.99
}

/// How far below the eye both domes have their centre, so that their rim is level with it.
const DOME_DROP: f32 = FRAC_1_SQRT_2;

/// The point of a dome at `polar` half-turns from the top, and `turn` turns from +y towards +x.
fn dome_point(polar: f32, turn: f32) -> Vec3 {
    let (sin_polar, cos_polar) = libm::sincosf(polar * PI);
    let (sin, cos) = libm::sincosf(turn * TAU);
    Vec3::new(sin * sin_polar, cos * sin_polar, cos_polar - DOME_DROP)
}

/// The unit vector `azimuth` degrees from +x towards +y, and `polar` degrees from +z.
pub(crate) fn direction(azimuth: f64, polar: f64) -> Vec3 {
    let (sin, cos) = libm::sincos(azimuth.to_radians());
    let (sin_polar, cos_polar) = libm::sincos(polar.to_radians());
    Vec3::new((cos * sin_polar) as f32, (sin * sin_polar) as f32, cos_polar as f32)
}
