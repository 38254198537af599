//! Trees, bushes and rocks.

use std::f32::consts::TAU;

use benilla_math::{model::BlendMode, random::Rng};
use benilla_scene::procedural::paint::{self, mix};
use benilla_scene::procedural::{GradientNoise, MeshBuilder, set_uvs, smoothstep};
use benilla_scene::{Error, Model, Texture, Wrap};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::{shadows::ShadowCaster, textures};

/// A model that is scattered over the land, with the spheres that cast its shadow.
#[derive(Clone)]
pub struct PropModel {
    pub model: Model,
    pub casters: Vec<ShadowCaster>,
}

/// Finishes a model with a two-sided, alpha-keyed batch of `texture`.
fn foliage(
    mut mesh: MeshBuilder,
    texture: Texture,
    wrap_u: Wrap,
    casters: Vec<ShadowCaster>,
) -> Result<PropModel, Error> {
    let batch = mesh.batch(texture);
    batch.material.blend = BlendMode::Key;
    batch.material.two_sided = true;
    batch.stage.wrap = [wrap_u, Wrap::Clamp];
    Ok(PropModel { model: Model::new(mesh.desc)?, casters })
}

fn random_direction(rng: &mut Rng) -> Vec3 {
    vec3(rng.range(-1.0, 1.0), rng.range(-1.0, 1.0), rng.range(-1.0, 1.0)).normalize_or(Vec3::Z)
}

/// A spray of leaves, in shades from `dark` to `light`.
pub fn leaves(noise: &GradientNoise, dark: u32, light: u32) -> Result<Texture, Error> {
    textures::cutout(128, |uv| {
        let leaf = noise.voronoi(uv, [16, 16]);
        let stalk = uv - leaf.offset / 16.0 - 0.5;
        let shade = 0.25 + 0.4 * leaf.random - 0.7 * stalk.y - 0.3 * leaf.offset.y;
        let reach = stalk.length() + 0.14 * leaf.random;
        (mix(dark, light, shade), reach < 0.33 || (reach < 0.5 && leaf.border > 0.16))
    })
}

/// Finishes a model by filling spheres with sprays of leaves, whose normals are those of one
/// round crown.
fn crown(
    mut mesh: MeshBuilder,
    leaves: &Texture,
    clumps: Vec<ShadowCaster>,
    rng: &mut Rng,
) -> Result<PropModel, Error> {
    let crown_center = clumps.iter().map(|clump| clump.center).sum::<Vec3>() / clumps.len() as f32;
    for &ShadowCaster { center, radius } in &clumps {
        for _ in 0..14 {
            let out = random_direction(rng);
            let right = Vec3::Z.cross(out + 0.5 * random_direction(rng)).normalize_or(Vec3::X)
                * radius
                * 0.8;
            let up = (out * vec3(1.0, 1.0, 0.5)).normalize().cross(right);
            for vertex in mesh.rectangle(center + out * radius * 0.55, right, up) {
                let round = (vertex.position - center).normalize()
                    + (vertex.position - crown_center).normalize();
                vertex.normal = (round + Vec3::Z * 0.7).normalize_or(Vec3::Z);
            }
        }
    }
    foliage(mesh, leaves.clone(), Wrap::Clamp, clumps)
}

