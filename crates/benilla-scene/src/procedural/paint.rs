//! Textures that are computed from their texture coordinates.

use benilla_frame::Size;
use benilla_math::color::{Rgb8, sat, to_bytes};
use glam::{Vec2, Vec3, Vec4, vec2};

use crate::texture::Texture;

/// The colour `0xRRGGBB`, with channels from 0 to 1.
#[inline]
pub fn rgb(hex: u32) -> Vec3 {
    Rgb8::from_hex(hex).to_vec3()
}

/// The colour `share` of the way from one `0xRRGGBB` to another. `share` is clamped to 0..=1.
#[inline]
pub fn mix(from: u32, to: u32, share: f32) -> Vec3 {
    rgb(from).lerp(rgb(to), sat(share))
}

/// A square texture, `side` texels wide, whose RGBA is a function of the texture coordinates.
pub fn texture(side: u32, texel: impl Fn(Vec2) -> Vec4) -> Texture {
    Texture::from_fn(Size::new(side, side), |x, y| {
        let uv = (vec2(x as f32, y as f32) + 0.5) / side as f32;
        to_bytes(texel(uv))
    })
}

/// A square, opaque texture whose RGB is a function of the texture coordinates.
pub fn opaque(side: u32, texel: impl Fn(Vec2) -> Vec3) -> Texture {
    texture(side, |uv| texel(uv).extend(1.0))
}
