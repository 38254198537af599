//! The textures of the ground and the lake, and those that several models share.

use benilla_scene::procedural::paint::{mix, opaque, texture};
use benilla_scene::procedural::{GradientNoise, smoothstep};
use benilla_scene::{Error, Texture};
use glam::{Vec2, Vec3, vec2};

/// A texture for an alpha key. Alpha is doubled in every mip, or distant foliage would thin out.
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
pub fn ground(noise: &GradientNoise) -> [Texture; 4] {
    let blades = |uv: Vec2| {
        let tussock = noise.voronoi(uv + 0.015 * noise.tiling(uv, [32, 32], 1), [16, 16]);
        let lit = 0.22 * tussock.random + 0.3 * (tussock.border + tussock.offset.x / 2.0);
        0.3 + lit + 0.17 * noise.tiling(uv, [8, 8], 1) + 0.25 * noise.tiling(uv, [64, 64], 1)
    };
    [
        texture(128, |uv| mix(0x4C6C2C, 0x8CA048, blades(uv)).extend(0.04)),
        texture(128, |uv| mix(0x2C502C, 0x5C7C3C, blades(uv + 0.3)).extend(0.03)),
        texture(128, |uv| rock(noise, uv).extend(0.1)),
        texture(128, |uv| {
            let earth = mix(
                0x786448,
                0xAC9470,
                0.5 + 0.3 * noise.tiling(uv, [8, 8], 1) + 0.3 * noise.tiling(uv, [32, 32], 2),
            );
            let pebble = noise.voronoi(uv, [16, 16]);
            let pebble_cover = smoothstep(
                0.0,
                -0.08,
                pebble.offset.length_squared().sqrt() - 1.4 * (pebble.random - 0.62),
            );
            earth
                .lerp(
                    mix(0x80725C, 0xC4B69C, 0.55 + pebble.offset.x + pebble.offset.y),
                    pebble_cover,
                )
                .extend(0.08)
        }),
    ]
}

/// The frames of the lake: nearly black, with the ripple in alpha.
pub fn ripples(noise: &GradientNoise) -> Vec<Texture> {
    const FRAMES: u8 = 15;
    let frame = |frame: u8| {
        let phase = Vec2::from_angle(std::f32::consts::TAU * f32::from(frame) / f32::from(FRAMES));
        texture(64, |uv| {
            let swell = phase
                .dot(vec2(noise.tiling(uv, [16, 16], 1), noise.tiling(uv + 0.03, [16, 32], 1)));
            Vec3::splat(0.01).extend(0.04 + 0.26 * smoothstep(-0.2, 1.0, swell))
        })
    };
    (0..FRAMES).map(frame).collect()
}

pub fn rock(noise: &GradientNoise, uv: Vec2) -> Vec3 {
    let slab = noise.voronoi(uv + 0.03 * noise.tiling(uv, [8, 8], 1), [4, 4]);
    let shade = 0.35 + 0.2 * slab.random + 0.22 * noise.tiling(uv, [8, 8], 3);
    mix(0x66645E, 0xA49E90, shade - 0.22 * smoothstep(0.1, 0.0, slab.border))
}

/// Bark or boards, with the grain along v.
pub fn wood(noise: &GradientNoise) -> Texture {
    opaque(64, |uv| mix(0x44301E, 0x80603C, 0.5 + 0.45 * noise.tiling(uv, [16, 2], 2)))
}

/// A wall of rough stones.
pub fn stone(noise: &GradientNoise) -> Texture {
    opaque(64, |uv| {
        let stone = noise.voronoi(uv, [4, 8]);
        mix(
            0x585450,
            0xB0A898,
            (0.5 + 0.4 * stone.random - 0.3 * stone.offset.y) * smoothstep(0.0, 0.18, stone.border),
        )
    })
}

/// Whitewashed plaster.
pub fn plaster(noise: &GradientNoise) -> Texture {
    opaque(64, |uv| mix(0xD8C8A4, 0xFCF4DC, 0.6 + 0.3 * noise.tiling(uv, [4, 4], 3)))
}
