//! Generated textures for water, magma and slime.

use std::f32::consts::TAU;

use benilla_math::color::{sat, to_byte};
use benilla_math::water::{FRAMES, Liquid as LiquidKind};
use glam::{Vec2, vec2};

use crate::art::square::square;
use crate::texture::Texture;

/// How often each wave repeats across the texture, along x and y.
const WAVES: [Vec2; 5] =
    [vec2(2.0, 1.0), vec2(-3.0, 2.0), vec2(1.0, -4.0), vec2(5.0, 3.0), vec2(-4.0, -7.0)];

/// Generates one frame of a liquid, counted from 0: crossing waves that repeat in space and time.
pub fn liquid(kind: LiquidKind, frame: u32) -> Texture {
    square(|position| {
        let swell = swell(position, frame);
        match kind {
            LiquidKind::River | LiquidKind::Ocean => {
                [3, 3, 3, to_byte(0.5 * swell * swell * swell)]
            }
            LiquidKind::Magma => [to_byte(0.6 + swell), to_byte(0.8 * swell * swell), 10, 255],
            LiquidKind::Slime => [to_byte(0.3 * swell), to_byte(0.4 + 0.5 * swell), 20, 255],
        }
    })
}

/// The height of all the waves together, from 0 to 1.
fn swell(position: Vec2, frame: u32) -> f32 {
    let mut sum = 0.0;
    for (index, repeats) in WAVES.into_iter().enumerate() {
        let turns = position.dot(repeats) / 2.0 + frame as f32 / FRAMES as f32;
        let phase = (index * index) as f32;
        sum += Vec2::from_angle(TAU * turns + phase).y;
    }
    sat(0.5 + sum / 8.0)
}
