//! Flights over a map while its tiles load ahead and leave behind.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use benilla::glam::Vec2;
use benilla::{Camera, Scene, View};
use serde_json::{Value, json};

use super::measure::{FrameSource, Repeats, SceneFrames, median, quantile};
use super::setup::{BackendKind, Bench};
use super::town;
use super::world::{self, EYE, fail_on_errors, open};

const YARDS_A_FRAME: f32 = 0.5;
/// Yards above the ground.
const HEIGHT: f32 = 30.0;

pub fn over_hills(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    fly_north(bench, data, kind, EYE.truncate() - Vec2::X * 900.0, 3600)
}

/// Starts so far south that the town is not yet loaded, and ends in its middle.
pub fn into_town(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    const YARDS: f32 = 1800.0;
    let middle = town::bounds(&town::load(data)?)?.center().truncate();
    fly_north(bench, data, kind, middle - Vec2::X * YARDS, (YARDS / YARDS_A_FRAME) as usize)
}

fn fly_north(
    bench: &Bench,
    data: &Path,
    kind: BackendKind,
    start: Vec2,
    frames: usize,
) -> Result<Value> {
    let (mut world, mut scene) = open(data)?;
    let mut renderer = bench.renderer(kind)?;
    let still = world::view(bench.size);
    fail_on_errors(world.load_around(&mut scene, start, still.camera.far_clip))?;
    let mut visited = BTreeSet::new();
    let step = |scene: &mut Scene, frame: usize| {
        let at = start + Vec2::X * (YARDS_A_FRAME * frame as f32);
        fail_on_errors(world.stream(scene, at, still.camera.far_clip))?;
        visited.extend(scene.tiles().map(|tile| tile.id()));
        let height = scene.ground_height(at).map_or(EYE.z, |ground| ground + HEIGHT);
        let camera = Camera { eye: at.extend(height).as_dvec3(), ..still.camera };
        Ok(View { camera, ..still.clone() })
    };
    let mut flight = SceneFrames { renderer: &mut renderer, scene: &mut scene, step };
    (0..3).try_for_each(|_| flight.draw(0))?;
    let repeats = Repeats { least: 20, most: frames, time: Duration::from_secs(10) };
    let times = repeats.time_each(|frame| flight.draw(frame))?;
    flight.wait()?;
    // A frame over the town costs more than one over nothing, so each is held against those near it.
    let worst_spike = times
        .chunks(120)
        .map(|near| near.iter().copied().fold(0.0, f64::max) / median(near))
        .fold(0.0, f64::max);
    Ok(json!({
        "frames": times.len(),
        "tiles_visited": visited.len(),
        "median": median(&times),
        "p99": quantile(&times, 0.99),
        "worst": times.iter().copied().fold(0.0, f64::max),
        "worst_over_local_median": worst_spike,
    }))
}
