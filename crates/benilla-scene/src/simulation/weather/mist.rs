//! Where the puffs of mist are.
//!
//! Each place for a puff takes its turn once in the longest life, and is filled by chance. So there
//! are never too many, and a still needs to look back no farther than that.

use benilla_math::random::Rng;
use benilla_math::weather::mist::{LONGEST_LIFE, PUFFS, Puff, SIDE};
use benilla_math::weather::{Kind, Lean};
use glam::{DVec3, Vec3};

use crate::simulation::step::SimulationStep;
use crate::simulation::weather::births::Births;
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::MistPuff;

/// The seconds between chances of a new puff.
const PERIOD: f32 = LONGEST_LIFE / PUFFS as f32;
/// The radius of a sphere around a puff.
const RADIUS: f32 = 0.71 * SIDE;
/// Tells mist's random numbers from the others of a seed.
const STREAM: i64 = 1;

/// A puff, with the eye that its start is an offset from.
#[derive(Clone, Copy, Debug)]
struct BornPuff {
    puff: Puff,
    eye: DVec3,
    kind: Kind,
}

/// What mist keeps from frame to frame.
#[derive(Debug)]
pub(super) struct MistSimulation {
    puffs: Births<Option<BornPuff>>,
}

impl MistSimulation {
    pub fn new() -> Self {
        Self { puffs: Births::new(PUFFS, PERIOD.into()) }
    }

    pub fn advance(&mut self, step: &SimulationStep, lean: Lean, landing: &mut LandingHeights) {
        let weather = step.view.weather;
        let mist = weather.mist(step.scene.sky.quality);
        self.puffs.advance(step, |number, age| {
            let mut rng = Rng::new(step.view.seed).at(STREAM).at(number);
            let mist = mist.filter(|mist| rng.unit() < mist.per_second * PERIOD)?;
            let eye_then = -lean.velocity() * age;
            let ground = |point: Vec3| landing.fine(eye_then + point.truncate());
            Some(BornPuff {
                puff: mist.puff(lean, || rng.unit(), ground),
                eye: step.view.camera.eye + eye_then.extend(0.0).as_dvec3(),
                kind: weather.kind(),
            })
        });
    }

    /// Adds the puffs that may show.
    pub fn scatter(
        &self,
        step: &SimulationStep,
        landing: &mut LandingHeights,
        puffs: &mut Vec<MistPuff>,
    ) {
        for (born, age) in self.puffs.iter(step) {
            let Some(BornPuff { puff, eye, kind }) = *born else { continue };
            let fade = puff.fade(age);
            if fade == 0.0 {
                continue;
            }
            let puff = Puff { start: puff.start + (eye - step.view.camera.eye).as_vec3(), ..puff };
            let center = puff.center(age, |point| landing.fine(point.truncate()));
            if step.cone.sees(center.into(), RADIUS) {
                puffs.push(MistPuff { center, fade, kind });
            }
        }
    }
}
