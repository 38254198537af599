//! Tint, and the light, colour and skin of an M2.

use approx::assert_abs_diff_eq;
use benilla_math::blend::passes_alpha_test;
use benilla_math::color::{Rgb8, from_byte};
use benilla_math::glam::{Affine3A, Vec3, Vec4, vec2, vec3};
use benilla_math::light::{PointLight, Sun};
use benilla_math::model::*;
use benilla_math::strategies::*;
use benilla_math::tint::{self as tints, RigSlot, Tint};
use proptest::prelude::*;

use crate::{assert_bytes, assert_near, bytes};

const SUN: Sun = Sun {
    direction: Vec3::Z,
    ambient: vec3(0.3, 0.35, 0.4),
    diffuse: vec3(0.8, 0.7, 0.5),
    specular: Vec3::ZERO,
};

#[test]
fn black_tint_is_not_identity() {
    let black = Tint::new(Rgb8::BLACK);
    assert_eq!((black.word(), black.to_vec3()), (0xFF00_0000, Vec3::ZERO));
    assert_eq!((Tint::default().word(), Tint::NONE.to_vec3()), (0, Vec3::ONE));
}

#[test]
fn a_spells_float_packs_like_its_bytes() {
    assert_eq!(Tint::from_spell_value(9_222_653.0).word(), 0xFF8C_B9FD);
    assert_bytes(Tint::from_spell_value(9_222_653.0).to_vec3(), [140.0, 185.0, 253.0]);
}

#[test]
fn slots_have_eleven_bits() {
    assert_eq!((RigSlot::new(0), RigSlot::new(2048)), (Some(RigSlot::SHARED), None));
    assert_eq!(RigSlot::new(2047).map(RigSlot::index), Some(2047));
}

#[test]
fn a_fade_is_cubic_over_one_second() {
    assert_eq!(
        [-1.0, 500.0, 1000.0, 5000.0].map(|ms| tints::fade(0.0, 1.0, ms)),
        [0.0, 0.125, 1.0, 1.0]
    );
}

#[test]
fn the_lobe_dips_below_zero() {
    for (cosine, wanted) in
        [(1.0, 1.0), (0.5, 0.433824), (0.0, 0.088235), (-8.0 / 15.0, -0.037255), (-1.0, 0.058824)]
    {
        assert_abs_diff_eq!(lobe(cosine), wanted, epsilon = 1e-6);
    }
}

#[test]
fn lit_batches_match_their_examples() {
    let pixel = |light: Vec3, tint: Tint, emission: Vec3| {
        let color = tints::lit(material_color(tint, Vec3::ONE), light, emission);
        BlendMode::Opaque.shade(bytes([200.0, 150.0, 100.0]).extend(0.0), color, 1.0).truncate()
    };
    let slope = vec3(0.75f32.sqrt(), 0.0, 0.5);
    let light = |receiver: Receiver, shadowed| {
        Lighting::outdoors(&SUN, receiver.intensity(shadowed)).light(slope, Vec3::X)
    };
    let plain = light(Receiver::Doodad, false);
    let blue = Tint::new(Rgb8::from_hex(0x8C_B9FD));
    assert_bytes(pixel(plain, Tint::NONE, Vec3::ZERO), [129.41, 98.05, 61.69]);
    assert_bytes(pixel(light(Receiver::Unit, true), Tint::NONE, Vec3::ZERO), [94.71, 75.28, 50.85]);
    assert_bytes(
        pixel(light(Receiver::Unit, false), Tint::NONE, Vec3::ZERO),
        [200.0, 150.0, 94.23],
    );
    assert_bytes(pixel(plain, blue, Vec3::ZERO), [71.05, 71.14, 61.21]);
    assert_bytes(pixel(plain, blue, SUN.ambient), [131.05, 123.64, 100.0]);
    let torch = PointLight::new(Vec3::X * 5.0, vec3(1.4, 0.87, 0.4)).light(Vec3::ZERO, Vec3::X);
    let wall = Lighting::outdoors(&SUN, 1.0).light(Vec3::X, Vec3::X);
    assert_bytes(pixel(wall + torch, Tint::NONE, Vec3::ZERO), [140.0, 92.47, 53.82]);
}