pub fn oak(wood: &Texture, leaves: &Texture, mut rng: Rng) -> Result<PropModel, Error> {
    let mut mesh = MeshBuilder::default();
    let fork = vec3(rng.range(-0.4, 0.4), rng.range(-0.4, 0.4), 3.6);
    let trunk =
        [(Vec3::Z * -0.8, 1.1), (Vec3::Z * 0.4, 0.62), (vec3(0.12, 0.0, 1.8), 0.46), (fork, 0.44)];
    mesh.tube(7, &trunk);
    let mut clumps = vec![ShadowCaster::new(vec3(0.0, 0.0, 9.0), 2.9)];
    for limb in 0..5 {
        let out =
            Vec2::from_angle(TAU * (limb as f32 + rng.range(0.0, 0.5)) / 5.0) * rng.range(2.6, 3.5);
        let end = out.extend(rng.range(5.8, 7.8));
        mesh.tube(
            4,
            &[
                (fork - Vec3::Z * 0.7, 0.32),
                (fork.lerp(end, 0.5) + Vec3::Z * 0.3, 0.22),
                (end, 0.08),
            ],
        );
        clumps.push(ShadowCaster::new(end, rng.range(2.0, 2.6)));
    }
    mesh.batch(wood.clone());
    let mut oak = crown(mesh, leaves, clumps, &mut rng)?;
    oak.casters.extend((0..6).map(|step| ShadowCaster::new(Vec3::Z * 0.7 * step as f32, 0.5)));
    Ok(oak)
}

pub fn bush(leaves: &Texture, mut rng: Rng) -> Result<PropModel, Error> {
    let clumps = vec![
        ShadowCaster::new(vec3(0.0, 0.3, 0.6), 1.0),
        ShadowCaster::new(vec3(0.5, -0.6, 0.4), 0.75),
    ];
    crown(MeshBuilder::default(), leaves, clumps, &mut rng)
}

pub fn pine(noise: &GradientNoise, wood: &Texture) -> Result<PropModel, Error> {
    const TIERS: usize = 7;
    let mut mesh = MeshBuilder::default();
    let mut casters = Vec::new();
    mesh.tube(5, &[(Vec3::Z * -1.0, 0.5), (Vec3::Z * 5.0, 0.22)]);
    mesh.batch(wood.clone());
    for tier in 0..TIERS {
        let up = tier as f32 / TIERS as f32;
        let hem = 1.7 + 11.0 * up;
        let radius = 3.4 * (1.0 - up) + 0.3;
        let lean = Vec2::from_angle(2.4 * tier as f32);
        let skirt = [((lean * 0.2).extend(hem), radius), (Vec3::Z * (hem + 4.2 - 1.6 * up), 0.0)];
        let vertices = mesh.tube(7, &skirt);
        set_uvs(vertices, |vertex| vertex.uv[0] * vec2(3.0, 1.0) + vec2(0.37 * tier as f32, 0.0));
        casters.push(ShadowCaster::new(Vec3::Z * (hem + 0.8), radius * 0.7));
    }
    let needles = textures::cutout(128, |uv| {
        let bough = (uv.x * 4.0 % 1.0 - 0.5).abs();
        let needle = noise.tiling(uv, [32, 4], 1);
        let shade = 0.9 * smoothstep(0.35, 1.0, uv.y) - 0.5 * bough + 0.2 * needle + 0.15;
        (mix(0x1C3C2A, 0x548448, shade), uv.y < 0.94 - 0.42 * bough + 0.08 * needle)
    });
    foliage(mesh, needles?, Wrap::Repeat, casters)
}

pub fn rock(noise: &GradientNoise) -> Result<PropModel, Error> {
    let mut mesh = MeshBuilder::default();
    for (center, size) in
        [(Vec3::Z * 0.2, vec3(1.2, 0.9, 0.85)), (vec3(0.7, 0.9, 0.0), vec3(0.55, 0.6, 0.45))]
    {
        let lumps = |out: Vec3| {
            1.0 + 0.25 * noise.fractal(out.truncate() * 1.3 + out.z * 2.0 + center.x, 1)
        };
        let vertices = mesh.sphere(8, |out| center + out * size * lumps(out));
        set_uvs(vertices, |vertex| {
            (vertex.position.truncate() + vec2(0.6, -0.7) * vertex.position.z) * 0.3
        });
    }
    mesh.batch(paint::opaque(64, |uv| textures::rock(noise, uv) * 1.1));
    Ok(PropModel {
        model: Model::new(mesh.desc)?,
        casters: vec![ShadowCaster::new(Vec3::Z * 0.3, 0.8)],
    })
}
