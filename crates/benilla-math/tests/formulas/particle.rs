//! Particle emitters.

use std::f32::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use benilla_math::glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4, vec2, vec3, vec3a};
use benilla_math::model::Directional;
use benilla_math::particle::*;
use benilla_math::random::Rng;
use benilla_math::strategies::{direction, share, vector};
use proptest::prelude::*;

use crate::{assert_near, seeded};

const CAMERA: [Vec3; 2] = [Vec3::X, Vec3::Y];

fn curve(midpoint: f32, colors: [[u8; 4]; 3], sizes_in_inches: [f32; 3]) -> LifeCurve {
    let key = |at: usize| LifeKey { color: colors[at], size: sizes_in_inches[at] / 36.0 };
    LifeCurve { midpoint, keys: std::array::from_fn(key), ..LifeCurve::default() }
}

#[test]
fn a_far_burst_is_thinner() {
    assert_eq!(burst_count(30.0 * distance_factor(72.0)), 16);
    assert_eq!(
        [0.0, THINNING.start, THINNING.end, 900.0].map(distance_factor),
        [1.0, 1.0, 0.25, 0.25]
    );
}

#[test]
fn a_long_frame_is_whole_steps_up_to_the_life_and_then_the_rest() {
    let steps = |seconds, life| frame_steps(seconds, life).collect::<Vec<_>>();
    assert_eq!(steps(0.1, 5.0), [0.1]);
    assert_abs_diff_eq!(steps(0.35, 5.0)[..], [0.1, 0.1, 0.1, 0.05][..], epsilon = 1e-6);
    assert_abs_diff_eq!(steps(9.05, 0.25)[..], [0.1, 0.1, 0.05][..], epsilon = 1e-5);
    assert_eq!(steps(1000.05, 60.0).len(), 256);
}

#[test]
fn a_plane_launches_through_the_quarter_turn() {
    let birth = Birth::on_plane(Vec3::ZERO, 0.2, 30_f32.to_radians());
    let velocity = emitter_space(Affine3A::IDENTITY).transform_vector3(birth.direction * 2.2);
    assert_near(velocity, [-0.218536, 0.378516, 2.156146], 1e-6);
}

#[test]
fn gravity_acts_before_drag() {
    let forces = Forces { life: 1.0, gravity: 10.0, drag: 2.0, ..Forces::default() };
    let mut particle = Particle { velocity: vec3a(1.0, 0.0, 2.0), ..Particle::default() };
    for (position, velocity) in
        [([0.1, 0.0, 0.15], [0.8, 0.0, 0.8]), ([0.18, 0.0, 0.18], [0.64, 0.0, -0.16])]
    {
        assert!(particle.step(&forces, 0.1));
        assert_near(particle.position.into(), position, 1e-6);
        assert_near(particle.velocity.into(), velocity, 1e-6);
    }
}

#[test]
fn wind_stops_and_life_ends_at_their_ages() {
    let forces = Forces { life: 1.0, wind: Vec3A::X * 4.0, wind_time: 0.6, ..Forces::default() };
    let mut particle = Particle::default();
    let steps = [(); 4].map(|()| (particle.step(&forces, 0.25), particle.velocity.x));
    assert_eq!(steps, [(true, 1.0), (true, 2.0), (true, 2.0), (false, 2.0)]);
}

#[test]
fn an_imploding_particle_dies_once_it_passes_the_centre() {
    let center = Vec3A::splat(7.0);
    let forces = Forces { life: 9.0, sink: Some(center), ..Forces::default() };
    let position = center + Vec3A::X * 2.5;
    let mut particle = Particle { position, velocity: Vec3A::NEG_X, ..Particle::default() };
    assert_eq!([(); 3].map(|()| particle.step(&forces, 1.0)), [true, true, false]);
}

#[test]
fn following_is_clamped_and_needs_two_speeds() {
    let follow = Follow { speeds: [2.5, 7.0], shares: [0.7, 0.9] };
    assert_eq!([follow.share(100.0), follow.share(-100.0)], [1.0, 0.0]);
    assert_eq!(Follow { speeds: [3.0; 2], ..follow }.share(5.0), 0.0);
}

