//! Liquids: their frames, ramps, cells and pixels.

use approx::assert_abs_diff_eq;
use benilla_math::glam::{Vec3, Vec4, vec2};
use benilla_math::strategies::ramp;
use benilla_math::water::{self, Liquid, Ramp};
use proptest::prelude::*;

use crate::{LOW_SUN, assert_bytes, assert_near};

const RIVER: Ramp = Ramp { shallow: [79, 93, 20, 127], deep: [51, 82, 85, 255], ocean: false };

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
    let glint = LOW_SUN.sheen(Vec3::Z, Vec3::Z, water::WATER_SHININESS);
    assert_abs_diff_eq!(glint.x, 0.421875, epsilon = 1e-6);
    let pixel = water::shade(
        Vec4::new(4.0, 4.0, 4.0, 51.0) / 255.0,
        ramp,
        LOW_SUN.primary(Vec3::Z, Vec3::ZERO),
        glint,
    );
    assert_bytes(pixel.truncate(), [83.77, 97.01, 67.44]);
    assert_abs_diff_eq!(pixel.w, 0.745098, epsilon = 1e-6);
    assert_eq!([Liquid::River, Liquid::Ocean].map(|liquid| liquid.ramp_coordinate(51)), [1.0, 0.2]);
}

#[test]
fn a_buildings_water_takes_the_ripple_as_glint_outside_and_as_alpha_inside() {
    assert_eq!(RIVER.wmo_alpha(86), 170);
    assert_near(water::exterior_color(&LOW_SUN, Vec3::splat(0.5)), [0.35, 0.35, 0.325], 1e-6);
    let texel = Vec4::new(0.125, 0.0, 0.0, 0.5);
    let color = Vec4::splat(0.25);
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

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_ramp_row_is_a_floored_step_from_the_shallow_end(ramp in ramp(), row in 0..63i32) {
        let channel = |i: usize| {
            let shallow = i32::from(ramp.shallow[i]);
            let deep = i32::from(ramp.deep[i]);
            (shallow + (row * (deep - shallow)).div_euclid(64)) as u8
        };
        prop_assert_eq!(ramp.row(row as u32), [0, 1, 2, 3].map(channel));
    }
}
