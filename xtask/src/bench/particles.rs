//! What 10,000 live particles cost the processor, and what emitters out of view do.

use std::f32::consts::PI;
use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Affine3A, Vec3, vec3};
use benilla::math::particle::{Atlas, CellRange, LifeCurve, LifeKey};
use benilla::{Camera, Emitter, Instance, Model, ModelDesc, Scene, Show, Texture, Track, View};
use serde_json::{Value, json};

use super::measure::{Repeats, cost, median};
use super::setup::{BackendKind, Bench};

/// The fountains in view stand in a square with this many to a side.
const SIDE: u16 = 10;
/// How many times as many stand behind the camera.
const UNSEEN: u16 = 100;
const STILLS: Repeats = Repeats { least: 5, most: 30, time: Duration::from_millis(500) };

/// A fountain of a hundred lit, spinning particles, which change their colour, size and cell.
fn fountain() -> Result<Model> {
    let key = |color, size| LifeKey { color, size };
    let keys =
        [key([255, 200, 90, 0], 0.02), key([255, 90, 0, 255], 0.05), key([90, 0, 0, 0], 0.03)];
    let head_cells = [CellRange { from: 0, to: 7 }, CellRange { from: 8, to: 15 }];
    let emitter = Emitter {
        atlas: Atlas::new(4, 4),
        over_life: LifeCurve { keys, head_cells, ..LifeCurve::default() },
        spin: 1.0,
        drag: 0.2,
        rate: Track::constant(68.0),
        life: Track::constant(1.5),
        speed: Track::constant(4.0),
        variation: Track::constant(0.2),
        vertical_range: Track::constant(0.4),
        horizontal_range: Track::constant(PI),
        gravity: Track::constant(4.0),
        ..Emitter::new(Texture::solid([255; 4]))
    };
    Ok(Model::new(ModelDesc { emitters: vec![emitter], ..ModelDesc::default() })?)
}

fn add_square(scene: &mut Scene, model: &Model, corner: Vec3) -> Result<()> {
    for index in 0..SIDE * SIDE {
        let place = corner + vec3((index / SIDE).into(), (index % SIDE).into(), 0.0) * 2.0;
        scene.add_instance(Instance::new(model.clone(), Affine3A::from_translation(place)))?;
    }
    Ok(())
}

/// Each figure is what the particles add to a frame that leaves them out.
pub fn run(bench: &Bench) -> Result<Value> {
    let model = fountain()?;
    let mut scene = Scene::new();
    add_square(&mut scene, &model, vec3(15.0, -9.0, 0.0))?;
    let camera = Camera::look_at(Vec3::Z * 6.0, Vec3::X * 24.0);
    let show = Show { sky: false, glow: false, ..Show::default() };
    let view = View { show, ..View::new(camera, bench.size) };
    let bare = View { show: Show { particles: false, ..show }, ..view.clone() };

    let mut report = json!({});
    for kind in [BackendKind::Wgpu, BackendKind::Vulkan] {
        let mut renderer = bench.renderer(kind)?;
        let without = cost(&mut renderer, &mut scene, |_| bare.clone())?;
        let with = cost(&mut renderer, &mut scene, |_| view.clone())?;
        report[kind.to_string()] = json!({
            "particles": renderer.plain.stats().particles,
            "plan": with.plan - without.plan,
            "submit": with.submit.zip(without.submit).map(|(with, without)| with - without),
            "frame": with.median - without.median,
        });
    }

    let mut renderer = bench.renderer(BackendKind::Wgpu)?;
    // Each step back in time is a new still.
    let stills = STILLS.time_each(|still| {
        scene.set_time(Duration::from_millis(100_000 - 130 * still as u64));
        Ok(renderer.plain.draw(&scene, &view)?)
    })?;
    report["still"] = json!(median(&stills));

    let alone = cost(&mut renderer, &mut scene, |_| view.clone())?;
    for square in 0..UNSEEN {
        add_square(&mut scene, &model, vec3(-50.0 - 20.0 * f32::from(square), -9.0, 0.0))?;
    }
    let crowded = cost(&mut renderer, &mut scene, |_| view.clone())?;
    report["unseen_x100"] = json!({ "plan_factor": crowded.plan / alone.plan });
    Ok(report)
}
