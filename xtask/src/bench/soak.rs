//! Visits a town again and again, with streaming and a new crowd each time. Memory must stay flat.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use benilla::glam::{Quat, Vec3};
use benilla::{Camera, Renderer, Size, View};
use serde_json::{Value, json};

use super::crowd::{Crowd, load_unit};
use super::measure::memory_mib;
use super::setup::{BackendKind, BenchArgs};
use super::town;
use super::world::{fail_on_errors, open};

const VISITS: u64 = 30;
const FRAMES_A_VISIT: usize = 12;
const UNITS: usize = 200;
/// Yards to the south, from where every tile of the town is out of reach.
const AWAY: f32 = 3000.0;
/// The most that the last third of the visits may hold, over the middle third. In the first, the
/// allocator and the pools still grow.
const MOST_GROWTH: f64 = 1.05;

pub fn run(args: &BenchArgs, data: &Path, model: &Path, kind: BackendKind) -> Result<Value> {
    let (mut world, mut scene) = open(data)?;
    let mut renderer = Renderer::new(kind.open(&args.options())?);
    let unit = load_unit(model)?;
    // Pixels take no memory that grows, and on a software adapter they take long.
    let views = town::listed_views(data, Size::new(160, 90))?;
    let mut held = Vec::new();
    for ((_, still), visit) in views.iter().cycle().zip(0..VISITS) {
        let eye = still.camera.eye.as_vec3();
        let mut stream_to = |scene: &mut _, place: Vec3| loop {
            fail_on_errors(world.stream(scene, place.truncate(), still.camera.far_clip))?;
            if !world.is_streaming() {
                return anyhow::Ok(());
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        stream_to(&mut scene, eye - Vec3::X * AWAY)?;
        let mut view = View { anisotropy: 1, ..still.clone() };
        renderer.render(&scene, &view)?;

        stream_to(&mut scene, eye)?;
        let crowd = Crowd::add(&mut scene, &unit, UNITS, eye, visit)?;
        for frame in 0..FRAMES_A_VISIT {
            scene.set_time(scene.time() + Duration::from_millis(100));
            crowd.step(&mut scene, frame)?;
            view.camera =
                Camera { forward: Quat::from_rotation_z(0.5) * view.camera.forward, ..view.camera };
            renderer.render(&scene, &view)?;
        }
        held.push(memory_mib("VmRSS").context("a process's memory is known only on Linux")?);
        crowd.remove(&mut scene)?;
    }
    let thirds = held.chunks(held.len().div_ceil(3));
    let peaks: Vec<f64> = thirds.map(|third| third.iter().copied().fold(0.0, f64::max)).collect();
    let [first, middle, last] = peaks[..] else { anyhow::bail!("the town has no camera") };
    ensure!(last <= middle * MOST_GROWTH, "memory grows from visit to visit: {held:.0?} MiB");
    Ok(json!({ "visits": VISITS, "first_mib": first, "middle_mib": middle, "last_mib": last }))
}
