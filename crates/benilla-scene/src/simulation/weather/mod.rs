//! The particles of the weather: rain, snow, sand and mist.

mod births;
mod cubes;
mod fall;
mod height_map;
mod landing;
mod mist;
pub(crate) mod particles;
mod paths;
mod sand;
#[cfg(test)]
mod tests;
mod volume;

use benilla_math::weather::{Lean, VELOCITY_WINDOW_MS};
use glam::Vec2;

use crate::simulation::lanes::Survivors;
use crate::simulation::step::SimulationStep;
use crate::simulation::weather::births::Births;
use crate::simulation::weather::fall::FallSimulation;
use crate::simulation::weather::landing::{LandingCache, LandingHeights};
use crate::simulation::weather::mist::MistSimulation;
use crate::simulation::weather::particles::Precipitation;
use crate::simulation::weather::sand::SandSimulation;

/// What the weather keeps from frame to frame.
#[derive(Debug)]
pub(super) struct WeatherSimulation {
    /// The player's velocity in each of the last milliseconds.
    velocities: Births<Vec2>,
    landing: LandingCache,
    fall: FallSimulation,
    sand: SandSimulation,
    mist: MistSimulation,
    survivors: Survivors,
    particles: Precipitation,
}

impl WeatherSimulation {
    pub fn new() -> Self {
        Self {
            velocities: Births::new(VELOCITY_WINDOW_MS, 1e-3),
            landing: LandingCache::default(),
            fall: FallSimulation::default(),
            sand: SandSimulation::new(),
            mist: MistSimulation::new(),
            survivors: Survivors::default(),
            particles: Precipitation::default(),
        }
    }

    pub fn advance(&mut self, step: &SimulationStep) -> &Precipitation {
        let lean = self.lean(step);
        let mut landing = LandingHeights::new(step, &mut self.landing);
        self.fall.advance(step, lean);
        self.sand.advance(step, lean);
        self.mist.advance(step, lean, &mut landing);

        self.particles.clear();
        if step.surroundings.submerged.is_none() && step.visibility.shows_weather() {
            self.fall.scatter(step, &mut landing, &mut self.survivors, &mut self.particles);
            self.sand.scatter(step, &mut landing, &mut self.survivors, &mut self.particles.grains);
            self.mist.scatter(step, &mut landing, &mut self.particles.mist);
        }
        &self.particles
    }

    fn lean(&mut self, step: &SimulationStep) -> Lean {
        let player = step.view.player;
        self.velocities.advance(step, |_, _| player.velocity);
        let total: Vec2 = self.velocities.iter(step).map(|(velocity, _)| velocity).sum();
        let camera_facing = step.cone.right.truncate().perp().normalize_or(Vec2::X);
        let facing = player.facing.map_or(camera_facing, Vec2::from_angle);
        Lean::new(total / VELOCITY_WINDOW_MS as f32, facing)
    }
}
