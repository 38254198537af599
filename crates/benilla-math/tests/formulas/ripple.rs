//! Ripples and wakes.

use approx::assert_relative_eq;
use benilla_math::glam::{Vec2, vec2};
use benilla_math::ripple::{self, Activity, LONGEST_LIFE, RippleShape, Wading};
use proptest::prelude::*;

#[test]
fn a_runner_three_yards_down_leaves_the_known_wake() {
    let wading = Wading::new(2.0, 1.0, 3.0, Activity::Moving(7.0)).unwrap();
    let wake = wading.ripple([0.5; 3]);
    assert_eq!((wake.shape, wake.peak), (RippleShape::Wake, 0.75));
    assert_relative_eq!(wake.radius(0.0), 0.25);
    assert_relative_eq!(wake.radius(0.1), 0.6);
    assert_relative_eq!(wake.life, 0.4875);
    assert_relative_eq!(wading.interval(0.5), 0.066_964, epsilon = 1e-6);
}

#[test]
fn a_still_unit_makes_smaller_slower_and_fainter_rings_than_a_turning_one() {
    let wading = |activity| Wading::new(2.0, 3.0, 1.0, activity).unwrap();
    for (activity, radius, growth, peak) in
        [(Activity::Turning, 1.0, 1.25, 1.0), (Activity::Still, 0.6, 0.3125, 0.8)]
    {
        let ring = wading(activity).ripple([0.5; 3]);
        assert_eq!((ring.shape, ring.growth, ring.peak), (RippleShape::Ring, growth, peak));
        assert_relative_eq!(ring.first_radius, radius);
        assert_relative_eq!(wading(activity).interval(0.5), 0.425);
    }
}

#[test]
fn ripples_come_from_the_surface_down_to_twice_the_height_and_at_least_a_yard() {
    let wades = |height, depth| Wading::new(height, 1.0, depth, Activity::Still).is_some();
    assert_eq!([0.0, 0.01, 3.99, 4.0].map(|depth| wades(2.0, depth)), [false, true, true, false]);
    assert_eq!([0.99, 1.0, f32::NAN].map(|depth| wades(0.1, depth)), [true, false, false]);
}

#[test]
fn a_unit_splashes_as_it_crosses_two_fifths_of_its_height_either_way() {
    assert!(ripple::splashes(2.0, 0.7, 0.9) && ripple::splashes(2.0, 0.9, 0.7));
    assert!(!ripple::splashes(2.0, 0.0, 0.7) && !ripple::splashes(2.0, 0.9, 3.0));
}

#[test]
fn the_texture_has_its_top_ahead_and_its_right_edge_to_the_left() {
    let uv = |offset| ripple::uv(offset, Vec2::X, 2.0);
    assert_eq!([uv(vec2(2.0, 0.0)), uv(vec2(0.0, 2.0))], [vec2(0.5, 0.0), vec2(1.0, 0.5)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_ripple_is_bounded_and_peaks_at_two_fifths_of_its_life(
        scale in 0.0f32..20.0,
        depth in 0.01f32..3.99,
        speed in 0.01f32..100.0,
        random in [0.0f32..1.0, 0.0f32..1.0, 0.0f32..1.0],
    ) {
        let wake = Wading::new(2.0, scale, depth, Activity::Moving(speed)).unwrap().ripple(random);
        prop_assert!((0.3..=LONGEST_LIFE).contains(&wake.life));
        prop_assert!((0.1666..1.6667).contains(&wake.first_radius) && wake.growth <= 12.0);
        for (progress, share) in
            [(0.0, 0.0), (0.2, 0.5), (0.4, 1.0), (0.7, 0.5), (1.0, 0.0), (2.0, 0.0)]
        {
            prop_assert!((wake.alpha(progress * wake.life) - share * wake.peak).abs() < 1e-5);
        }
    }
}
