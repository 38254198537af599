//! How a frame's cost grows with lights, unseen tiles and instances, and what each backend costs.

use anyhow::Result;
use benilla::{Scene, View};
use serde_json::{Value, json};

use super::landscape::{Landscape, moving};
use super::measure::cost;
use super::setup::{BackendKind, Bench};

pub fn run(bench: &Bench, scene: &mut Scene, land: &mut Landscape) -> Result<Value> {
    let mut renderer = bench.renderer(BackendKind::Wgpu)?;
    let center = Landscape::center();
    let camera = land.camera(scene, center)?;
    let path = |frame| View::new(moving(camera, frame), bench.size);
    land.add_torches(scene, center, 256)?;
    land.add_trees(scene, 3000)?;
    let mut report = json!({});
    let mut last = cost(&mut renderer, scene, path)?;
    report["base"] = json!({ "instances": renderer.plain.stats().instances, "cost": last });
    for kind in [BackendKind::Vulkan, BackendKind::Cpu] {
        report[format!("base_{kind}")] = json!(cost(&mut bench.renderer(kind)?, scene, path)?);
    }
    type Growth = fn(&mut Landscape, &mut Scene) -> Result<()>;
    let steps: [(&str, Growth); 3] = [
        ("lights_x10", |land, scene| land.add_torches(scene, Landscape::center(), 2560)),
        ("tiles_x10", |land, scene| land.add_unseen_tiles(scene, 225)),
        ("instances_x10", |land, scene| land.add_trees(scene, 27_000)),
    ];
    for (key, grow) in steps {
        grow(land, scene)?;
        let now = cost(&mut renderer, scene, path)?;
        let factor = now.median / last.median;
        let instances = renderer.plain.stats().instances;
        report[key] = json!({ "factor": factor, "instances": instances, "cost": now });
        last = now;
    }
    Ok(report)
}