#[test]
fn indoor_colours_match_their_examples() {
    assert_eq!(indoor_ambient(Rgb8::new(90, 86, 141)), Rgb8::new(61, 59, 96));
    assert_eq!(indoor_directional(Rgb8::new(69, 63, 83), Receiver::Unit), Rgb8::new(139, 127, 168));
    assert_eq!(indoor_directional(Rgb8::new(56, 0, 28), Receiver::Doodad), Rgb8::new(112, 0, 56));
    assert_eq!(indoor_directional(Rgb8::BLACK, Receiver::Unit), Rgb8::BLACK);
}

#[test]
fn a_floors_alpha_lets_the_day_in() {
    let room = Lighting::indoors(Rgb8::BLACK, Receiver::Unit);
    assert_eq!(room.towards_daylight(&SUN, 0), room);
    assert_eq!(room.towards_daylight(&SUN, 128).ambient, SUN.ambient * 0.5);
    assert_eq!(room.towards_daylight(&SUN, 255), Lighting::outdoors(&SUN, 1.0));
}

#[test]
fn a_room_light_fades_between_its_two_distances() {
    let at = |x: f32, end| {
        Directional::from_room_light(Vec3::ZERO, vec3(x, 0.0, 7.0 / 6.0), Vec3::ONE, 4.0, end)
    };
    assert_eq!([2.0, 4.0, 6.0, 9.0].map(|x| at(x, 8.0).color.x), [1.0, 1.0, 0.5, 0.0]);
    assert_eq!([3.0, 5.0].map(|x| at(x, 4.0).color.x), [1.0, 0.0]);
    assert_eq!(at(2.0, 8.0).direction, Vec3::X);
}

#[test]
fn intensity_moves_at_a_fixed_rate_and_stops() {
    assert_abs_diff_eq!(approach_intensity(0.5, 2.5, 0.3), 1.5, epsilon = 1e-6);
    assert_eq!(approach_intensity(2.5, 0.5, 1.0), 0.5);
}

#[test]
fn doodads_fade_by_their_size() {
    let alpha = distance_fade(2.0, 112.0, 777.0);
    assert_abs_diff_eq!(alpha, 0.6, epsilon = 1e-6);
    assert_eq!(BlendMode::Key.alpha_threshold(alpha), 134.0);
    let ranges = [0.5, 2.5, 7.0, 7.1].map(|radius| fade_range(radius, 777.0));
    assert_eq!(ranges, [Some(40.0..50.0), Some(100.0..125.0), Some(150.0..200.0), None]);
    assert_eq!(fade_range(7.0, 177.0), Some(127.0..177.0));
    assert_eq!([distance_fade(0.5, 51.0, 777.0), distance_fade(8.0, 5000.0, 777.0)], [0.0, 1.0]);
}

#[test]
fn a_texel_on_the_threshold_is_kept() {
    for byte in 1..=255 {
        assert!(passes_alpha_test(from_byte(byte), byte.into()));
        assert!(!passes_alpha_test(from_byte(byte - 1), byte.into()));
    }
    assert_eq!(
        BlendMode::ALL.map(|mode| mode.alpha_threshold(1.0)),
        [0.0, 224.0, 1.0, 1.0, 1.0, 1.0, 1.0]
    );
}

#[test]
fn only_the_first_two_modes_are_ever_opaque() {
    assert_eq!(
        BlendMode::ALL.map(|mode| mode.is_opaque(1.0)),
        [true, true, false, false, false, false, false]
    );
    assert!(!BlendMode::Key.is_opaque(0.9999));
    assert_eq!([5, 7].map(BlendMode::from_index), [Some(BlendMode::Multiply), None]);
}

