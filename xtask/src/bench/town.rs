//! Whole frames of a town, from the cameras that its folder lists and from seeded ones.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Context, Result};
use benilla::glam::{Vec2, Vec3, vec2};
use benilla::math::daylight::TimeOfDay;
use benilla::math::random::Rng;
use benilla::{Bounds, Camera, Scene, Size, View};
use serde_json::{Value, json};

use super::landscape::turning;
use super::measure::{cost, drawn};
use super::setup::{BackendKind, Bench};
use super::world::{ANISOTROPY, fail_on_errors, open};

/// The game's highest density, at which the public client was measured.
const CLUTTER_DENSITY: u16 = 48;
/// How far above the floor each seeded camera is, in yards.
const SEEDED_HEIGHTS: [f32; 5] = [2.0, 2.0, 2.0, 2.0, 40.0];

/// A view with a name.
pub type NamedView = (String, View);

/// A scene with every tile of the folder.
pub fn load(town: &Path) -> Result<Scene> {
    let (mut world, mut scene) = open(town)?;
    fail_on_errors(world.load(&mut scene, world.tiles().to_vec()))?;
    Ok(scene)
}

/// The views of the folder's `cameras.txt`.
pub fn listed_views(town: &Path, size: Size) -> Result<Vec<NamedView>> {
    let path = town.join("cameras.txt");
    let text =
        std::fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    let named_view = |line| {
        parse_view(line, size).with_context(|| {
            format!("{}: {line:?} is not name x y z lookx looky lookz minute", path.display())
        })
    };
    lines.map(named_view).collect()
}

fn parse_view(line: &str, size: Size) -> Option<NamedView> {
    let mut words = line.split_whitespace();
    let name = words.next()?.to_owned();
    let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [x, y, z, look_x, look_y, look_z, minute] = numbers.try_into().ok()?;
    let camera = Camera::look_at(Vec3::new(x, y, z), Vec3::new(look_x, look_y, look_z));
    Some((name, view(camera, f64::from(minute) / 1440.0, size)))
}

fn view(camera: Camera, day_fraction: f64, size: Size) -> View {
    View {
        time: TimeOfDay::from_fraction(day_fraction),
        anisotropy: ANISOTROPY,
        clutter_density: CLUTTER_DENSITY,
        ..View::new(camera, size)
    }
}

/// The box of the largest building.
pub fn bounds(scene: &Scene) -> Result<Bounds> {
    let boxes = scene.buildings().map(|(_, building, at)| building.bounds().transformed(&at));
    let largest = boxes.max_by(|a, b| a.half_size().length().total_cmp(&b.half_size().length()));
    largest.context("the town has no building")
}

/// Views from anywhere in the largest building's box, facing any way, at any hour.
fn seeded_views(scene: &Scene, seed: u64, size: Size) -> Result<Vec<NamedView>> {
    let Bounds { min, max } = bounds(scene)?;
    let mut rng = Rng::new(seed);
    let mut views = Vec::new();
    for (number, height) in SEEDED_HEIGHTS.into_iter().enumerate() {
        let place = vec2(rng.range(min.x, max.x), rng.range(min.y, max.y));
        let ground = scene.ground_height(place).context("the town has no ground")?;
        let floor = scene.floor_height(place.extend(ground + 3.0)).unwrap_or(ground);
        let eye = place.extend(floor + height);
        let forward = Vec2::from_angle(rng.range(0.0, TAU)).extend(-height / 100.0);
        let camera = Camera::look_at(eye, eye + forward * 100.0);
        views.push((format!("seeded_{number}"), view(camera, rng.unit().into(), size)));
    }
    Ok(views)
}

pub fn frames(bench: &Bench, town: &Path, kind: BackendKind) -> Result<Value> {
    let mut renderer = bench.renderer(kind)?;
    let mut scene = load(town)?;
    let mut views = listed_views(town, bench.size)?;
    views.extend(seeded_views(&scene, bench.seed, bench.size)?);
    let mut report = json!({});
    for (name, still) in views {
        let path = |frame| View { camera: turning(still.camera, frame), ..still.clone() };
        report[&name] = json!(cost(&mut renderer, &mut scene, path)?);
        report[&name]["drawn"] = drawn(&renderer);
    }
    Ok(report)
}
