//! The textures that the game takes from fixed paths, and our stand-ins for them.

use std::f32::consts::TAU;

use benilla_frame::Size;
use benilla_math::color::{sat, to_byte};
use benilla_math::water::{FRAMES, Liquid as LiquidKind};
use glam::{UVec2, Vec2};

use crate::texture::Texture;

/// The textures that the game takes from fixed paths. Each one left empty has a generated
/// stand-in.
#[derive(Clone, Debug, Default)]
pub struct Art {
    /// The 30 frames of each liquid, by [`LiquidKind`]. Fewer are stretched over the same time.
    pub liquids: [Vec<Texture>; 4],
    /// The selection ring.
    pub ring: Option<Texture>,
    /// The blob shadow.
    pub shadow: Option<Texture>,
}

/// A square texture of a function of the position, which runs from −1 to 1.
pub fn square(texel: impl Fn(Vec2) -> [u8; 4]) -> Texture {
    const SIDE: u32 = 64;
    let position = |x, y| (UVec2::new(x, y).as_vec2() + 0.5) * (2.0 / SIDE as f32) - 1.0;
    Texture::from_fn(Size::new(SIDE, SIDE), |x, y| texel(position(x, y)))
}

pub fn ring() -> Texture {
    square(|at| {
        let band = sat(1.5 - (at.length() - 0.82).abs() * 11.0);
        [255, 255, 255, to_byte(band * (0.7 + 0.3 * at.y))]
    })
}

pub fn shadow() -> Texture {
    square(|at| [0, 0, 0, to_byte(0.6 * sat((0.98 - at.length()) * 2.0))])
}

/// Frame `frame`, from 0, of crossing waves that repeat in space and time.
pub fn liquid(kind: LiquidKind, frame: u32) -> Texture {
    const WAVES: [(f32, f32); 5] = [(2.0, 1.0), (-3.0, 2.0), (1.0, -4.0), (5.0, 3.0), (-4.0, -7.0)];
    square(|at| {
        let wave = |(&(x, y), lag): (&(f32, f32), u8)| {
            let turns = at.dot(Vec2::new(x, y)) / 2.0 + frame as f32 / FRAMES as f32;
            Vec2::from_angle(TAU * turns + f32::from(lag * lag)).y
        };
        let swell = sat(0.5 + WAVES.iter().zip(0..).map(wave).sum::<f32>() / 8.0);
        match kind {
            LiquidKind::River | LiquidKind::Ocean => {
                [3, 3, 3, to_byte(0.5 * swell * swell * swell)]
            }
            LiquidKind::Magma => [to_byte(0.6 + swell), to_byte(0.8 * swell * swell), 10, 255],
            LiquidKind::Slime => [to_byte(0.3 * swell), to_byte(0.4 + 0.5 * swell), 20, 255],
        }
    })
}
