//! Whole frames of a game folder, from the view for which the public benilla client was measured.

use std::path::Path;

use anyhow::{Context, Result};
use benilla::data::{Files, Report, World};
use benilla::glam::{Vec3, vec3};
use benilla::math::light::PointLight;
use benilla::{Camera, Scene, Size, View};
use serde_json::{Value, json};

use super::landscape::{moving, turning};
use super::measure::{cost, drawn};
use super::setup::{BackendKind, Bench};

pub const EYE: Vec3 = vec3(-8949.95, -132.49, 110.0);
pub const MAP: &str = "Azeroth";
/// The radius within which tiles are loaded. It reaches the corners of the view at the far clip.
pub const RADIUS: f32 = 1300.0;
/// The anisotropy at which the public client was measured.
pub const ANISOTROPY: u8 = 8;

pub fn view(size: Size) -> View {
    let forward = vec3(1.0, 0.0, -8f32.to_radians().tan());
    View {
        anisotropy: ANISOTROPY,
        ..View::new(Camera { forward, ..Camera::look_at(EYE, Vec3::ZERO) }, size)
    }
}

/// Fails if loading had an error, since a figure for a map with parts missing would mislead.
pub fn fail_on_errors(report: Report) -> Result<()> {
    report.errors.into_iter().next().map_or(Ok(()), |error| Err(error.into()))
}

pub fn open(data: &Path) -> Result<(World, Scene)> {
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
    let path = |frame| View { camera: turning(still.camera, frame), ..still.clone() };
    report["doodads"] = json!(cost(&mut renderer, &mut scene, path)?);
    report["doodads"]["drawn"] = drawn(&renderer);
    let path = |frame| View { camera: moving(still.camera, frame), ..still.clone() };
    report["doodads_moving"] = json!(cost(&mut renderer, &mut scene, path)?);
    Ok(report)
}