#[test]
fn each_mode_has_its_pixel_and_its_fog() {
    let pixels = BlendMode::ALL.map(|mode| mode.shade(Vec4::splat(0.25), Vec3::splat(0.5), 0.5));
    assert_eq!(pixels.map(|pixel| pixel.x), [0.125, 0.125, 0.125, 0.125, 0.125, 0.625, 0.375]);
    assert_eq!(pixels.map(|pixel| pixel.w), [0.5, 0.125, 0.125, 0.125, 0.125, 0.5, 0.5]);
    let fogs = BlendMode::ALL.map(|mode| mode.fog_color(Vec3::splat(0.3)).x);
    assert_eq!(fogs, [0.3, 0.3, 0.3, 0.0, 0.0, 1.0, from_byte(128)]);
}

#[test]
fn each_stage_operation_has_its_colour_and_alpha() {
    let color = Vec3::splat(0.5).extend(0.75);
    let texel = Vec3::splat(0.25).extend(0.5);
    let pixels = StageOperation::ALL.map(|operation| operation.apply(color, texel, 0.25));
    assert_eq!(pixels.map(|pixel| pixel.x), [0.125, 0.125, 0.375, 0.75, 0.25, 0.4375]);
    assert_eq!(pixels.map(|pixel| pixel.w), [0.75, 0.375, 0.75, 1.0, 0.75, 0.75]);
}

#[test]
fn a_sphere_map_reflects_the_view() {
    assert_eq!(sphere_map(Vec3::NEG_Z * 4.0, Vec3::Z), vec2(0.5, 0.5));
    assert!(
        sphere_map(Vec3::NEG_Z, vec3(1.0, 0.0, 1.0).normalize()).abs_diff_eq(vec2(1.0, 0.5), 1e-6)
    );
}

#[test]
fn skinning_stops_at_the_first_zero_and_does_not_renormalise() {
    let bone = |i| Rows::from(Affine3A::from_translation(Vec3::X * 255.0 * i as f32));
    assert_near(skin([51, 102, 0, 102], bone).point(Vec3::Y), [102.0, 0.6, 0.0], 1e-4);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_tint_keeps_its_bytes(color in rgb8()) {
        prop_assert_eq!(Rgb8::from_vec3(Tint::new(color).to_vec3()), color);
        prop_assert_eq!(Tint::from_spell_value(color.to_hex() as f32), Tint::new(color));
    }

    #[test]
    fn a_tint_spares_the_emission(tint in tint(), light in light_sum(), emission in color()) {
        prop_assert!(tints::lit(tint.to_vec3(), light, emission).cmpge(emission).all());
    }

    #[test]
    fn a_zero_normal_goes_by_the_view_axis(light in directional(), axis in direction()) {
        let l = light.direction.dot(axis);
        let wanted = 4.0 / 17.0 * (1.0 - 5.0 / 16.0 * (3.0 * l * l - 1.0));
        assert_near(light.light(Vec3::ZERO, axis), light.color * wanted, 1e-6);
    }

    #[test]
    fn indoor_ambient_is_dimmed_to_96(color in rgb8()) {
        let largest = |color: Rgb8| color.to_array().into_iter().max().unwrap();
        // The scale is cut to 8 bits, which can cost one.
        prop_assert!((largest(color).min(95)..=96).contains(&largest(indoor_ambient(color))));
    }

    #[test]
    fn one_whole_bone_moves_a_vertex_as_its_matrix_does(
        rows in rows(),
        point in vector(5.0),
        normal in model_normal(),
    ) {
        let skinned = skin([255, 0, 0, 0], |_| rows);
        prop_assert_eq!(skinned.point(point), rows.point(point));
        let moved = skinned.normal(normal);
        prop_assert!(moved == Vec3::ZERO || moved.is_normalized());
    }
}
