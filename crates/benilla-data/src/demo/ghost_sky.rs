//! The sky of the dead: a whirl of cloud around a pale light.

use std::f32::consts::{PI, TAU};

use benilla_math::{model::BlendMode, random::Rng};
use benilla_scene::{Coordinates, Error, Material, Model, Track, Wrap};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{
    mesh::{Mesh, map},
    noise::{Noise, smooth},
    paint::{self, between},
};

const RADIUS: f32 = 100.0;
/// The middle of the whirl: low in the north, so that a level camera sees it.
const EYE_OF_STORM: Vec3 = vec3(0.9, 0.34, 0.27);

/// A skybox of three batches: a backdrop, dark cloud, and added streaks that turn faster.
pub fn ghost_sky() -> Result<Model, Error> {
    let noise = Noise::new(Rng::new(0));
    let material = |blend| Material {
        blend,
        unlit: true,
        unfogged: true,
        two_sided: true,
        no_depth_write: true,
        ..Material::default()
    };
    let mut mesh = Mesh::default();

    // So far away that it is the frame's fog colour, and meets the horizon on any map.
    mesh.ball(8, |out| out * 500.0 * RADIUS);
    let backdrop = mesh.batch(paint::opaque(1, |_| paint::rgb(0x1C2228)));
    backdrop.material = Material { unfogged: false, ..material(BlendMode::Opaque) };

    // Clouds thin out towards the horizon, which the second texture coordinates measure.
    let above_horizon = paint::texture(32, |uv| Vec3::ONE.extend(smooth(0.02, 0.35, uv.y)));
    let dark = paint::texture(128, |uv| {
        let cloud = noise.tile(uv, [4, 16], 3);
        between(0x020304, 0x283038, 0.75 - uv.y + 0.4 * cloud)
            .extend(smooth(-1.6, 0.5, cloud) * smooth(1.0, 0.85, uv.y))
    });
    let pale = paint::texture(128, |uv| {
        let streaks = smooth(-0.2, 0.9, noise.tile(uv + 0.5, [4, 32], 3)) * smooth(0.0, 0.05, uv.y);
        let light = smooth(0.09, 0.0, uv.y).powi(2) + 0.36 * streaks * smooth(0.7, 0.0, uv.y);
        paint::rgb(0x707C84).extend(light)
    });
    for (texture, blend, turn_ms) in
        [(dark, BlendMode::Alpha, 240_000), (pale, BlendMode::AlphaAdd, 90_000)]
    {
        whirl(&mut mesh);
        let batch = mesh.batch(texture);
        (batch.material, batch.stage.wrap) = (material(blend), [Wrap::Repeat, Wrap::Clamp]);
        let turn = Track::linear([(0, Vec3::ZERO), (turn_ms, Vec3::X)]);
        batch.stage.motion.translation = Track { global_length: Some(turn_ms), ..turn };
        let mut fade = batch.stage.clone();
        (fade.texture, fade.coordinates) = (above_horizon.clone(), Coordinates::Second);
        (fade.wrap, fade.motion) = ([Wrap::Clamp; 2], Default::default());
        batch.second = Some(fade);
    }
    Model::new(mesh.desc)
}

/// Most of a sphere around the eye of the storm, with u spiralling round it and v leading away.
fn whirl(mesh: &mut Mesh) {
    const ROWS: usize = 24;
    let axis = EYE_OF_STORM.normalize();
    let (x, y) = axis.any_orthonormal_pair();
    let away = |row: f32| row * row.sqrt();
    let vertices = mesh.sheet(32, ROWS, |u, row| {
        let (around, polar) = (
            Vec2::from_angle(u * TAU),
            Vec2::from_angle(0.9 * PI * away(row as f32 / ROWS as f32)),
        );
        (axis * polar.x + (x * around.x + y * around.y) * polar.y) * RADIUS
    });
    map(vertices, |vertex| {
        let v = away(1.0 - vertex.uv[0].y);
        vec2(vertex.uv[0].x + 1.1 * v.sqrt(), v)
    });
    vertices
        .iter_mut()
        .for_each(|vertex| vertex.uv[1] = vec2(0.5, 2.0 * vertex.position.z / RADIUS));
}