#[test]
fn inherited_motion_is_the_last_frames_way_thirty_times_a_second() {
    let mut motion = InheritedMotion::default();
    motion.frame(0.025, Vec3::X, 3.0, true);
    assert_eq!(motion.velocity, Vec3::ZERO);
    motion.frame(0.025, Vec3::Y, 3.0, true);
    assert_near(motion.velocity, [0.0, 2.0, 0.0], 1e-6);
    motion.frame(0.05, Vec3::Y, 3.0, false);
    assert_eq!(motion.velocity, Vec3::ZERO);
}

#[test]
fn cells_run_both_ways_and_repeat() {
    let cells = |from, to, repeat| {
        let range = [CellRange { from, to }; 2];
        let curve = LifeCurve {
            head_cells: range,
            tail_cells: range,
            repeats: [repeat; 2],
            ..LifeCurve::default()
        };
        let sampler = curve.sampler(1.0);
        [0.0, 0.4, 1.0].map(|w| {
            let stage = sampler.at(w * curve.midpoint);
            assert_eq!(stage.head_cell(), stage.tail_cell());
            stage.head_cell()
        })
    };
    assert_eq!(cells(0, 15, 1), [0, 6, 15]);
    assert_eq!(cells(15, 0, 1), [15, 9, 0]);
    assert_eq!(cells(0, 3, 2)[1], 3);
    assert_eq!(cells(258, 258, 1), [2; 3]);
}

#[test]
fn a_campfires_three_emitters_late_in_life() {
    let white = [255; 4];
    for (curve, color, size) in [
        (
            curve(
                0.361248,
                [[227, 66, 0, 0], [240, 131, 35, 255], [254, 201, 73, 0]],
                [1.0, 0.5, 0.25],
            ),
            [248, 173, 58, 100],
            0.009670,
        ),
        (
            curve(
                0.294992,
                [[167, 82, 22, 0], [164, 113, 75, 39], [121, 104, 92, 0]],
                [1.0, 1.25, 1.5],
            ),
            [136, 107, 85, 13],
            0.039194,
        ),
        (
            curve(0.500015, [white, white, [255, 255, 255, 0]], [1.0; 3]),
            [255, 255, 255, 127],
            0.027778,
        ),
    ] {
        let sampler = curve.sampler(1.0);
        assert_eq!(sampler.at(0.75).color, color);
        assert_abs_diff_eq!(sampler.at(0.75).size, size, epsilon = 1e-6);
    }
    assert_eq!(LifeCurve::default().sampler(0.5).at(0.3).color, [255, 255, 255, 127]);
}

#[test]
fn equal_twinkle_bounds_are_ignored_and_the_fraction_is_the_share_that_shows() {
    let slots = || 0..=u8::MAX;
    let equal = Twinkle { speed: 9.0, fraction: 1.0, scales: [15.0; 2] };
    assert!(slots().all(|slot| equal.scale(0.3, slot) == Some(1.0)));
    let twinkle = Twinkle { speed: 10.0, fraction: 0.5, scales: [1.0, 3.0] };
    let shown: Vec<f32> = slots().filter_map(|slot| twinkle.scale(0.0, slot)).collect();
    assert!((100..156).contains(&shown.len()) && shown.iter().all(|it| (1.0..=2.0).contains(it)));
    // Age steps through the table as the slot does, and stops after 255 steps.
    assert!(
        slots().all(|slot| twinkle.scale(0.35, slot) == twinkle.scale(0.0, slot.wrapping_add(3)))
    );
    assert!(slots().all(|slot| twinkle.scale(50.0, slot) == twinkle.scale(25.55, slot)));
}

#[test]
fn an_atlas_is_in_rows_from_the_top_left_and_wraps() {
    let atlas = Atlas::new(4, 2);
    assert_eq!(atlas.uv(6, Vec2::ZERO), vec2(0.5, 0.5));
    assert_eq!(atlas.uv(9, Vec2::ONE), vec2(0.5, 0.5));
    assert_eq!([Atlas::new(3, 4), Atlas::new(4, 0)], [Atlas::WHOLE; 2]);
}

