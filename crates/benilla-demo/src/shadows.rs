//! The terrain's baked shadows.

use benilla_math::{
    daylight::{TimeOfDay, sun_direction},
    grid::CHUNK_SIZE,
    terrain::MAP_SIZE,
};
use benilla_scene::ShadowMap;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use crate::land::{EXTENT, Heightfield};

/// The texels from one chunk to the next. Neighbours share their border texels.
const STRIDE: usize = MAP_SIZE - 1;
/// The texels along a side of the whole terrain.
const SIDE: usize = 32 * STRIDE + 1;
/// The side of a texel, in yards.
const TEXEL: f32 = CHUNK_SIZE as f32 / STRIDE as f32;

/// A sphere that stands in for part of an object when its shadow is baked.
#[derive(Clone, Copy)]
pub struct ShadowCaster {
    pub center: Vec3,
    pub radius: f32,
}

impl ShadowCaster {
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    /// The sphere of an upright object that is placed by `transform`.
    pub fn placed(self, transform: &Affine3A) -> Self {
        Self::new(transform.transform_point3(self.center), self.radius * transform.z_axis.z)
    }
}

/// One flag for each texel of the whole terrain. Rows run south and columns east.
pub struct ShadowMask(Vec<bool>);

impl ShadowMask {
    /// Bakes the shadows that `casters` throw under the noon sun.
    pub fn bake(heightfield: &Heightfield, casters: &[ShadowCaster]) -> Self {
        let sun = sun_direction(TimeOfDay::NOON);
        let mut dark = vec![false; SIDE * SIDE];
        for &ShadowCaster { center, radius } in casters {
            // Three steps come close to where the sun's ray through the centre meets the ground.
            let mut ground = heightfield.point(center.xy());
            for _ in 0..3 {
                ground =
                    heightfield.point(center.xy() - sun.xy() * ((center.z - ground.z) / sun.z));
            }
            let middle = ground.xy();
            let reach = radius / sun.z;
            let first = ((EXTENT - middle - reach) / TEXEL).as_uvec2();
            let last = ((EXTENT - middle + reach) / TEXEL).as_uvec2();
            for row in first.x as usize..=(last.x as usize).min(SIDE - 1) {
                for column in first.y as usize..=(last.y as usize).min(SIDE - 1) {
                    let offset = EXTENT - Vec2::new(row as f32, column as f32) * TEXEL - middle;
                    let to_ray_squared = offset.length_squared() - offset.dot(sun.xy()).powi(2);
                    dark[row * SIDE + column] |= to_ray_squared < radius * radius;
                }
            }
        }
        Self(dark)
    }

    /// The shadow map of a chunk, if it has any shadow. Chunks count from the north-west corner.
    pub fn of_chunk(&self, row: usize, column: usize) -> Option<ShadowMap> {
        let map: ShadowMap = Box::new(std::array::from_fn(|byte| {
            let first = (row * STRIDE + byte / 8) * SIDE + column * STRIDE + byte % 8 * 8;
            self.0[first..first + 8].iter().rev().fold(0, |bits, &dark| bits << 1 | u8::from(dark))
        }));
        map.iter().any(|&bits| bits != 0).then_some(map)
    }
}
