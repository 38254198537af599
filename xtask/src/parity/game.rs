//! Parity on a game folder, from seeded cameras.

use std::f32::consts::TAU;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use benilla::data::{Files, World, maps};
use benilla::glam::{Vec2, Vec3};
use benilla::math::daylight::TimeOfDay;
use benilla::math::random::Rng;
use benilla::{Camera, Samples, Scene, Size, View};
use benilla_parity::{Comparison, Harness, Sampling};

use super::ParityArgs;

const SIZE: Size = Size::new(480, 270);

/// Compares the backends from `args.random` cameras, on the folder's maps in turn.
pub fn compare(harness: &mut Harness, folder: &Path, args: &ParityArgs) -> Result<Vec<Comparison>> {
    let files = Files::open(folder)?;
    let names = match &args.map {
        Some(name) => vec![name.clone()],
        None => maps(&files)?.iter().map(|map| map.name.to_string()).collect(),
    };
    ensure!(!names.is_empty(), "there are no maps in {}", files.summary());
    let cameras = (0..args.random).zip(names.iter().cycle());
    let cameras = cameras.map(|(number, map)| (format!("{map}-{number}"), number, map));
    let mut comparisons = Vec::new();
    for (name, number, map) in args.select(cameras, |(name, ..)| name)? {
        let mut rng = Rng::new(args.seed).at(number.into());
        let mut scene = Scene::new();
        let mut world = World::open(&files, map, &mut scene)?;
        let eye = place_eye(&mut world, &mut scene, &mut rng).context(name.clone())?;
        let forward = Vec2::from_angle(rng.range(0.0, TAU)).extend(rng.range(-0.5, 0.0));
        let view = View {
            time: TimeOfDay::from_fraction(rng.unit().into()),
            anisotropy: [1, 8][number as usize % 2],
            samples: [Samples::One, Samples::Four][number as usize / 2 % 2],
            ..View::new(Camera::look_at(eye, eye + forward * 100.0), SIZE)
        };
        // What is damaged or missing has the same stand-in on every backend.
        _ = world.load_view(&mut scene, &view.camera, SIZE);
        scene.set_time(Duration::from_secs_f32(rng.range(0.0, 60.0)));
        let compare =
            |harness: &mut Harness| harness.compare(&scene, &view, Sampling::Game).map(drop);
        comparisons.extend(harness.run(&name, compare)?);
    }
    Ok(comparisons)
}

/// A point up to 30 yards above a chunk of the map, or in the box of a map that is one building.
fn place_eye(world: &mut World, scene: &mut Scene, rng: &mut Rng) -> Result<Vec3> {
    if let Some(bounds) = world.building().filter(|_| world.tiles().is_empty()) {
        let share = Vec3::new(rng.unit(), rng.unit(), rng.unit());
        return Ok(bounds.min + (bounds.max - bounds.min) * share);
    }
    let index = rng.bits() as usize % world.tiles().len().max(1);
    let tile = *world.tiles().get(index).context("the map has no tiles")?;
    _ = world.load(scene, [tile]);
    let place = tile.chunk(rng.bits() as u8).center().as_vec2();
    let ground = scene.ground_height(place).unwrap_or_default();
    Ok(place.extend(ground + rng.range(2.0, 30.0)))
}