#[test]
fn a_head_turns_anticlockwise_from_upright() {
    assert_eq!(head_corner(Vec2::ZERO, CAMERA, 2.0, 0.0), vec3(-2.0, 2.0, 0.0));
    assert_near(head_corner(Vec2::X, CAMERA, 2.0, FRAC_PI_2 + 40.0 * PI), [-2.0, 2.0, 0.0], 1e-4);
}

#[test]
fn a_tail_runs_back_along_u_unless_it_is_seen_end_on() {
    let way = tail(vec3(-2.0, 0.0, 1.0), 2.0, 0.5, false);
    assert_eq!(tail(vec3(-2.0, 0.0, 1.0), 2.0, 0.5, true), way / 4.0);
    let corners = [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::ONE];
    let wanted = [[0.0, 0.5, 0.0], [0.0, -0.5, 0.0], [4.0, 0.5, -2.0], [4.0, -0.5, -2.0]];
    assert_eq!(corners.map(|corner| tail_corner(corner, CAMERA, 0.5, way).to_array()), wanted);
    for corner in corners {
        let square = head_corner(corner, CAMERA, 0.5, 0.0);
        assert_eq!(tail_corner(corner, CAMERA, 0.5, vec3(0.027, 0.0, 9.0)), square);
    }
}

#[test]
fn a_particle_takes_only_light_from_above_and_is_clamped() {
    let light = |z| upward_light(&Directional { direction: vec3(0.8, 0.0, z), color: Vec3::ONE });
    assert_eq!([light(0.6), light(-0.6)], [Vec3::splat(0.6), Vec3::ZERO]);
    assert_eq!(lit_color(Vec4::splat(0.5), vec3(0.5, 1.0, 3.0)), Vec4::new(0.25, 0.5, 1.0, 0.5));
}

