//! Whole frames of the game folder with a crowd on it, in which every unit and light moves.

use std::f32::consts::TAU;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use benilla::data::{Files, Subject};
use benilla::glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use benilla::math::animation::AnimationId;
use benilla::math::color::Rgb8;
use benilla::math::light::PointLight;
use benilla::math::random::Rng;
use benilla::{Instance, InstanceId, LightId, Mark, MarkId, Name, Playback, Scene, View};
use serde_json::{Value, json};

use super::landscape::turning;
use super::measure::{Cost, SceneFrames, drawn};
use super::setup::{BackendKind, Bench};
use super::world::{self, EYE};

const SIZES: [usize; 2] = [200, 2000];
const LIGHTS: usize = 20;
const ROW_LENGTH: usize = 20;
/// Yards between neighbours.
const SPACING: f32 = 2.0;
/// Yards from the eye to the first row.
const FIRST_ROW: f32 = 15.0;

/// Units and lights, each with the place that it circles.
pub struct Crowd {
    marks: Vec<MarkId>,
    units: Vec<(InstanceId, Vec2)>,
    lights: Vec<(LightId, Vec2)>,
}

impl Crowd {
    /// Adds copies of `unit`, each at its own moment of Stand, with a tint, a shadow and a name.
    /// They stand north of `eye`.
    pub fn add(
        scene: &mut Scene,
        unit: &Instance,
        count: usize,
        eye: Vec3,
        seed: u64,
    ) -> Result<Self> {
        let place_in_rows = |number| eye.truncate() + offset_in_rows(number);
        let mut marks = Vec::new();
        let mut rng = Rng::new(seed);
        let stand = unit.model.sequence(AnimationId::STAND.0);
        let mut units = Vec::new();
        for number in 0..count {
            let rig = scene.add_rig()?;
            scene
                .set_tint(rig, Rgb8::from_hex(rng.bits() as u32 & 0xFF_FFFF | 0x80_8080).into())?;
            let started = Duration::from_secs_f32(rng.range(0.0, 10.0));
            let playback = Playback { sequence: stand, started, ..unit.playback };
            let id = scene.add_instance(Instance { rig: Some(rig), playback, ..unit.clone() })?;
            marks.push(scene.add_mark(Mark::Shadow(id))?);
            marks.push(scene.add_mark(Name::over(id, &format!("Unit {number}"), Rgb8::WHITE))?);
            units.push((id, place_in_rows(number)));
        }
        let mut lights = Vec::new();
        for number in 0..LIGHTS {
            let id = scene.add_light(PointLight::new(eye, Vec3::ONE))?;
            lights.push((id, place_in_rows(number * count / LIGHTS + number)));
        }
        Ok(Self { marks, units, lights })
    }

    /// Takes out all that [`add`](Self::add) has added.
    pub fn remove(self, scene: &mut Scene) -> Result<()> {
        for mark in self.marks {
            scene.remove_mark(mark)?;
        }
        for (id, _) in self.units {
            let rig = scene.remove_instance(id)?.rig.context("a unit has lost its rig")?;
            scene.remove_rig(rig)?;
        }
        for (id, _) in self.lights {
            scene.remove_light(id)?;
        }
        Ok(())
    }

    /// Moves everything on, as a client does once a frame.
    pub fn step(&self, scene: &mut Scene, frame: usize) -> Result<()> {
        let angle = |number: usize| TAU * frame as f32 / 240.0 + number as f32;
        for (number, &(id, home)) in self.units.iter().enumerate() {
            let feet = on_ground(scene, home + Vec2::from_angle(angle(number)) * 0.5)?;
            let light = scene.unit_light(feet);
            let facing = Quat::from_rotation_z(angle(number));
            scene.edit_instance(id, |unit| {
                unit.transform = Affine3A::from_rotation_translation(facing, feet);
                unit.light = light;
            })?;
        }
        for (number, &(id, home)) in self.lights.iter().enumerate() {
            let below = on_ground(scene, home + Vec2::from_angle(angle(number)) * 3.0)?;
            let light = PointLight::new(below + Vec3::Z * 2.0, Vec3::new(1.0, 0.6, 0.3));
            scene.set_light(id, light)?;
        }
        Ok(())
    }
}

/// Where a unit stands, from the eye. The camera faces north, which is +x.
fn offset_in_rows(number: usize) -> Vec2 {
    let row = (number / ROW_LENGTH) as f32;
    let column = (number % ROW_LENGTH) as f32 - (ROW_LENGTH - 1) as f32 / 2.0;
    vec2(FIRST_ROW + row * SPACING, column * SPACING)
}

fn on_ground(scene: &Scene, place: Vec2) -> Result<Vec3> {
    Ok(place.extend(scene.ground_height(place).context("the crowd has no ground")?))
}

pub fn load_unit(model: &Path) -> Result<Instance> {
    let mut scene = Scene::new();
    let subject = Subject::from_disk(&mut scene, model, &Files::default())?;
    let id = subject.instances.first().context("the unit is not an M2")?;
    Ok(scene.instance(*id)?.clone())
}

pub fn frames(bench: &Bench, data: &Path, model: &Path, kind: BackendKind) -> Result<Value> {
    let mut renderer = bench.renderer(kind)?;
    let unit = load_unit(model)?;
    let still = world::view(bench.size);
    let mut report = json!({});
    for count in SIZES {
        let mut scene = world::load(data, true)?;
        let crowd = Crowd::add(&mut scene, &unit, count, EYE, bench.seed)?;
        let step = |scene: &mut Scene, frame| {
            // By then every unit has started.
            scene.set_time(scene.time() + Duration::from_secs(10));
            crowd.step(scene, frame)?;
            Ok(View { camera: turning(still.camera, frame), ..still.clone() })
        };
        let cost = Cost::of(&mut SceneFrames { renderer: &mut renderer, scene: &mut scene, step })?;
        let key = format!("{count}_units");
        report[&key] = json!(cost);
        report[&key]["drawn"] = drawn(&renderer);
    }
    Ok(report)
}
