//! The height at which the weather comes down, around the eye.

use glam::Vec2;

use crate::simulation::step::SimulationStep;
use crate::simulation::weather::height_map::{HeightMap, LandingSurfaces};

/// The memory of [`LandingHeights`], which is kept from frame to frame.
#[derive(Debug, Default)]
pub(super) struct LandingCache {
    fine: HeightMap<128, 1>,
    /// This map is 256 yards wide, which is more than any weather's box.
    coarse: HeightMap<64, 4>,
}

/// The height of the ground, liquid or roof around the eye, for one frame.
///
/// Places and heights are offsets from the eye. Where there is nothing, the height is minus
/// infinity.
pub(super) struct LandingHeights<'a> {
    surfaces: LandingSurfaces<'a>,
    eye_height: f32,
    cache: &'a mut LandingCache,
}

impl<'a> LandingHeights<'a> {
    pub fn new(step: &SimulationStep<'a>, cache: &'a mut LandingCache) -> Self {
        let geometry = step.scene.geometry();
        let surfaces = LandingSurfaces { geometry, has_buildings: step.view.show.models };
        let eye = step.view.camera.eye;
        cache.fine.begin(&surfaces, eye.truncate());
        cache.coarse.begin(&surfaces, eye.truncate());
        Self { surfaces, eye_height: eye.z as f32, cache }
    }

    /// The height at `offset`, from the height and slope of its square yard.
    #[inline]
    pub fn fine(&mut self, offset: Vec2) -> f32 {
        self.cache.fine.height(&self.surfaces, offset) - self.eye_height
    }

    /// The height somewhere within two yards of `offset`, along each axis.
    #[inline]
    pub fn coarse(&mut self, offset: Vec2) -> f32 {
        self.cache.coarse.middle_height(&self.surfaces, offset) - self.eye_height
    }
}
