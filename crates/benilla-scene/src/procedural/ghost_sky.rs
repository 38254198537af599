//! The skybox that a ghost sees where the game's own is missing: a vortex of cloud around a light.

use std::f32::consts::{PI, TAU};

use benilla_math::{model::BlendMode, random::Rng};
use glam::{Vec2, Vec3, vec2, vec3};

use super::mesh::MeshBuilder;
use super::noise::{GradientNoise, smoothstep};
use super::paint::{self, mix};
use crate::{Coordinates, Error, Material, Model, Motion, Track, Wrap};

const RADIUS: f32 = 100.0;
/// The direction of the vortex's centre: low in the north, so that a level camera sees it.
const VORTEX_AXIS: Vec3 = vec3(0.9, 0.34, 0.27);

/// Generates a ghost skybox of three batches: a backdrop, dark cloud, and streaks that turn faster.
///
/// # Errors
///
/// Passes on the error of [`Model::new`]. The generated mesh is valid, so none is expected.
pub fn ghost_sky() -> Result<Model, Error> {
    let noise = GradientNoise::new(Rng::new(0));
    let material = |blend| Material {
        blend,
        unlit: true,
        unfogged: true,
        two_sided: true,
        no_depth_write: true,
        ..Material::default()
    };
    let mut mesh = MeshBuilder::default();

    // The backdrop is so far away that it takes the fog's colour, and meets the horizon on any map.
    mesh.sphere(8, |out| out * 500.0 * RADIUS);
    let backdrop = mesh.batch(paint::opaque(1, |_| paint::rgb(0x1C2228)));
    backdrop.material = Material { unfogged: false, ..material(BlendMode::Opaque) };

    // A second texture stage thins the clouds out towards the horizon.
    let horizon_fade = paint::texture(32, |uv| Vec3::ONE.extend(smoothstep(0.02, 0.35, uv.y)));
    let clouds = paint::texture(128, |uv| {
        let cloud = noise.tiling(uv, [4, 16], 3);
        let alpha = smoothstep(-1.6, 0.5, cloud) * smoothstep(1.0, 0.85, uv.y);
        mix(0x020304, 0x283038, 0.75 - uv.y + 0.4 * cloud).extend(alpha)
    });
    let streaks = paint::texture(128, |uv| {
        let streak = smoothstep(-0.2, 0.9, noise.tiling(uv + 0.5, [4, 32], 3));
        let streak = streak * smoothstep(0.0, 0.05, uv.y);
        let core = smoothstep(0.09, 0.0, uv.y).powi(2);
        paint::rgb(0x707C84).extend(core + 0.36 * streak * smoothstep(0.7, 0.0, uv.y))
    });
    let layers = [(clouds, BlendMode::Alpha, 240_000), (streaks, BlendMode::AlphaAdd, 90_000)];
    for (texture, blend, turn_ms) in layers {
        add_vortex(&mut mesh);
        let batch = mesh.batch(texture);
        batch.material = material(blend);
        batch.stage.wrap = [Wrap::Repeat, Wrap::Clamp];
        let turn = Track::linear([(0, Vec3::ZERO), (turn_ms, Vec3::X)]);
        batch.stage.motion.translation = Track { global_length: Some(turn_ms), ..turn };

        let mut fade = batch.stage.clone();
        fade.texture = horizon_fade.clone();
        fade.coordinates = Coordinates::Second;
        fade.wrap = [Wrap::Clamp; 2];
        fade.motion = Motion::default();
        batch.second = Some(fade);
    }
    Model::new(mesh.desc)
}

/// Adds most of a sphere around the vortex's axis.
///
/// The first u spirals round the axis, and the first v leads away from it. The second v is the
/// height above the horizon.
fn add_vortex(mesh: &mut MeshBuilder) {
    const ROWS: usize = 24;
    let axis = VORTEX_AXIS.normalize();
    let (x, y) = axis.any_orthonormal_pair();
    // Rows lie closer together near the axis.
    let from_axis = |row: f32| row * row.sqrt();
    let vertices = mesh.grid(32, ROWS, |u, row| {
        let around = Vec2::from_angle(u * TAU);
        let polar = Vec2::from_angle(0.9 * PI * from_axis(row as f32 / ROWS as f32));
        (axis * polar.x + (x * around.x + y * around.y) * polar.y) * RADIUS
    });
    for vertex in vertices {
        let v = from_axis(1.0 - vertex.uv[0].y);
        vertex.uv[0] = vec2(vertex.uv[0].x + 1.1 * v.sqrt(), v);
        vertex.uv[1] = vec2(0.5, 2.0 * vertex.position.z / RADIUS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backdrop_is_beyond_the_fog_of_any_map() {
        let model = ghost_sky().unwrap();
        let desc = model.desc();
        for place in desc.batches[0].indices.clone() {
            let vertex = desc.vertices[desc.indices[place as usize] as usize];
            assert!(vertex.position.length() > 35_000.0, "{}", vertex.position);
        }
    }
}
