//! What the heaviest rain, snow and sand cost the processor.

use anyhow::Result;
use benilla::math::weather::{Kind, Quality, Weather};
use benilla::{Scene, View};
use serde_json::{Value, json};

use super::landscape::Landscape;
use super::measure::cost;
use super::setup::{BackendKind, Bench};

/// Each weather is measured against an overcast sky, which has the same light, fog and clouds.
pub fn run(bench: &Bench, scene: &mut Scene, land: &mut Landscape) -> Result<Value> {
    let mut renderer = bench.renderer(BackendKind::Vulkan)?;
    let camera = land.camera(scene, Landscape::center())?;
    scene.sky.quality = Quality::Highest;
    let mut measure = |weather| {
        let path = |_| View { weather, ..View::new(camera, bench.size) };
        let cost = cost(&mut renderer, scene, path)?;
        anyhow::Ok((cost, renderer.plain.stats().particles))
    };
    let (overcast, _) = measure(Weather::new(Kind::Rain, 0.25))?;
    let mut report = json!({});
    for (name, kind) in [("rain", Kind::Rain), ("snow", Kind::Snow), ("sand", Kind::Sand)] {
        let (cost, particles) = measure(Weather::new(kind, 1.0))?;
        let plan = cost.plan - overcast.plan;
        report[name] = json!({
            "particles": particles,
            "plan": plan,
            "plan_per_10000": plan * 1e4 / particles as f64,
            "frame": cost.median - overcast.median,
        });
    }
    Ok(report)
}
