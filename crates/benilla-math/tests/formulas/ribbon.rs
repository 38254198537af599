//! Ribbons.

use approx::assert_abs_diff_eq;
use benilla_math::glam::{Vec3, vec2, vec3};
use benilla_math::ribbon::{RibbonEdge, RibbonFrame, RibbonHeights, RibbonTiming};
use proptest::prelude::*;

use crate::{assert_near, seeded};

#[test]
fn an_edge_half_way_through_a_turning_step_bends_out() {
    let mut carry = 0.25;
    let shares: Vec<_> = RibbonTiming::new(30.0, 1.0).births(&mut carry, 0.05).collect();
    assert_eq!(shares, [0.5]);
    assert_eq!(carry, 0.75);

    let last = RibbonFrame { origin: Vec3::ZERO, y_axis: Vec3::Y, z_axis: Vec3::X };
    let now = RibbonFrame { origin: vec3(2.0, 0.0, 0.0), y_axis: Vec3::Y, z_axis: Vec3::Z };
    let edge = last.edge_towards(&now, RibbonHeights { above: 0.5, below: 2.0 }, 0.5, 0.05);
    assert_near(edge.top, [1.5, 0.5, -0.5], 1e-6);
    assert_near(edge.bottom, [1.5, -2.0, -0.5], 1e-6);
    assert_eq!(edge.age, -0.025);
}

#[test]
fn the_rate_is_rounded_up_and_the_life_has_a_floor() {
    let timing = RibbonTiming::new(10.1, 0.1);
    assert_eq!([timing.rate(), timing.life(), timing.step(9.0)], [11.0, 0.25, 0.25]);
    assert_eq!(timing.capacity(), 5);
    assert_eq!(RibbonTiming::new(-3.0, f32::NAN), RibbonTiming::new(0.0, 0.25));
}

#[test]
fn u_is_the_share_of_the_life_and_v_runs_from_bottom_to_top() {
    let edge = RibbonEdge { bottom: Vec3::X, top: Vec3::Y, age: 0.5 };
    let ends = [(Vec3::X, vec2(0.25, 0.0)), (Vec3::Y, vec2(0.25, 1.0))];
    assert_eq!(edge.ends(RibbonTiming::new(1.0, 2.0)), ends);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn gravity_lifts_by_the_square_of_the_age_however_the_time_is_cut(
        gravity in -10f32..10.0,
        steps in prop::collection::vec(0f32..0.2, 1..20),
    ) {
        let mut edge = RibbonEdge::default();
        steps.iter().for_each(|&step| edge.advance(gravity, step));
        let age: f32 = steps.iter().sum();
        assert_abs_diff_eq!(edge.age, age, epsilon = 1e-5);
        assert_near(edge.top, Vec3::Z * gravity * age * age, 1e-3);
        assert_eq!(edge.top, edge.bottom);
    }

    #[test]
    fn edges_are_evenly_spaced_in_age_and_fit_the_capacity_however_the_time_is_cut(
        rate in 0.5f32..200.0,
        life in 0f32..2.0,
        frames in prop::collection::vec(prop_oneof![9 => 0f32..0.05, 1 => 0f32..3.0], 1..60),
    ) {
        let timing = RibbonTiming::new(rate, life);
        let frame = RibbonFrame { origin: Vec3::ZERO, y_axis: Vec3::Y, z_axis: Vec3::Z };
        let mut edges: Vec<RibbonEdge> = Vec::new();
        let mut carry = 0.0;
        for seconds in frames {
            let step = timing.step(seconds);
            edges.retain(|edge| !timing.expires(edge, step));
            for share in timing.births(&mut carry, step) {
                edges.push(frame.edge_towards(&frame, RibbonHeights::default(), share, step));
            }
            edges.iter_mut().for_each(|edge| edge.advance(0.0, step));

            assert!(edges.len() < timing.capacity());
            assert!(edges.iter().all(|edge| (0.0..=timing.life()).contains(&edge.age)));
            for pair in edges.windows(2) {
                assert_abs_diff_eq!(pair[0].age - pair[1].age, 1.0 / timing.rate(), epsilon = 1e-4);
            }
        }
    }
}
