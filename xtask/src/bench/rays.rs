//! What a ray costs in a town, under each of the rules.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use benilla::glam::vec2;
use benilla::math::random::Rng;
use benilla::{HitRules, Ray, Size, View};
use serde_json::{Value, json};

use super::measure::{Repeats, median};
use super::town;

const RAYS: usize = 10_000;
const REPEATS: Repeats = Repeats { least: 5, most: 30, time: Duration::from_millis(300) };
const RULES: [(&str, HitRules); 4] = [
    ("drawn_us", HitRules::Drawn),
    ("mouse_us", HitRules::Mouse),
    ("camera_us", HitRules::Camera),
    ("walker_us", HitRules::Walker),
];

/// The microseconds of a ray through a random pixel, for each camera that the town lists.
pub fn run(town: &Path, seed: u64) -> Result<Value> {
    let scene = town::load(town)?;
    let mut rng = Rng::new(seed);
    let mut report = json!({});
    for (name, View { camera, size, .. }) in town::listed_views(town, Size::new(1920, 1080))? {
        let mut pixel = || vec2(rng.range(0.0, 1920.0), rng.range(0.0, 1080.0));
        let rays: Vec<Ray> = (0..RAYS).filter_map(|_| camera.ray(size, pixel())).collect();
        for (column, rules) in RULES {
            // The first round builds the trees, and the median leaves it out.
            let times = REPEATS.time_each(|_| {
                rays.iter().for_each(|ray| _ = black_box(scene.raycast(ray, rules)));
                Ok(())
            })?;
            report[&name][column] = json!(median(&times) * 1e3 / rays.len() as f64);
        }
    }
    Ok(report)
}