#[test]
fn a_splines_segments_share_it_by_length() {
    let along_x = [0.0, 1.0, 2.0, 3.0].map(|x| Vec3::X * x);
    let along_y = [3.0, 6.0, 9.0].map(|y| vec3(3.0, y, 0.0));
    let points = [&along_x[..], &along_y, &[Vec3::NAN]].concat();
    let ends: Vec<f32> = Spline::measure(&points).collect();
    let spline = Spline { points: &points, ends: &ends };
    for (share, point) in [(0.125, [1.5, 0.0, 0.0]), (0.5, [3.0, 3.0, 0.0]), (1.0, [3.0, 9.0, 0.0])]
    {
        assert_near(spline.at(share).0, point, 1e-5);
    }
    assert_eq!(Spline { points: &points[1..3], ends: &[] }.at(0.5), (Vec3::X, Vec3::ZERO));

    let range =
        BirthRange { vertical: 1.0, horizontal: 2.0, length: 0.3, width: 0.5, z_source: 0.0 };
    let mut rng = Rng::new(1);
    for at_end in [true, false].repeat(50) {
        let Birth { position, direction } = range.spline(spline, at_end, &mut rng);
        let from_curve = (position - Vec3::X * 3.0).with_y(0.0);
        assert!((0.6..3.001).contains(&position.y) && (!at_end || position.y > 2.999));
        assert!(direction.y.abs() < 1e-5 && direction.z >= 1_f32.cos());
        assert!(from_curve.length() < 2.0 && from_curve.cross(direction).length() < 1e-4);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn births_keep_within_half_of_rate_times_time(
        rate in 0f32..500.0,
        steps in prop::collection::vec(0f32..0.1, 1..60),
    ) {
        let mut counter = BirthCounter::default();
        let born: usize = steps.iter().map(|&seconds| counter.step(rate, seconds)).sum();
        let seconds: f32 = steps.iter().sum();
        prop_assert!((born as f32 - rate * seconds).abs() <= 0.502);
    }

    #[test]
    fn a_counter_can_start_where_stepping_would_have_left_it(
        rate in 0u16..999,
        steps in 0u16..300,
    ) {
        let rate = f32::from(rate);
        let mut counter = BirthCounter::default();
        for _ in 0..steps {
            counter.step(rate, 1.0 / 64.0);
        }
        prop_assert_eq!(counter, BirthCounter::after(rate, f64::from(steps) / 64.0));
    }

    #[test]
    fn births_keep_to_their_shape_and_their_angles(
        seed: u64,
        vertical in 0f32..1.5,
        horizontal in 0f32..3.0,
        length in 0f32..5.0,
        width in 5f32..9.0,
    ) {
        let range = BirthRange { vertical, horizontal, length, width, z_source: 0.0009 };
        let mut rng = Rng::new(seed);
        let plane = range.plane(&mut rng);
        prop_assert!(plane.position.abs().cmple(vec3(length, width, 0.0) / 2.0).all());
        prop_assert!(plane.direction.is_normalized() && plane.direction.z >= vertical.cos() - 1e-6);
        let sphere = range.sphere(false, &mut rng);
        prop_assert!(
            (length - 1e-4..width + 1e-4).contains(&sphere.position.dot(sphere.direction))
        );
        prop_assert!(sphere.direction.z.abs() <= vertical.sin() + 1e-6);
        prop_assert!(sphere.direction.truncate().to_angle().abs() <= horizontal + 1e-5);
        prop_assert_eq!(range.sphere(true, &mut rng).direction, Vec3::Z);
    }

    #[test]
    fn a_z_source_overrides_every_direction(seed: u64, z_source in 0.001f32..9.0) {
        let range =
            BirthRange { vertical: 1.0, horizontal: 1.0, length: 2.0, width: 3.0, z_source };
        let mut rng = Rng::new(seed);
        for birth in [range.plane(&mut rng), range.sphere(true, &mut rng)] {
            assert_near(birth.direction, (birth.position - Vec3::Z * z_source).normalize(), 1e-6);
        }
    }

    #[test]
    fn with_no_drag_a_fall_is_a_parabola_whatever_the_steps(
        velocity in vector(10.0),
        gravity in -10f32..10.0,
        steps in prop::collection::vec(0f32..0.1, 1..30),
    ) {
        let forces = Forces { life: 9.0, gravity, ..Forces::default() };
        let mut particle = Particle { velocity: velocity.into(), ..Particle::default() };
        prop_assert!(steps.iter().all(|&seconds| particle.step(&forces, seconds)));
        let fallen = Vec3::Z * gravity * particle.age * particle.age / 2.0;
        assert_near(particle.position.into(), velocity * particle.age - fallen, 1e-3);
    }

    #[test]
    fn a_cell_and_a_size_stay_in_their_ranges(
        from: u8,
        to: u8,
        repeat in 1u16..9,
        midpoint in share(),
        lived in 0f32..1.0,
    ) {
        let range = [CellRange { from: from.into(), to: to.into() }; 2];
        let curve = curve(midpoint, [[0; 4]; 3], [36.0, 72.0, 108.0]);
        let sampler = LifeCurve { head_cells: range, repeats: [repeat; 2], ..curve }.sampler(1.0);
        let stage = sampler.at(lived);
        prop_assert!((from.min(to)..=from.max(to)).contains(&stage.head_cell()));
        let least = if lived <= midpoint { 1.0 } else { 2.0 };
        prop_assert!(stage.size > least && stage.size < least + 1.0);
    }

    #[test]
    fn a_tail_keeps_its_width_across_the_view(forward in direction(), way in vector(9.0)) {
        let camera = forward.normalize().any_orthonormal_pair().into();
        let [top, bottom] =
            [Vec2::ZERO, Vec2::Y].map(|corner| tail_corner(corner, camera, 0.5, way));
        assert_abs_diff_eq!(top.distance(bottom), 1.0, epsilon = 1e-4);
        assert_abs_diff_eq!((top - bottom).dot(forward), 0.0, epsilon = 1e-4);
    }

    #[test]
    fn only_the_first_axis_tumbles_between_its_bounds(seed: u64, random_signs: bool) {
        let rate =
            tumble_rate(Vec3::splat(5.0), vec3(6.0, 7.0, 8.0), random_signs, &mut Rng::new(seed));
        let rate = if random_signs { rate.abs() } else { rate };
        prop_assert!(
            rate.cmpge(vec3(5.0, 2.0, 3.0)).all() && rate.cmple(vec3(6.0, 4.0, 6.0)).all()
        );
    }
}
