//! The height at which rain and snow come down, around the eye.

use benilla_math::grid::CELL_SIZE;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Geometry;
use crate::simulation::roofs::{RoofMap, column};
use crate::simulation::step::SimulationStep;

/// Samples along each side of the coarse grid, which is wider than any weather's box.
const SAMPLES_PER_SIDE: usize = 64;
/// Yards between the samples.
const SPACING: f32 = CELL_SIZE as f32;

/// The memory of [`LandingHeights`], which is kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct LandingCache {
    /// The coarse grid, row by row. A sample is NaN until it is asked for in this frame.
    samples: Vec<f32>,
    roofs: RoofMap,
}

/// The height of the ground, liquid or roof around the eye, for one frame.
///
/// Places and heights are offsets from the eye. Where there is nothing, the height is minus
/// infinity.
pub(super) struct LandingHeights<'a> {
    geometry: Geometry<'a>,
    eye: Vec3,
    /// The offset of the coarse grid's first sample. The grid keeps to the world as the eye moves.
    first_sample: Vec2,
    samples: &'a mut [f32],
    /// `None` if no building that is shown is near.
    roofs: Option<&'a mut RoofMap>,
}

impl<'a> LandingHeights<'a> {
    pub fn new(step: &SimulationStep<'a>, cache: &'a mut LandingCache) -> Self {
        let geometry = step.scene.geometry();
        let eye = step.view.camera.eye.as_vec3();
        let reach = SPACING * (SAMPLES_PER_SIDE / 2) as f32;
        let mut has_roofs = false;
        if step.view.show.models {
            geometry.visit_buildings(column(eye.xy(), reach), |_, _| has_roofs = true);
        }
        cache.samples.clear();
        cache.samples.resize(SAMPLES_PER_SIDE * SAMPLES_PER_SIDE, f32::NAN);
        Self {
            geometry,
            eye,
            first_sample: (eye.xy() / SPACING).floor() * SPACING - reach - eye.xy(),
            samples: &mut cache.samples,
            roofs: has_roofs.then_some(&mut cache.roofs),
        }
    }

    /// The height at `offset`.
    pub fn exact(&mut self, offset: Vec2) -> f32 {
        let point = self.eye.xy() + offset;
        let mut height = self.geometry.terrain.top_height(point).unwrap_or(f32::NEG_INFINITY);
        if let Some(roofs) = &mut self.roofs {
            height = height.max(roofs.height(&self.geometry, point));
        }
        height - self.eye.z
    }

    /// The height at the sample of the coarse grid that is nearest to `offset`.
    #[inline]
    pub fn coarse(&mut self, offset: Vec2) -> f32 {
        let nearest = ((offset - self.first_sample) * SPACING.recip() + 0.5).as_ivec2();
        let sample = nearest & IVec2::splat(SAMPLES_PER_SIDE as i32 - 1);
        let index = sample.y as usize * SAMPLES_PER_SIDE + sample.x as usize;
        if self.samples[index].is_nan() {
            self.samples[index] = self.exact(self.first_sample + sample.as_vec2() * SPACING);
        }
        self.samples[index]
    }
}
