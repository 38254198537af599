//! What the wireframes and the grids share. Each draws a surface again, and keeps only the pixels
//! that are near a line on it.

use benilla_frame::codes::{FogKind, Space, WIRE_BIAS, WIRE_NUDGE};
use benilla_math::color::from_bytes;
use glam::{Vec2, Vec3, Vec4};

use super::world::WorldInputs;
use crate::texture::Gradient;

/// The clip position of a point, pulled towards the eye so that a line wins against its surface.
pub fn clip(world: &WorldInputs, position: Vec3) -> Vec4 {
    world.to_clip(Space::World as u32, position) + Vec4::Z * (WIRE_BIAS * world.camera.bias_scale)
}

/// How each of a pair of values changes to the right and downwards.
pub fn slopes(Gradient { x, y }: Gradient) -> [Vec2; 2] {
    [Vec2::new(x.x, y.x), Vec2::new(x.y, y.y)]
}

/// The signed distance in pixels to the line on which `value` is 0.
pub fn pixels(value: f32, slope: Vec2) -> f32 {
    (value + slope.dot(WIRE_NUDGE)) / slope.length().max(1e-12)
}

/// The colour of a line at `depth`. Its alpha falls as the fog thickens.
pub fn color(world: &WorldInputs, color: [u8; 4], depth: f32) -> Vec4 {
    let rgba = from_bytes(color);
    rgba.with_w(rgba.w * world.fog(FogKind::Scene as u32).visibility(depth))
}
