//! The weather's lean, mist and sand.

use approx::assert_relative_eq;
use benilla_math::glam::{Vec2, Vec3, vec2, vec3};
use benilla_math::random::Rng;
use benilla_math::weather::mist::{self, Puff};
use benilla_math::weather::sand::{self, Grain};
use benilla_math::weather::{
    DROP_CORNERS, Kind, Lean, Quality, Weather, drop_corner, splash_column,
};
use proptest::prelude::*;

use crate::assert_near;

/// The weather of an intensity.
fn at(kind: Kind, intensity: f32) -> Weather {
    Weather::new(kind, 0.25 + 0.75 * intensity)
}

/// A sandstorm's middling puff, for a player who faces north.
fn middling_puff(ground: impl FnMut(Vec3) -> f32) -> Puff {
    let mist = at(Kind::Sand, 1.0).mist(Quality::Highest).unwrap();
    mist.puff(Lean::new(Vec2::ZERO, Vec2::X), || 0.5, ground)
}

#[test]
fn rain_at_three_quarters_makes_19_puffs_a_second_that_fade_in() {
    let mist = at(Kind::Rain, 0.75).mist(Quality::Highest).unwrap();
    assert_eq!(mist.per_second, 19.0);
    let puff = mist.puff(Lean::new(Vec2::ZERO, Vec2::X), || 0.5, |_| -99.0);
    assert_eq!(mist::corner_alpha(12.0, puff.fade(0.2)), 0.25);
    assert_eq!(
        [puff.fade(1.0), puff.fade(puff.life), mist::corner_alpha(6.0, 1.0)],
        [1.0, 0.0, 0.0]
    );
}

#[test]
fn mist_joins_rain_and_snow_above_one_half_and_sand_at_once() {
    let rate = |kind, x| at(kind, x).mist(Quality::Highest).map(|mist| mist.per_second);
    assert_eq!([rate(Kind::Rain, 0.5), rate(Kind::Snow, 0.5), rate(Kind::Sand, 0.0)], [None; 3]);
    assert_eq!([rate(Kind::Snow, 1.0), rate(Kind::Sand, 0.25)], [Some(48.0), Some(16.0)]);
    assert_eq!(at(Kind::Sand, 0.5).grains_per_second(Quality::Highest), 16_000.0);
    assert_eq!(at(Kind::Rain, 1.0).grains_per_second(Quality::Highest), 0.0);
}

#[test]
fn a_puff_starts_ahead_and_passes_the_eye_after_a_second_and_a_half() {
    let open_air = |_| f32::NEG_INFINITY;
    let puff = middling_puff(open_air);
    assert_near(puff.velocity, [-15.0, 0.012, 1.0 / 3.0], 1e-3);
    assert_near(puff.center(1.5, open_air), [0.0, 0.0, 6.0], 1e-4);
    assert_eq!(puff.life, 2.7);
}

#[test]
fn a_puff_climbs_a_gentle_slope_and_ends_before_a_wall() {
    let slope = |point: Vec3| 20.0 - 0.4 * point.x;
    let puff = middling_puff(slope);
    assert_relative_eq!(puff.start.z, 17.0, epsilon = 1e-3);
    assert_relative_eq!(puff.center(1.5, slope).z, 26.0, epsilon = 1e-3);
    assert_eq!(puff.life, 2.7);

    let wall = |point: Vec3| if point.x < 0.0 { 0.6 } else { 0.0 };
    let puff = middling_puff(wall);
    assert!((0.0..1.04).contains(&puff.center(puff.life, wall).x));
}

#[test]
fn a_grain_is_whole_within_ten_yards_and_gone_at_thirty() {
    assert_eq!([5.0, 10.0, 20.0, 30.0].map(sand::grain_size), [0.0025, 0.0025, 0.00125, 0.0]);
    assert_eq!([0.1, 1.0, 3.0].map(|age| sand::grain_alpha(age, 3.0)), [0.5, 1.0, 0.0]);
    let grain = Grain::new(|| 0.5);
    assert_eq!((grain.start, grain.life), (vec3(37.0, 0.0, 0.0), 3.2));
    assert_near(grain.velocity, [-18.667, 0.015, 0.8333], 1e-3);
}

