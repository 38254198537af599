//! Water, buildings and decals.

use approx::assert_abs_diff_eq;
use benilla_math::color::Rgb8;
use benilla_math::decal::{self, DecalBox};
use benilla_math::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use benilla_math::light::Sun;
use benilla_math::strategies::*;
use benilla_math::water::{self, Liquid, Ramp};
use benilla_math::wmo::{self, Gloss, Surface};
use proptest::prelude::*;

use crate::{assert_bytes, assert_near};

const RIVER: Ramp = Ramp { shallow: [79, 93, 20, 127], deep: [51, 82, 85, 255], ocean: false };
const SUN: Sun = Sun {
    direction: vec3(0.866_025_4, 0.0, 0.5),
    ambient: vec3(0.3, 0.35, 0.4),
    diffuse: vec3(0.8, 0.7, 0.5),
    specular: vec3(1.0, 0.9, 0.8),
};

#[test]
fn frames_round_half_to_even() {
    assert_eq!([0, 41, 42, 125, 250, 1249, 1250].map(water::frame_number), [1, 1, 2, 3, 7, 30, 1]);
    assert!((0..1250).map(water::frame_number).is_sorted());
}

#[test]
fn ramp_rows_floor_towards_minus_infinity() {
    assert_eq!(
        [31, 32, 63].map(|row| RIVER.row(row)),
        [[65, 87, 51, 189], [65, 87, 52, 191], [51, 82, 83, 253]]
    );
    let ocean = Ramp { ocean: true, ..RIVER };
    assert_eq!((ocean.row(62), ocean.row(63)), (RIVER.row(62), [45, 73, 74, 255]));
    assert_eq!([0.5, 0.75, 1.0].map(water::alpha_byte), [127, 191, 255]);
}

#[test]
fn a_river_matches_its_example() {
    let ramp = RIVER.sample(Liquid::River.ramp_coordinate(21));
    assert_bytes(ramp.truncate(), [65.0, 87.0, 51.5]);
    let glint = SUN.sheen(Vec3::Z, Vec3::Z, water::WATER_SHININESS);
    assert_abs_diff_eq!(glint.x, 0.421875, epsilon = 1e-6);
    let pixel = water::shade(
        Vec4::new(4.0, 4.0, 4.0, 51.0) / 255.0,
        ramp,
        SUN.primary(Vec3::Z, Vec3::ZERO),
        glint,
    );
    assert_bytes(pixel.truncate(), [83.77, 97.01, 67.44]);
    assert_abs_diff_eq!(pixel.w, 0.745098, epsilon = 1e-6);
    assert_eq!([Liquid::River, Liquid::Ocean].map(|liquid| liquid.ramp_coordinate(51)), [1.0, 0.2]);
}

#[test]
fn a_buildings_water_takes_the_ripple_as_glint_outside_and_as_alpha_inside() {
    assert_eq!(RIVER.wmo_alpha(86), 170);
    assert_near(water::exterior_color(&SUN, Vec3::splat(0.5)), [0.35, 0.35, 0.325], 1e-6);
    let (texel, color) = (Vec4::new(0.125, 0.0, 0.0, 0.5), Vec4::splat(0.25));
    assert_eq!(water::shade_exterior(texel, color, Vec3::Y), Vec4::new(0.375, 0.75, 0.25, 0.25));
    assert_eq!(water::shade_interior(texel, color), Vec4::new(0.375, 0.25, 0.25, 0.75));
}

#[test]
fn cells_name_their_liquid_in_the_low_nibble() {
    use Liquid::*;
    assert_eq!(
        [0x44, 1, 6, 15, 3].map(Liquid::of_terrain_cell),
        [Some(River), Some(Ocean), Some(Magma), None, None]
    );
    assert_eq!(
        [0x80, 2, 7, 15].map(Liquid::of_wmo_cell),
        [Some(River), Some(Magma), Some(Slime), None]
    );
    assert_eq!(water::cell_triangles(1, 2, 9), [[11, 20, 12], [12, 20, 21]]);
    assert_eq!(
        (water::terrain_magma_uv([256, 128]), water::wmo_magma_uv([-256, 128])),
        (vec2(3.0, 1.5), vec2(-1.0, 0.5))
    );
    assert_eq!(
        (water::flow(12_500), [2, 6, 7].map(water::wmo_cell_flows)),
        (0.25, [false, true, true])
    );
}

