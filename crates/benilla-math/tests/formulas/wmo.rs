//! The batches of buildings, their gloss, and the daylight at their doorways.

use approx::assert_abs_diff_eq;
use benilla_math::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use benilla_math::wmo::{self, Gloss, Surface};

use crate::{LOW_SUN, assert_bytes, assert_near};

#[test]
fn the_shader_word_matters_on_lit_outer_walls_and_baked_batches() {
    let mut glossy = Vec::new();
    for surface in Surface::ALL {
        for shader in 0..16 {
            glossy.extend(Gloss::of_batch(surface, shader).map(|gloss| (surface, shader, gloss)));
        }
    }
    let expected = [
        (Surface::Exterior, 1, Gloss::Specular),
        (Surface::Baked, 3, Gloss::Environment),
        (Surface::Baked, 5, Gloss::EnvironmentMetal),
    ];
    assert_eq!(glossy, expected);
}

#[test]
fn gloss_is_masked_by_the_texels_alpha_and_then_clamped() {
    let texel = Vec4::new(0.5, 0.25, 1.0, 0.5);
    let add = |gloss: Gloss| gloss.add(vec3(0.25, 0.25, 0.75), texel, vec3(0.5, 1.0, 1.0));
    assert_eq!(add(Gloss::Specular), vec3(0.5, 0.75, 1.0));
    assert_eq!(add(Gloss::Environment), vec3(0.5, 0.75, 1.0));
    assert_eq!(add(Gloss::EnvironmentMetal), vec3(0.375, 0.375, 1.0));
    // With the sun 30° up and the eye overhead, N·H is cos 30°.
    assert_abs_diff_eq!(
        LOW_SUN.sheen(Vec3::Z, Vec3::Z, wmo::WMO_SHININESS).x,
        0.133_484,
        epsilon = 1e-6
    );
}

#[test]
fn an_environment_map_is_centred_on_its_corner() {
    assert_eq!(wmo::environment_uv(Vec3::NEG_Z, Vec3::Z), Vec2::ZERO);
    assert!(wmo::environment_uv(vec3(-3.0, 0.0, -4.0), Vec3::Z).abs_diff_eq(vec2(-0.6, 0.0), 1e-6));
}

#[test]
fn a_rooms_batches_fall_into_three_counts() {
    use Surface::*;
    assert_eq!(
        [0, 1, 2, 3].map(|i| Surface::of_batch(0x2805, [1, 2, 1], i, true)),
        [Transition, Baked, Baked, Interior]
    );
    assert_eq!(
        [(0x08, false), (0x40, true)].map(|(flags, unlit)| Surface::of_batch(
            flags,
            [1, 1, 1],
            0,
            unlit
        )),
        [Exterior, Unlit]
    );
    assert_eq!(
        [3, 6].map(wmo::BlendMode::from_index),
        [Some(wmo::BlendMode::AlphaAdd), Some(wmo::BlendMode::MultiplyAdd)]
    );
}

#[test]
fn each_surface_has_its_colour() {
    let baked =
        Surface::Baked.shade(Vec3::splat(128.0 / 255.0), Vec3::ONE, Vec4::splat(100.0 / 255.0));
    assert_bytes(baked, [128.94; 3]);
    let color = Vec3::splat(0.5).extend(0.25);
    let pixel = |surface: Surface| {
        let lit = surface.vertex(color.truncate(), Vec3::splat(0.25), Vec3::splat(0.125));
        surface.shade(Vec3::splat(0.5), lit, color).x
    };
    assert_eq!(Surface::ALL.map(pixel), [0.1875, 0.5, 0.21875, 0.5, 0.125]);
    let window = wmo::window_sun(&LOW_SUN);
    assert_near(window.diffuse, [0.55, 0.525, 0.45], 1e-6);
    assert_bytes(window.ambient - window.diffuse, [16.0; 3]);
}

#[test]
fn daylight_comes_in_at_a_doorway() {
    let door = [[0.0, 0.0], [2.0, 0.0], [2.0, 3.0], [0.0, 3.0]].map(|[y, z]| vec3(5.0, y, z));
    let distance = |point| wmo::portal_distance(point, &door, Vec4::new(1.0, 0.0, 0.0, -5.0));
    assert_eq!(distance(vec3(5.1, 1.0, 1.0)), 0.0);
    assert_eq!(distance(vec3(5.0, 4.0, 1.0)), 2.0);
    assert_eq!(distance(vec3(5.75, 1.0, 1.5)), 1.25);
    assert_eq!(wmo::portal_distance(Vec3::ZERO, &[], Vec4::X), f32::INFINITY);

    assert_eq!(wmo::doorway_color([10, 10, 40, 9], 0.0), [255; 4]);
    assert_eq!(wmo::doorway_color([10, 10, 40, 0], 2.0), [181, 181, 190, 178]);
    assert_eq!(wmo::doorway_color([10, 10, 40, 9], 2.0), [10, 10, 40, 9]);
    assert_eq!(wmo::doorway_color([10, 10, 40, 0], 6.7), [10, 10, 40, 0]);
}
