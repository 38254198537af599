//! A campfire beside the path: logs in a ring of stones, with flames, sparks and smoke.

use std::f32::consts::TAU;

use benilla_scene::procedural::{GradientNoise, MeshBuilder, paint};
use benilla_scene::{Error, Instance, Model, Scene};
use glam::{Affine3A, Vec2, Vec3};

use crate::{
    fire,
    land::{CAMPFIRE, Heightfield},
    textures,
};

const STONES: u8 = 10;
const LOGS: u8 = 5;

pub fn add(scene: &mut Scene, heightfield: &Heightfield) -> Result<(), Error> {
    let transform = Affine3A::from_translation(heightfield.point(CAMPFIRE));
    scene.add_instance(Instance::new(model(heightfield.land.noise)?, transform))?;
    Ok(())
}

/// The level unit vector to place `index` of `count` around a circle.
fn around(index: u8, count: u8) -> Vec3 {
    Vec2::from_angle(TAU * f32::from(index) / f32::from(count)).extend(0.0)
}

fn model(noise: &GradientNoise) -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    for stone in 0..STONES {
        let center = around(stone, STONES) * 0.85 + Vec3::Z * 0.04;
        let radius = 0.2 + 0.025 * f32::from(stone * 2 % 3);
        mesh.sphere(6, |direction| center + direction * radius);
    }
    mesh.batch(paint::opaque(32, |uv| textures::rock(noise, uv)));
    for log in 0..LOGS {
        let outward = around(log, LOGS);
        mesh.beam(outward * 0.62, outward * 0.08 + Vec3::Z * 0.5, Vec2::splat(0.07));
    }
    mesh.batch(textures::wood(noise));

    mesh.desc.emitters = vec![
        fire::smoke(noise, Vec3::Z),
        fire::halo(Vec3::Z * 0.7, 2.0),
        fire::flames(noise, Vec3::Z * 0.25, 0.55),
        fire::sparks(noise, Vec3::Z * 0.6),
    ];
    mesh.desc.lights.push(fire::light(Vec3::Z * 1.2, 0.4));
    Model::new(mesh.desc)
}