#[test]
fn a_slow_player_heads_where_it_faces() {
    assert_eq!(Lean::new(vec2(0.0, 0.9), Vec2::X).heading(), Vec2::X);
    let running = Lean::new(vec2(0.0, 1.0), Vec2::X);
    assert_eq!(running.to_world(vec3(1.0, 2.0, 3.0)), vec3(-2.0, 1.0, 3.0));
}

#[test]
fn the_box_and_the_tails_tip_into_the_motion_up_to_their_limits() {
    let fall = at(Kind::Snow, 1.0).fall(Quality::High).unwrap();
    let tipped = |degrees: f32| vec3(0.0, degrees.to_radians().sin(), degrees.to_radians().cos());
    for (speed, of_box, of_tail) in [(9.0, 32.5, 13.5), (18.0, 65.0, 27.0), (60.0, 65.0, 45.0)] {
        let lean = Lean::new(Vec2::Y * speed, Vec2::X);
        let start = lean.start(&fall, Vec2::ZERO, Vec3::NEG_Z);
        assert_near(start, Vec3::Y * 1.75 * speed + tipped(of_box) * 30.0, 1e-4);
        assert_near(lean.tail_tilt() * Vec3::Z, tipped(of_tail), 1e-6);
    }
}

#[test]
fn a_drop_faces_the_eye_and_narrows_to_its_tail_and_is_finite_end_on() {
    let corners = |head| DROP_CORNERS.map(|uv| drop_corner(uv, head, 0.05, Vec3::Z * 2.0));
    let [left, right, tail] = corners(vec3(0.0, 10.0, 4.0));
    assert_near(right - left, [0.1, 0.0, 0.0], 1e-6);
    assert_eq!((left + right, tail), (Vec3::ZERO, Vec3::Z * 2.0));
    assert!(corners(Vec3::Z).iter().all(|corner| corner.is_finite()));
}

#[test]
fn a_splash_plays_the_four_frames_of_a_row() {
    assert_eq!([0.0, 0.06, 0.07, 0.13, 0.249].map(splash_column), [0, 0, 1, 2, 3]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn with_the_player_still_a_particle_falls_from_the_top_through_its_aim(
        random in [0.0f32..1.0, 0.0f32..1.0, 0.0f32..1.0],
        aim in [-65.0f32..65.0, -65.0f32..65.0],
    ) {
        let fall = at(Kind::Rain, 1.0).fall(Quality::High).unwrap();
        let velocity = fall.velocity(random);
        let start = Lean::new(Vec2::ZERO, Vec2::Y).start(&fall, aim.into(), velocity);
        prop_assert!((start.z - 37.5).abs() < 1e-4);
        assert_near(start - velocity * (start.z / velocity.z), Vec2::from(aim).extend(0.0), 1e-3);
    }

    #[test]
    fn mist_and_sand_blow_within_ten_degrees_of_the_players_face(
        seed: u64,
        facing in -4.0f32..4.0,
    ) {
        let mut rng = Rng::new(seed);
        let lean = Lean::new(Vec2::ZERO, Vec2::from_angle(facing));
        let mist = at(Kind::Snow, 1.0).mist(Quality::High).unwrap();
        let puff = mist.puff(lean, || rng.unit(), |_| 3.0);
        let grain = Grain::new(|| rng.unit());
        prop_assert!(
            puff.life <= mist::LONGEST_LIFE + 1e-6 && grain.life <= sand::LONGEST_LIFE + 1e-6
        );
        prop_assert!(puff.start.z >= 9.0);
        for velocity in [puff.velocity, lean.to_world(grain.velocity)] {
            prop_assert!(velocity.truncate().angle_to(-lean.heading()).abs() < 0.176);
        }
    }
}
