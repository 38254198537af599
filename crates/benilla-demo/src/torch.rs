//! Torches along the path, each with a flame and a flickering light.

use benilla_math::{
    animation::{BoneFlags, Key},
    model::BlendMode,
};
use benilla_scene::procedural::paint::{self, mix};
use benilla_scene::procedural::{GradientNoise, MeshBuilder, smoothstep};
use benilla_scene::{
    Bone, Error, Instance, Material, Model, ModelLight, Motion, Scene, Track, Wrap,
};
use glam::{Affine3A, Vec3, vec2, vec3};

use crate::{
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

/// A looping track of `value(strength)`, where the strength wavers around 1.
fn flicker<T: Key>(value: impl Fn(f32) -> T) -> Track<T> {
    let keys =
        [(0, 1.0), (130, 0.88), (240, 1.06), (410, 0.93), (520, 1.1), (700, 0.9), (830, 1.0)];
    Track {
        global_length: Some(830),
        ..Track::linear(keys.map(|(time, strength)| (time, value(strength))))
    }
}

fn model(noise: &GradientNoise) -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    let rings = [(-0.4, 0.1), (2.1, 0.06), (2.2, 0.1), (2.45, 0.2), (2.46, 0.0)];
    mesh.tube(6, &rings.map(|(height, radius)| (Vec3::Z * height, radius)));
    mesh.batch(textures::wood(noise));

    let fire = paint::texture(64, |uv| {
        let lick = 0.1 * (1.0 - uv.y) * noise.tiling(uv, [2, 4], 1);
        let width = 0.06 + 0.3 * uv.y;
        let heat =
            smoothstep(1.0, 0.25, vec2((uv.x - 0.5 + lick) / width, (uv.y - 0.52) / 0.46).length());
        mix(0xF04808, 0xFFD870, heat * heat).extend(heat)
    });
    let halo = paint::texture(32, |uv| {
        paint::rgb(0xFF9030).extend(0.3 * smoothstep(0.5, 0.0, uv.distance(vec2(0.5, 0.5))).powi(3))
    });
    for (texture, size) in [(halo, vec2(1.3, 1.3)), (fire, vec2(0.36, 0.48))] {
        let card = mesh.rectangle(FLAME + Vec3::Z * 0.32, Vec3::Y * size.x, Vec3::Z * size.y);
        for vertex in card {
            vertex.bones[0] = 1;
        }
        let batch = mesh.batch(texture);
        batch.stage.wrap = [Wrap::Clamp; 2];
        batch.material = Material {
            blend: BlendMode::AlphaAdd,
            unlit: true,
            two_sided: true,
            no_depth_write: true,
            ..Material::default()
        };
    }

    let motion = Motion {
        scale: flicker(|strength| vec3(1.0, 2.0 - strength, strength)),
        ..Motion::default()
    };
    mesh.desc.bones = vec![
        Bone::default(),
        Bone { parent: None, flags: BoneFlags::BILLBOARD, pivot: FLAME, motion },
    ];
    mesh.desc.lights.push(ModelLight {
        position: FLAME + Vec3::Z * 0.5,
        color: Track::constant(vec3(1.4, 0.87, 0.4)),
        intensity: flicker(|strength| 0.7 + strength),
        ..ModelLight::default()
    });
    Model::new(mesh.desc)
}
