//! The one shape that all generated textures have.

use benilla_frame::Size;
use glam::{UVec2, Vec2};

use crate::texture::Texture;

const SIDE: u32 = 64;

/// A square texture whose RGBA is a function of the position, which runs from −1 to 1.
pub(super) fn square(texel: impl Fn(Vec2) -> [u8; 4]) -> Texture {
    let position = |x, y| (UVec2::new(x, y).as_vec2() + 0.5) * (2.0 / SIDE as f32) - 1.0;
    Texture::from_fn(Size::new(SIDE, SIDE), |x, y| texel(position(x, y)))
}
