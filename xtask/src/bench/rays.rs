//! What a ray costs in a town, under each of the rules.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use benilla::data::{Files, World};
use benilla::glam::{Vec3, vec2};
use benilla::math::random::Rng;
use benilla::{Camera, HitRules, Ray, Scene, Size};
use serde_json::{Value, json};

use super::measure::{Repeats, median};
use super::world::{MAP, fail_on_errors};

const RAYS: usize = 10_000;
const REPEATS: Repeats = Repeats { least: 5, most: 30, time: Duration::from_millis(300) };
const RULES: [(&str, HitRules); 4] = [
    ("drawn_us", HitRules::Drawn),
    ("mouse_us", HitRules::Mouse),
    ("camera_us", HitRules::Camera),
    ("walker_us", HitRules::Walker),
];

/// The microseconds of a ray through a random pixel, for each camera in the folder's `cameras.txt`.
pub fn run(town: &Path, seed: u64) -> Result<Value> {
    let Ok(cameras) = std::fs::read_to_string(town.join("cameras.txt")) else {
        return Ok(json!(format!("not run: it needs {}", town.join("cameras.txt").display())));
    };
    let mut scene = Scene::new();
    let mut world = World::open(&Files::open(town)?, MAP, &mut scene)?;
    fail_on_errors(world.load(&mut scene, world.tiles().to_vec()))?;

    let mut rng = Rng::new(seed);
    let mut report = json!({});
    for line in cameras.lines().filter(|line| !line.starts_with('#')) {
        let (name, camera) =
            parse_camera(line).with_context(|| format!("{line:?} is no camera"))?;
        let mut pixel = || vec2(rng.range(0.0, 1920.0), rng.range(0.0, 1080.0));
        let rays: Vec<Ray> =
            (0..RAYS).filter_map(|_| camera.ray(Size::new(1920, 1080), pixel())).collect();
        for (column, rules) in RULES {
            // The first round builds the trees, and the median leaves it out.
            let times = REPEATS.time_each(|_| {
                rays.iter().for_each(|ray| _ = black_box(scene.raycast(ray, rules)));
                Ok(())
            })?;
            report[name][column] = json!(median(&times) * 1e3 / rays.len() as f64);
        }
    }
    Ok(report)
}

/// Reads a line that starts with a name, an eye and the point that it looks at.
fn parse_camera(line: &str) -> Option<(&str, Camera)> {
    let (name, rest) = line.split_once(' ')?;
    let numbers: Vec<f32> = rest.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let eye = Vec3::from_slice(numbers.get(..3)?);
    let target = Vec3::from_slice(numbers.get(3..6)?);
    Some((name, Camera::look_at(eye, target)))
}
