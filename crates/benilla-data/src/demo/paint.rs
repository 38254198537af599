//! Textures, as functions of their coordinates.

use benilla_math::color::{Rgb8, sat, to_bytes};
use benilla_scene::{Error, Size, Texture};
use glam::{Vec2, Vec3, Vec4, vec2};

use super::noise::{Noise, smooth};

pub fn rgb(hex: u32) -> Vec3 {
    Rgb8::from_hex(hex).to_vec3()
}

/// The colour `share` of the way from `dark` to `light`.
pub fn between(dark: u32, light: u32, share: f32) -> Vec3 {
    rgb(dark).lerp(rgb(light), sat(share))
}

pub fn texture(side: u32, texel: impl Fn(Vec2) -> Vec4) -> Texture {
    let uv = |x, y| (vec2(x as f32, y as f32) + 0.5) / side as f32;
    Texture::from_fn(Size::new(side, side), |x, y| to_bytes(texel(uv(x, y))))
}

pub fn opaque(side: u32, texel: impl Fn(Vec2) -> Vec3) -> Texture {
    texture(side, |uv| texel(uv).extend(1.0))
}

/// A texture for an alpha key. Averaging would starve far foliage, so each mip gains cover.
pub fn cutout(side: u32, texel: impl Fn(Vec2) -> (Vec3, bool)) -> Result<Texture, Error> {
    let plain = texture(side, |uv| {
        let (color, solid) = texel(uv);
        color.extend(f32::from(solid))
    });
    let mut levels = plain.levels().to_vec();
    for alpha in levels.iter_mut().flat_map(|level| level.iter_mut().skip(3).step_by(4)) {
        *alpha = alpha.saturating_mul(2);
    }
    Texture::with_levels(plain.size(), levels)
}

/// Grass, forest floor, rock and earth. Their alpha is the sheen mask.
pub fn ground(noise: &Noise) -> [Texture; 4] {
    let blades = |uv: Vec2| {
        let tussock = noise.cell(uv + 0.015 * noise.tile(uv, [32, 32], 1), [16, 16]);
        let lit = 0.22 * tussock.shade + 0.3 * (tussock.border + tussock.offset.x / 2.0);
        0.3 + lit + 0.17 * noise.tile(uv, [8, 8], 1) + 0.25 * noise.tile(uv, [64, 64], 1)
    };
    [
        texture(128, |uv| between(0x4C6C2C, 0x8CA048, blades(uv)).extend(0.04)),
        texture(128, |uv| between(0x2C502C, 0x5C7C3C, blades(uv + 0.3)).extend(0.03)),
        texture(128, |uv| rock(noise, uv).extend(0.1)),
        texture(128, |uv| {
            let earth = between(
                0x786448,
                0xAC9470,
                0.5 + 0.3 * noise.tile(uv, [8, 8], 1) + 0.3 * noise.tile(uv, [32, 32], 2),
            );
            let pebble = noise.cell(uv, [16, 16]);
            let lies = smooth(
                0.0,
                -0.08,
                pebble.offset.length_squared().sqrt() - 1.4 * (pebble.shade - 0.62),
            );
            earth
                .lerp(between(0x80725C, 0xC4B69C, 0.55 + pebble.offset.x + pebble.offset.y), lies)
                .extend(0.08)
        }),
    ]
}

/// The frames of the lake: nearly black, with the ripple in alpha.
pub fn ripples(noise: &Noise) -> Vec<Texture> {
    const FRAMES: u8 = 15;
    let frame = |frame: u8| {
        let phase = Vec2::from_angle(std::f32::consts::TAU * f32::from(frame) / f32::from(FRAMES));
        texture(64, |uv| {
            let swell =
                phase.dot(vec2(noise.tile(uv, [16, 16], 1), noise.tile(uv + 0.03, [16, 32], 1)));
            Vec3::splat(0.01).extend(0.04 + 0.26 * smooth(-0.2, 1.0, swell))
        })
    };
    (0..FRAMES).map(frame).collect()
}

pub fn rock(noise: &Noise, uv: Vec2) -> Vec3 {
    let slab = noise.cell(uv + 0.03 * noise.tile(uv, [8, 8], 1), [4, 4]);
    let shade = 0.35 + 0.2 * slab.shade + 0.22 * noise.tile(uv, [8, 8], 3);
    between(0x66645E, 0xA49E90, shade - 0.22 * smooth(0.1, 0.0, slab.border))
}

/// Bark or boards, with the grain along v.
pub fn wood(noise: &Noise) -> Texture {
    opaque(64, |uv| between(0x44301E, 0x80603C, 0.5 + 0.45 * noise.tile(uv, [16, 2], 2)))
}
