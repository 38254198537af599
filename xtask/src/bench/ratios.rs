//! Terrain and glow against the baseline, on one adapter in one run.

use anyhow::{Result, ensure};
use benilla::glam::{Vec2, Vec3, vec3};
use benilla::math::daylight::{TimeOfDay, sun_direction};
use benilla::math::fog::Fog;
use benilla::math::light::Sun;
use benilla::{AdapterKind, Camera, Glow, Overrides, PassTime, Picture, Scene, Show, View};
use serde_json::{Value, json};

use super::direct::Direct;
use super::landscape::{Landscape, moving};
use super::measure::{Cost, FrameSource, cost};
use super::setup::{BackendKind, Bench};

const CAMERAS: usize = 3;
/// The share of pixels on which the two must agree within 4 bytes, as GPU and CPU must.
const SAME_PICTURE: f64 = 0.995;

/// The baseline renderer, drawing the views of a path.
struct Baseline<'a, F> {
    direct: &'a mut Direct,
    path: F,
}

impl<F: Fn(usize) -> View> FrameSource for Baseline<'_, F> {
    fn draw(&mut self, frame: usize) -> Result<()> {
        self.direct.draw(&(self.path)(frame))
    }
    fn wait(&mut self) -> Result<()> {
        self.direct.wait()
    }
    fn passes(&mut self, frame: usize) -> Result<Vec<PassTime>> {
        self.direct.passes(&(self.path)(frame))
    }
}

/// Terrain and glow alone, in Elwynn's noon fog.
fn view(bench: &Bench, camera: Camera) -> View {
    let direction = sun_direction(TimeOfDay::NOON);
    let ambient = vec3(0.4, 0.45, 0.55);
    let diffuse = vec3(1.0, 0.75, 0.4);
    let specular = vec3(1.0, 0.95, 0.85);
    View {
        show: Show { water: false, models: false, sky: false, horizon: false, ..Show::default() },
        overrides: Overrides {
            sun: Some(Sun { direction, ambient, diffuse, specular }),
            fog: Some(Fog { color: vec3(77.0, 120.0, 143.0) / 255.0, start: 125.0, end: 500.0 }),
            glow: Some(Glow::default()),
            ..Overrides::default()
        },
        ..View::new(camera, bench.size)
    }
}

fn agreement(a: &Picture, b: &Picture) -> f64 {
    let pixels = a.rgba().chunks(4).zip(b.rgba().chunks(4));
    let close = pixels.filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 4)).count();
    close as f64 / a.size().area() as f64
}

/// The ratios, baseline over ours, and the figures behind them. `scene` must have no lights.
pub fn run(bench: &Bench, scene: &mut Scene, land: &mut Landscape, center: Vec2) -> Result<Value> {
    let mut ours = bench.renderer(BackendKind::Wgpu)?;
    let mut direct = Direct::new(&bench.adapter.name, scene, bench.size, Glow::default())?;
    let cameras = (0..CAMERAS).map(|_| land.camera(scene, center)).collect::<Result<Vec<_>>>()?;
    let mut ratios = json!({});
    let mut detail = json!({});
    let mut glow = [0.0; 2];
    for lights in [0, 29, 256] {
        land.add_torches(scene, center, lights)?;
        direct.set_lights(scene);
        let key = format!("frame_{lights}_lights");
        let mut sums = [0.0; 2];
        let mut rows = Vec::new();
        for (at, &camera) in cameras.iter().enumerate() {
            let still = view(bench, camera);
            let same = agreement(&ours.plain.render(scene, &still)?, &direct.render(&still)?);
            ensure!(
                same >= SAME_PICTURE,
                "the baseline draws another picture: {same:.4} of pixels agree"
            );
            // The first camera stands still, and the others move.
            let path = |frame| view(bench, moving(camera, frame * at.min(1)));
            let costs = [
                Cost::of(&mut Baseline { direct: &mut direct, path })?,
                cost(&mut ours, scene, path)?,
            ];
            for (side, cost) in costs.iter().enumerate() {
                sums[side] += cost.median;
                glow[side] += cost.glow();
            }
            rows.push(json!({ "moving": at > 0, "agreement": same, "baseline": costs[0], "ours": costs[1] }));
        }
        ratios[&key] = json!(sums[0] / sums[1]);
        detail[&key] = json!(rows);
    }

    // A software driver's timestamps do not cover its work, so there glow is timed over no ground.
    if bench.adapter.kind == AdapterKind::Software {
        glow = [0.0; 2];
        let up = view(bench, Camera::look_at(Vec3::Z * 5000.0, Vec3::Z * 6000.0));
        let bare = View { show: Show { glow: false, ..up.show }, ..up.clone() };
        for (view, sign) in [(up, 1.0), (bare, -1.0)] {
            let path = |_| view.clone();
            let costs = [
                Cost::of(&mut Baseline { direct: &mut direct, path })?,
                cost(&mut ours, scene, path)?,
            ];
            glow = [0, 1].map(|side| glow[side] + sign * costs[side].median);
        }
    }
    ratios["glow"] = json!(glow[0] / glow[1]);

    // From above and with no fog, every chunk of every tile is uploaded whole.
    let above = Camera::top_down(center.extend(2000.0).as_dvec3(), 40_000.0);
    ours.plain.render(scene, &view(bench, above))?;
    let bytes = [direct.terrain_bytes(), ours.plain.stats().terrain_bytes]
        .map(|all| all / scene.tiles().count());
    ratios["tile_memory"] = json!(bytes[0] as f64 / bytes[1] as f64);
    detail["tile_bytes"] = json!({ "baseline": bytes[0], "ours": bytes[1] });
    ratios["detail"] = detail;
    Ok(ratios)
}
