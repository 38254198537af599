//! The cloud layer: a dome, and a texture made from noise and lit by the sun or the moon.
//!
//! [`Noise`] gives the shape of a row, which changes only with its [`phase`]. [`Lighting`] turns
//! that shape into texels.

mod lighting;
mod noise;

pub use lighting::Lighting;
pub use noise::{Noise, Row};

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Vec2, Vec3};

use super::{DOME_DROP, dome_point};

/// Texels along each side of the texture.
pub const SIZE: usize = 128;
/// Rows in a strip of the texture, which changes its phase all at once.
pub const STRIP_ROWS: usize = 32;
/// Strips in the texture.
pub const STRIPS: usize = SIZE / STRIP_ROWS;
/// Vertices around each ring of the dome.
pub const COLUMNS: usize = 16;
/// Rings of the dome, from the apex to the rim.
pub const RINGS: usize = 12;

const POLAR: [f32; RINGS] =
    [0.0, 0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.175, 0.205, 0.23, 0.245, 0.25];
const STRIPS_PER_SECOND: f64 = 10.0;

/// A vertex of the dome. Its colour is white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// The offset from the eye.
    pub position: Vec3,
    /// The place in the texture.
    pub uv: Vec2,
    /// The opacity, which runs out just above the horizon.
    pub alpha: u8,
}

/// The dome's vertex at a ring and a column.
///
/// # Panics
///
/// If `ring` is not below [`RINGS`].
pub fn vertex(ring: usize, column: usize) -> Vertex {
    let turn = column as f32 / COLUMNS as f32;
    let (sin, cos) = libm::sincosf(turn * TAU);
    Vertex {
        position: dome_point(POLAR[ring], turn),
        uv: Vec2::new(sin, cos) * (ring as f32 / 22.0) + 0.5,
        alpha: match ring {
            ..=8 => 255,
            9 => 128,
            _ => 0,
        },
    }
}

/// The noise's phase in one strip, `seconds` after the start. The strips move on in turn.
///
/// `strip` must be below [`STRIPS`].
pub fn phase(strip: usize, seconds: f64) -> u16 {
    let steps = libm::floor(seconds * STRIPS_PER_SECOND) as i64;
    steps.wrapping_add((STRIPS - 1 - strip) as i64).div_euclid(STRIPS as i64) as u16
}

/// The place in the texture, in texels, that stands for an offset from the eye.
pub fn texel(offset: Vec3) -> Vec2 {
    let polar = libm::atan2f(offset.truncate().length(), offset.z + DOME_DROP);
    (offset.truncate().normalize_or_zero() * (polar.min(FRAC_PI_4) / FRAC_PI_2) + 0.5) * SIZE as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_maps_to_its_texel() {
        assert!(
            texel(12.0 * crate::sky::direction(45.0, 30.0)).abs_diff_eq(Vec2::splat(92.555), 1e-3)
        );
        assert_eq!(texel(Vec3::Z), Vec2::splat(64.0));
    }

    #[test]
    fn the_dome_ends_level_with_the_eye_at_the_edge_of_the_texture() {
        let rim = vertex(RINGS - 1, 4);
        assert!(rim.position.z.abs() < 1e-6 && rim.uv.abs_diff_eq(Vec2::new(1.0, 0.5), 1e-6));
        assert_eq!([8, 9, 10].map(|ring| vertex(ring, 0).alpha), [255, 128, 0]);
    }

    #[test]
    fn one_strip_moves_on_every_tenth_of_a_second() {
        let phases = |seconds| [0, 1, 2, 3].map(|strip| phase(strip, seconds));
        assert_eq!(
            [0.0, 0.15, 0.25, 0.45].map(phases),
            [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1]]
        );
        assert_eq!(phases(0.4 * 65_536.0 + 0.05), [0; 4]);
    }
}
