//! The terrain's baked shadows.

use benilla_math::{
    daylight::{TimeOfDay, sun_direction},
    grid::CHUNK_SIZE,
    terrain::MAP_SIZE,
};
use benilla_scene::ShadowMap;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::land::{EXTENT, Relief};

/// Neighbouring chunks share their border texels.
const STRIDE: usize = MAP_SIZE - 1;
const SIDE: usize = 32 * STRIDE + 1;
const TEXEL: f32 = CHUNK_SIZE as f32 / STRIDE as f32;

/// A ball that stands in for part of what casts a shadow: its centre and radius.
pub type Caster = (Vec3, f32);

/// One flag for each texel of the whole terrain. Rows run south and columns east.
pub struct Shadows(Vec<bool>);

/// The shadows that the noon sun gives `casters`.
pub fn bake(relief: &Relief, casters: impl Iterator<Item = Caster>) -> Shadows {
    let sun = sun_direction(TimeOfDay::NOON);
    let mut dark = vec![false; SIDE * SIDE];
    for (center, radius) in casters {
        let fall = |ground: Vec3, _| {
            relief.point(center.xy() - sun.xy() * ((center.z - ground.z) / sun.z))
        };
        let middle = (0..3).fold(relief.point(center.xy()), fall).xy();
        let [first, last] =
            [1.0, -1.0].map(|side| ((EXTENT - middle - side * radius / sun.z) / TEXEL).as_uvec2());
        for row in first.x as usize..=(last.x as usize).min(SIDE - 1) {
            for column in first.y as usize..=(last.y as usize).min(SIDE - 1) {
                let from = EXTENT - Vec2::new(row as f32, column as f32) * TEXEL - middle;
                dark[row * SIDE + column] |=
                    from.length_squared() - from.dot(sun.xy()).powi(2) < radius * radius;
            }
        }
    }
    Shadows(dark)
}

impl Shadows {
    /// The map of the chunk so many chunks from the north-west corner, if it has any shadow.
    pub fn of_chunk(&self, row: usize, column: usize) -> Option<ShadowMap> {
        let map: ShadowMap = Box::new(std::array::from_fn(|byte| {
            let first = (row * STRIDE + byte / 8) * SIDE + column * STRIDE + byte % 8 * 8;
            self.0[first..first + 8].iter().rev().fold(0, |bits, &dark| bits << 1 | u8::from(dark))
        }));
        map.iter().any(|&bits| bits != 0).then_some(map)
    }
}
