//! Torches along the path, each with a flame and a flickering light.

use benilla_scene::procedural::{GradientNoise, MeshBuilder};
use benilla_scene::{Error, Instance, Model, Scene};
use glam::{Affine3A, Vec3, vec3};

use crate::{
    fire,
    land::{Heightfield, on_path},
    textures,
};

const FLAME: Vec3 = vec3(0.0, 0.0, 2.5);
/// The x of each torch, and how far west of the path it stands.
const PLACES: [(f32, f32); 6] =
    [(-12.5, -2.8), (-3.0, 3.6), (6.0, -9.3), (42.0, 2.6), (82.0, -2.6), (-55.0, 2.6)];

pub fn add(scene: &mut Scene, heightfield: &Heightfield) -> Result<(), Error> {
    let model = model(heightfield.land.noise)?;
    for (north, aside) in PLACES {
        let transform = Affine3A::from_translation(heightfield.point(on_path(north, aside)));
        scene.add_instance(Instance::new(model.clone(), transform))?;
    }
    Ok(())
}

fn model(noise: &GradientNoise) -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    let rings = [(-0.4, 0.1), (2.1, 0.06), (2.2, 0.1), (2.45, 0.2), (2.46, 0.0)];
    mesh.tube(6, &rings.map(|(height, radius)| (Vec3::Z * height, radius)));
    mesh.batch(textures::wood(noise));
    mesh.desc.emitters =
        vec![fire::halo(FLAME + Vec3::Z * 0.3, 1.3), fire::flames(noise, FLAME, 0.16)];
    mesh.desc.lights.push(fire::light(FLAME + Vec3::Z * 0.5, 0.7));
    Model::new(mesh.desc)
}
