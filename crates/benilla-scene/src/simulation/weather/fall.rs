//! What carries rain and snow from one frame to the next.

use benilla_math::weather::{Kind, Lean};
use glam::{DVec3, Vec2};

use crate::simulation::lanes::Survivors;
use crate::simulation::step::SimulationStep;
use crate::simulation::weather::cubes::CubeScatter;
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::Precipitation;
use crate::simulation::weather::paths::FallPaths;
use crate::simulation::weather::volume::FallVolume;

/// What rain and snow keep from frame to frame.
#[derive(Debug, Default)]
pub(super) struct FallSimulation {
    /// The paths of the particles, while any fall.
    paths: Option<FallPaths>,
    /// Moves all cubes, so that they do not leap when their velocity changes in a moving picture.
    drift: DVec3,
    /// The player's velocity as the weather's box follows it. The particles around the eye left the
    /// top of the box a while ago, so it lags by about that long.
    box_velocity: Vec2,
}

impl FallSimulation {
    pub fn advance(&mut self, step: &SimulationStep, lean: Lean) {
        let Some(fall) = step.view.weather.fall(step.scene.sky.quality) else {
            self.paths = None;
            return;
        };
        let old_velocity = self.paths.as_ref().map(|paths| paths.mean_velocity);
        let tail_tilt = lean.tail_tilt();
        self.paths.take_if(|paths| paths.fall != fall || paths.tail_tilt != tail_tilt);
        let paths = self.paths.get_or_insert_with(|| FallPaths::new(fall, tail_tilt));

        if let (Some(elapsed), Some(old_velocity)) = (step.elapsed, old_velocity) {
            let seconds = step.scene.time().as_secs_f64();
            self.drift -= (paths.mean_velocity - old_velocity).as_dvec3() * seconds;
            let lag = fall.volume.z / 2.0 / -paths.mean_velocity.z;
            // The small term ends the approach in a finite time.
            let rate = self.box_velocity.distance(lean.velocity()) / lag + 0.01;
            self.box_velocity = self.box_velocity.move_towards(lean.velocity(), rate * elapsed);
        } else {
            self.drift = DVec3::ZERO;
            self.box_velocity = lean.velocity();
        }
    }

    /// Adds the drops, splashes and flakes that may show.
    pub fn scatter(
        &self,
        step: &SimulationStep,
        landing: &mut LandingHeights,
        survivors: &mut Survivors,
        particles: &mut Precipitation,
    ) {
        let Some(paths) = &self.paths else { return };
        let seconds = step.scene.time().as_secs_f64();
        let eye = step.view.camera.eye - self.drift - paths.mean_velocity.as_dvec3() * seconds;
        // The box tilts along its own velocity however slow that is, so that it never swings about.
        let lean = Lean::new(self.box_velocity, self.box_velocity.normalize_or(Vec2::X));
        let mut scatter = CubeScatter {
            cone: step.cone,
            wide_cone: &step.cone.widen(),
            paths,
            landing,
            is_snow: step.view.weather.kind() == Kind::Snow,
            volume: &FallVolume::new(&paths.fall, lean, paths.mean_velocity.into()),
            particles,
        };
        scatter.fill_cubes(eye, step.view.seed, survivors);
    }
}
