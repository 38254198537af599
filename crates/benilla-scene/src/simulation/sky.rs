//! The simulation of the sky, the weather and the glares.

use benilla_math::random::Rng;
use benilla_math::sky::clouds::Lighting;
use benilla_math::sky::replaces_sky;

use crate::model::Model;
use crate::simulation::clouds::CloudField;
use crate::simulation::fade::Weighted;
use crate::simulation::glare::{GlareSimulation, GlareSprite};
use crate::simulation::stars::{self, Star};
use crate::simulation::step::SimulationStep;
use crate::simulation::view_cone::ViewCone;
use crate::simulation::weather::WeatherSimulation;
use crate::simulation::weather::particles::Precipitation;

/// The sky, the weather and the glares of one frame. Positions are offsets from the eye.
#[derive(Clone, Copy, Debug)]
pub struct SkySnapshot<'a> {
    /// The sides of the view, which the particles have been culled to.
    pub cone: ViewCone,
    /// A ghost's skybox, or that of the building that the eye is in or has just left.
    pub skybox: Option<Weighted<&'a Model>>,
    /// Whether the skybox hides the ordinary sky. The clouds are not kept up while it does.
    pub is_replaced: bool,
    /// The seed's stars, for a sky that has no model of them.
    pub stars: &'a [Star],
    /// The clouds' texture.
    pub clouds: &'a CloudField,
    /// The rain, snow, sand and mist that may show.
    pub precipitation: &'a Precipitation,
    /// The sun's glare and the white moon's.
    pub glares: [GlareSprite; 2],
    /// How much the sun dazzles the eye, from 0 to 1.
    pub look_factor: f32,
}

/// What the sky keeps from frame to frame, for one seed.
#[derive(Debug)]
pub(super) struct SkySimulation {
    seed: u64,
    stars: Vec<Star>,
    clouds: CloudField,
    weather: WeatherSimulation,
    glares: GlareSimulation,
}

impl SkySimulation {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            stars: stars::generate(Rng::new(seed).at(0)),
            clouds: CloudField::new(seed),
            weather: WeatherSimulation::new(),
            glares: GlareSimulation::default(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn advance<'a>(
        &'a mut self,
        step: &SimulationStep<'a>,
        building_skybox: Option<Weighted<&'a Model>>,
    ) -> SkySnapshot<'a> {
        let view = step.view;
        let sees_outside = step.visibility.sees_outside();
        let skybox = if view.ghost {
            ghost_skybox(step).filter(|_| sees_outside || building_skybox.is_some())
        } else {
            building_skybox
        };
        let skybox_weight = skybox.map_or(0.0, |skybox| skybox.weight);
        let is_replaced = replaces_sky(skybox_weight);
        if sees_outside && !is_replaced {
            let storm = view.weather.storm_weight();
            let lighting = Lighting::new(&step.surroundings.record, view.time, storm);
            self.clouds.update(step.scene.time().as_secs_f64(), lighting);
        }
        let glares = self.glares.advance(step, &self.clouds, skybox_weight);
        SkySnapshot {
            cone: step.cone,
            skybox,
            is_replaced,
            stars: &self.stars,
            clouds: &self.clouds,
            precipitation: self.weather.advance(step),
            glares,
            look_factor: self.glares.look_factor(step),
        }
    }
}

/// A ghost's skybox does not fade.
fn ghost_skybox<'a>(step: &SimulationStep<'a>) -> Option<Weighted<&'a Model>> {
    let sky = &step.scene.sky;
    let model = sky.skyboxes.get(sky.daylight.ghost_skybox()?)?;
    Some(Weighted { value: model, weight: 1.0 })
}
