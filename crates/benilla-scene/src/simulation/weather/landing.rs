//! The height at which the weather comes down, around the eye.

use benilla_math::grid::CELL_SIZE;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Geometry;
use crate::simulation::step::SimulationStep;
use crate::simulation::weather::roofs::{RoofMap, column};

/// Samples along each side of the coarse grid, which is wider than any weather's box.
const SAMPLES_PER_SIDE: usize = 64;
/// Yards between the samples.
const SPACING: f32 = CELL_SIZE as f32;

/// What the coarse grid's samples depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct GridKey {
    /// The world (x, y) of the first sample. The grid keeps to the world as the eye moves.
    corner: Vec2,
    terrain_revision: u64,
    /// `None` if buildings are not shown.
    buildings_revision: Option<u64>,
}

/// The memory of [`LandingHeights`], which is kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct LandingCache {
    key: Option<GridKey>,
    /// The coarse grid's heights in the world, row by row. A sample is NaN until it is asked for.
    samples: Vec<f32>,
    /// Whether any building that is shown is under the grid.
    has_roofs: bool,
    roofs: RoofMap,
}

/// The height of the ground, liquid or roof around the eye, for one frame.
///
/// Places and heights are offsets from the eye. Where there is nothing, the height is minus
/// infinity.
pub(super) struct LandingHeights<'a> {
    geometry: Geometry<'a>,
    eye: Vec3,
    /// The world (x, y) of the coarse grid's first sample.
    corner: Vec2,
    /// Where the eye is on the grid, in samples, plus a half for rounding.
    eye_on_grid: Vec2,
    samples: &'a mut [f32],
    /// `None` if no building that is shown is near.
    roofs: Option<&'a mut RoofMap>,
}

impl<'a> LandingHeights<'a> {
    pub fn new(step: &SimulationStep<'a>, cache: &'a mut LandingCache) -> Self {
        let geometry = step.scene.geometry();
        let eye = step.view.camera.eye.as_vec3();
        let reach = SPACING * (SAMPLES_PER_SIDE / 2) as f32;
        let corner = (eye.xy() / SPACING).floor() * SPACING - reach;
        let buildings_revision = step.view.show.models.then(|| geometry.buildings_revision());
        let key =
            GridKey { corner, terrain_revision: geometry.terrain.revision, buildings_revision };
        if cache.key.replace(key) != Some(key) {
            cache.has_roofs = false;
            if step.view.show.models {
                geometry
                    .visit_buildings(column(corner + reach, reach), |_, _| cache.has_roofs = true);
            }
            cache.samples.clear();
            cache.samples.resize(SAMPLES_PER_SIDE * SAMPLES_PER_SIDE, f32::NAN);
        }
        Self {
            geometry,
            eye,
            corner,
            eye_on_grid: (eye.xy() - corner) / SPACING + 0.5,
            samples: &mut cache.samples,
            roofs: cache.has_roofs.then_some(&mut cache.roofs),
        }
    }

    /// The height at `offset`.
    pub fn exact(&mut self, offset: Vec2) -> f32 {
        self.in_world(self.eye.xy() + offset) - self.eye.z
    }

    /// The height at the sample of the coarse grid that is nearest to `offset`.
    #[inline]
    pub fn coarse(&mut self, offset: Vec2) -> f32 {
        let nearest = (offset * SPACING.recip() + self.eye_on_grid).as_ivec2();
        let sample = nearest & IVec2::splat(SAMPLES_PER_SIDE as i32 - 1);
        let index = sample.y as usize * SAMPLES_PER_SIDE + sample.x as usize;
        if self.samples[index].is_nan() {
            self.samples[index] = self.in_world(self.corner + sample.as_vec2() * SPACING);
        }
        self.samples[index] - self.eye.z
    }

    /// Whether a point is above the coarse height, and under no roof.
    #[inline]
    pub fn is_in_the_open(&mut self, offset: Vec3) -> bool {
        let point = self.eye + offset;
        let is_above =
            |roofs: &mut &mut RoofMap| point.z > roofs.height(&self.geometry, point.xy());
        self.roofs.as_mut().is_none_or(is_above) && offset.z > self.coarse(offset.xy())
    }

    fn in_world(&mut self, point: Vec2) -> f32 {
        let ground = self.geometry.terrain.top_height(point).unwrap_or(f32::NEG_INFINITY);
        self.roofs.as_mut().map_or(ground, |roofs| ground.max(roofs.height(&self.geometry, point)))
    }
}
