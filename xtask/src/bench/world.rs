//! Whole frames of a game folder, from the view for which the public benilla client was measured.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use benilla::data::{Files, Report, World};
use benilla::glam::{Vec2, Vec3, vec3};
use benilla::math::light::PointLight;
use benilla::{Camera, Scene, Size, View};
use serde_json::{Value, json};

use super::landscape::moving;
use super::measure::{FrameSource, Repeats, SceneFrames, cost, median, ms, quantile};
use super::setup::{BackendKind, Bench, BenchArgs};

pub const EYE: Vec3 = vec3(-8949.95, -132.49, 110.0);
pub const MAP: &str = "Azeroth";
/// The radius within which tiles are loaded. It reaches the corners of the view at the far clip.
const RADIUS: f32 = 1300.0;

fn view(size: Size) -> View {
    let forward = vec3(1.0, 0.0, -8f32.to_radians().tan());
    View {
        anisotropy: 8,
        ..View::new(Camera { forward, ..Camera::look_at(EYE, Vec3::ZERO) }, size)
    }
}

/// Fails if loading had an error, since a figure for a map with parts missing would mislead.
pub fn fail_on_errors(report: Report) -> Result<()> {
    report.errors.into_iter().next().map_or(Ok(()), |error| Err(error.into()))
}

fn open(data: &Path) -> Result<(World, Scene)> {
    let mut scene = Scene::new();
    Ok((World::open(&Files::open(data)?, MAP, &mut scene)?, scene))
}

/// The tiles around the eye, with their doodads or without.
pub fn load(data: &Path, doodads: bool) -> Result<Scene> {
    let (mut world, mut scene) = open(data)?;
    fail_on_errors(world.load_around(&mut scene, EYE.truncate(), RADIUS))?;
    let unwanted: Vec<_> = scene.instances().filter(|_| !doodads).map(|(id, _)| id).collect();
    unwanted.into_iter().try_for_each(|id| scene.remove_instance(id).map(drop))?;
    Ok(scene)
}

/// The lines `x y z r g b` of the folder's `lights.txt`.
fn extra_lights(data: &Path) -> Result<Vec<PointLight>> {
    let path = data.join("lights.txt");
    let text =
        std::fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    let light = |line: &str| {
        let numbers =
            line.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>().ok()?;
        let [x, y, z, r, g, b] = numbers.try_into().ok()?;
        Some(PointLight::new(vec3(x, y, z), vec3(r, g, b)))
    };
    lines
        .map(|line| {
            light(line).with_context(|| format!("{}: {line:?} is not x y z r g b", path.display()))
        })
        .collect()
}

pub fn frames(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    let mut renderer = bench.renderer(kind)?;
    let still = view(bench.size);
    let lights = extra_lights(data)?;
    let mut report = json!({});
    let mut scene = load(data, false)?;
    for count in [0, 29, 256] {
        for &light in lights.iter().take(count).skip(scene.lights().count()) {
            scene.add_light(light)?;
        }
        report[format!("{count}_lights")] =
            json!(cost(&mut renderer, &mut scene, |_| still.clone())?);
    }
    scene = load(data, true)?;
    report["doodads"] = json!(cost(&mut renderer, &mut scene, |_| still.clone())?);
    let path = |frame| View { camera: moving(still.camera, frame), ..still.clone() };
    report["doodads_moving"] = json!(cost(&mut renderer, &mut scene, path)?);
    let stats = renderer.plain.stats();
    report["drawn"] = json!({ "draws": stats.draws, "triangles": stats.triangles, "chunks": stats.chunks, "instances": stats.instances });
    Ok(report)
}

/// Flies north at half a yard a frame, with tiles loading ahead and leaving behind.
pub fn streaming(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    const START: Vec2 = Vec2::new(-900.0, 0.0);
    let (mut world, mut scene) = open(data)?;
    let mut renderer = bench.renderer(kind)?;
    let still = view(bench.size);
    fail_on_errors(world.load_around(&mut scene, EYE.truncate() + START, still.camera.far_clip))?;
    let mut problems = Report::default();
    let mut resident = std::collections::BTreeSet::new();
    let step = |scene: &mut Scene, frame: usize| {
        let at = EYE.truncate() + START + Vec2::X * (0.5 * frame as f32);
        problems.errors.extend(world.stream(scene, at, still.camera.far_clip).errors);
        resident.extend(scene.tiles().map(|tile| tile.id()));
        let eye = at.extend(scene.ground_height(at).unwrap_or(0.0) + 30.0).as_dvec3();
        View { camera: Camera { eye, ..still.camera }, ..still.clone() }
    };
    let mut flight = SceneFrames { renderer: &mut renderer, scene: &mut scene, step };
    (0..3).try_for_each(|_| flight.draw(0))?;
    let times = Repeats { least: 20, most: 3600, time: Duration::from_secs(10) }
        .time_each(|at| flight.draw(at))?;
    flight.wait()?;
    fail_on_errors(problems)?;
    let median = median(&times);
    let p99 = quantile(&times, 0.99);
    let worst = times.iter().copied().fold(0.0, f64::max);
    Ok(
        json!({ "frames": times.len(), "tiles_visited": resident.len(), "median": median, "p99": p99, "worst": worst }),
    )
}

/// What the child process of [`start_up`] does: draws one frame, says so, and goes on drawing
/// with every tile resident to find its peak memory.
pub fn first_frame(args: &BenchArgs, data: &Path, kind: BackendKind) -> Result<()> {
    let still = view(args.size.unwrap_or(Size::new(1920, 1080)));
    let (renderer, loaded) = std::thread::scope(|scope| {
        let loading = scope.spawn(|| {
            let (mut world, mut scene) = open(data)?;
            fail_on_errors(world.load_view(&mut scene, &still.camera, still.size))?;
            anyhow::Ok((world, scene))
        });
        (kind.open(&args.options()).map(benilla::Renderer::new), loading.join())
    });
    let mut renderer = renderer?;
    let (mut world, mut scene) = loaded.ok().context("loading panicked")??;
    renderer.render(&scene, &still)?;
    println!("drawn");
    fail_on_errors(world.load_around(&mut scene, EYE.truncate(), RADIUS))?;
    (0..10).try_for_each(|_| renderer.draw(&scene, &still))?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("{}", status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default());
    Ok(())
}

/// From the start of a process to its first picture, and that process's peak memory on Linux.
pub fn start_up(bench: &Bench, data: &Path, kind: BackendKind) -> Result<Value> {
    let mut times = Vec::new();
    let mut peaks = Vec::new();
    // The first run warms the driver's shader cache.
    for run in 0..4 {
        let mut command = Command::new(std::env::current_exe()?);

        command.args([
            "bench",
            "--first-frame",
            &kind.to_string(),
            "--adapter",
            &bench.adapter.name,
        ]);
        command.args(["--size", &bench.size.to_string(), "--data"]).arg(data);
        let begun = Instant::now();
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        lines.next().context("the first frame failed")??;
        times.extend((run > 0).then(|| ms(begun.elapsed())));
        let peak = lines
            .next()
            .transpose()?
            .and_then(|it| it.trim_end_matches("kB").trim().parse::<f64>().ok());
        peaks.extend(peak.filter(|_| run > 0).map(|kib| kib / 1024.0));
        child.wait()?;
    }
    Ok(json!({ "first_frame_ms": median(&times), "peak_resident_mib": median(&peaks) }))
}
