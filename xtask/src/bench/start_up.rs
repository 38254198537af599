//! The time from the start of a process to its first picture, and that process's peak memory.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use benilla::{Renderer, Size, View};
use serde_json::{Value, json};

use super::measure::{median, memory_mib, ms};
use super::setup::{BackendKind, Bench, BenchArgs};
use super::town;
use super::world::{self, RADIUS, fail_on_errors, open};

/// The views that the folder lists, or else the one of the hills.
fn views(data: &Path, size: Size) -> Result<Vec<View>> {
    if !data.join("cameras.txt").exists() {
        return Ok(vec![world::view(size)]);
    }
    Ok(town::listed_views(data, size)?.into_iter().map(|(_, view)| view).collect())
}

/// What the child process of [`run`] does: draws one frame, says so, and goes on to draw every view
/// with every tile resident to find its peak memory.
pub fn first_frame(args: &BenchArgs, data: &Path, kind: BackendKind) -> Result<()> {
    let views = views(data, args.size.unwrap_or(Size::new(1920, 1080)))?;
    let first = views.last().context("there is no camera")?;
    let (renderer, loaded) = std::thread::scope(|scope| {
        let loading = scope.spawn(|| {
            let (mut world, mut scene) = open(data)?;
            fail_on_errors(world.load_view(&mut scene, &first.camera, first.size))?;
            anyhow::Ok((world, scene))
        });
        (kind.open(&args.options()).map(Renderer::new), loading.join())
    });
    let mut renderer = renderer?;
    let (mut world, mut scene) = loaded.ok().context("loading panicked")??;
    renderer.render(&scene, first)?;
    println!("drawn");
    fail_on_errors(world.load_around(&mut scene, first.camera.eye.as_vec3().truncate(), RADIUS))?;
    for view in &views {
        (0..10).try_for_each(|_| renderer.draw(&scene, view))?;
    }
    if let Some(peak) = memory_mib("VmHWM") {
        println!("{peak}");
    }
    Ok(())
}

/// Peak memory is known only on Linux.
pub fn run(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    let mut times = Vec::new();
    let mut peaks = Vec::new();
    // The first run warms the driver's shader cache.
    for run in 0..4 {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["bench", "--first-frame", &kind.to_string()]);
        command.args(["--adapter", &bench.adapter.name]);
        command.args(["--size", &bench.size.to_string(), "--data"]).arg(data);
        let begun = Instant::now();
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        lines.next().context("the first frame failed")??;
        times.extend((run > 0).then(|| ms(begun.elapsed())));
        let peak = lines.next().transpose()?.and_then(|line| line.parse::<f64>().ok());
        peaks.extend(peak.filter(|_| run > 0));
        child.wait()?;
    }
    Ok(json!({ "first_frame_ms": median(&times), "peak_resident_mib": median(&peaks) }))
}