#[test]
fn the_ocean_covers_what_is_below_zero() {
    assert_eq!(water::surface_height([0.0, 4.0, 8.0, 20.0], vec2(0.25, 0.5)), 6.0);
    assert!(Liquid::River.covers(6.005, 6.0) && !Liquid::River.covers(6.02, 6.0));
    assert!(Liquid::Ocean.covers(0.005, -3.0) && !Liquid::Ocean.covers(1.0, 6.0));
}

#[test]
fn the_type_of_an_mh2o_layer_names_its_liquid() {
    use Liquid::*;
    assert_eq!([1, 2, 3, 4].map(Liquid::of_layer_type), [River, Ocean, Magma, Slime]);
    assert_eq!([17, 14, 19, 20].map(Liquid::of_layer_type), [River, Ocean, Magma, Slime]);
    assert_eq!([21, 121, 141].map(Liquid::of_layer_type), [Slime, Magma, Magma]);
    assert_eq!([0, 22, 23, 100, u16::MAX].map(Liquid::of_layer_type), [River; 5]);
}

#[test]
fn a_terrain_colour_of_127_changes_nothing_and_254_doubles() {
    let factor = benilla_math::terrain::color_factor(Rgb8::new(0xFE, 0x40, 0x7F));
    assert_near(factor, [2.0, 0.503_937, 1.0], 1e-6);
}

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
        SUN.sheen(Vec3::Z, Vec3::Z, wmo::WMO_SHININESS).x,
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
    let window = wmo::window_sun(&SUN);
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

#[test]
fn a_ring_turns_its_last_row_to_the_eye() {
    assert_abs_diff_eq!(
        decal::ring_half_width(vec2(0.9134, 1.0805), 1.0),
        0.841083,
        epsilon = 1e-6
    );
    assert_eq!(decal::ring_half_width(Vec2::ZERO, 2.0), 2.4);
    let ring = DecalBox::ring(Vec3::ZERO, 2.0, vec3(0.0, 9.0, 5.0));
    assert_eq!(ring.project(Vec3::Y * 2.0), vec3(0.5, 1.0, 0.5));
    let alpha = |z: f32| decal::ring(Vec4::ONE, Vec4::ONE, ring.project(Vec3::Z * z).z).w;
    assert_eq!([-4.0, -1.0, 0.0, 1.0, 2.5, 4.0].map(alpha), [0.0, 1.0, 1.0, 1.0, 0.5, 0.0]);
}

#[test]
fn a_blob_shadow_bounds_the_turned_stand_box() {
    let quarter = std::f32::consts::FRAC_PI_2;
    let [min, max] =
        DecalBox::blob_shadow(Vec3::ZERO, vec3(-1.0, -0.5, 0.0), vec3(9.0, 0.5, 3.0), 2.0, quarter)
            .bounds();
    assert_near(min, [-1.0, -2.0, -5.0], 1e-5);
    assert_near(max, [1.0, 10.0, 3.0], 1e-5);
    let shade = |height| decal::blob_shadow(Vec4::W, 0.5, height).x;
    assert_eq!([0.0, 0.125, 0.5, 1.0].map(shade), [1.0, 0.625, 0.5, 1.0]);
    assert_eq!(
        DecalBox::ground_effect(Vec3::ZERO, Vec3::ONE).bounds(),
        [Vec3::Z * -6.0, vec3(1.0, 1.0, 7.0)]
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_ramp_row_is_a_floored_step_from_the_shallow_end(ramp in ramp(), row in 0..63i32) {
        let channel = |i: usize| {
            let (shallow, deep) = (i32::from(ramp.shallow[i]), i32::from(ramp.deep[i]));
            (shallow + (row * (deep - shallow)).div_euclid(64)) as u8
        };
        prop_assert_eq!(ramp.row(row as u32), [0, 1, 2, 3].map(channel));
    }

    #[test]
    fn a_decals_bounds_hold_all_of_it(decal in decal_box(), offset in vector(1.0)) {
        let point = decal.center + offset * decal.half_size.length();
        let [min, max] = decal.bounds();
        if decal::is_inside(decal.project(point)) {
            prop_assert!(point.cmpge(min - 1e-4).all() && point.cmple(max + 1e-4).all());
        }
    }
}
