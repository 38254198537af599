//! The worked examples, and each rule by itself.

use approx::assert_abs_diff_eq;
use benilla_math::glam::{DVec3, dvec3};
use benilla_math::movement::{MoveFlags, StandState};
use benilla_math::walk::{Controls, Flight, Walker, WalkerShape};

use super::{Course, FORWARD, STILL};

/// Frames a second.
const RATES: [f64; 4] = [1.0, 30.0, 144.0, 1000.0];

fn human_at(feet: DVec3) -> Walker {
    let mut walker = Walker::new(feet, 0.0);
    walker.shape = WalkerShape::new(0.6111, 2.031, 1.0, 1.0);
    walker
}

fn human() -> Walker {
    human_at(DVec3::ZERO)
}

#[track_caller]
fn assert_at(walker: &Walker, wanted: [f64; 3]) {
    assert_abs_diff_eq!(walker.feet().to_array()[..], wanted[..], epsilon = 0.005);
}

/// Level ground that rises from x = 2 by `height`, at a slope of `degrees`.
fn bank(degrees: f64, height: f64) -> Course {
    let crest = 2.0 + height / degrees.to_radians().tan();
    Course::profile(&[(-99.0, 0.0), (2.0, 0.0), (crest, height), (99.0, height)])
}

fn ledge(height: f64) -> Course {
    Course::flat().with_block(dvec3(2.0, -50.0, 0.0), dvec3(50.0, 50.0, height))
}

/// Jumps at 2000 frames a second, and returns the greatest height and the time in the air.
fn jump(course: &Course, walker: &mut Walker, keys: MoveFlags) -> (f64, f64) {
    walker.advance(course, Controls { keys, jump: true }, 0.0);
    assert!(walker.has_jumped());
    let mut top = f64::MIN;
    let mut seconds = 0.0;
    while walker.is_falling() && seconds < 9.0 {
        walker.advance(course, Controls::holding(keys), 0.0005);
        top = top.max(walker.feet().z);
        seconds += 0.0005;
    }
    (top, seconds)
}

#[test]
fn a_human_has_the_sizes_of_the_worked_example() {
    let shape = human().shape;
    assert_abs_diff_eq!(shape.half_width, 0.30555, epsilon = 1e-6);
    assert_abs_diff_eq!(shape.taper_height(), 0.5651, epsilon = 1e-4);
    assert!(shape.swims_at(1.5234, false) && !shape.swims_at(1.5232, false));
    assert!(shape.swims_at(1.4956, true) && !shape.swims_at(1.4954, true));
    let default = WalkerShape::default();
    assert_eq!([default.half_width, default.height], [1.0 / 3.0, 2.027_778]);
    assert_eq!(WalkerShape::new(1.0, 2.0, 3.0, 1.5).step_height, 2.0);
    assert_eq!(WalkerShape::new(1.0, 2.0, 0.5, 1.5).step_height, 1.0);
}

#[test]
fn a_running_jump_has_the_height_time_and_length_of_the_worked_example() {
    let mut walker = human();
    let (top, seconds) = jump(&Course::flat(), &mut walker, MoveFlags::FORWARD);
    assert_abs_diff_eq!(top, 1.6404, epsilon = 1e-4);
    assert_abs_diff_eq!(seconds, 0.8248, epsilon = 5e-4);
    assert_at(&walker, [5.7735, 0.0, 0.0]);
}

#[test]
fn a_jump_keeps_its_velocity_and_a_standing_one_is_steered_once() {
    let course = Course::flat();
    let back = Controls::holding(MoveFlags::BACK);
    let mut runner = human();
    runner.advance(&course, Controls { jump: true, ..FORWARD }, 0.0);
    runner.advance(&course, back, 0.5);
    assert_abs_diff_eq!(runner.feet().x, 3.5, epsilon = 1e-6);

    let mut stander = human();
    stander.mover.stand_state = StandState::SIT;
    stander.advance(&course, Controls { jump: true, ..STILL }, 0.1);
    assert_eq!(stander.mover.stand_state, StandState::STAND);
    stander.advance(&course, FORWARD, 0.2);
    stander.advance(&course, Controls { jump: true, ..back }, 0.2);
    assert!(!stander.has_jumped());
    assert_abs_diff_eq!(stander.feet().x, 1.0, epsilon = 1e-6);
}

#[test]
fn a_jump_gets_onto_a_ledge_and_a_ceiling_ends_its_rise() {
    let mut walker = human();
    let course = ledge(1.5);
    course.run(&mut walker, FORWARD, 1.0, 60.0);
    jump(&course, &mut walker, MoveFlags::FORWARD);
    assert_abs_diff_eq!(walker.feet().z, 1.5, epsilon = 0.005);

    let room = Course::flat().with_block(dvec3(-9.0, -9.0, 2.531), dvec3(9.0, 9.0, 3.0));
    let (top, seconds) = jump(&room, &mut human(), MoveFlags::NONE);
    assert_abs_diff_eq!(top, 0.5, epsilon = 0.002);
    assert!(seconds < 0.31, "{seconds}");
}

#[test]
fn a_fall_speeds_up_to_its_limit() {
    for (slow_fall, limit) in [(false, 60.148_003), (true, 7.0)] {
        let mut walker = human();
        walker.slow_fall = slow_fall;
        walker.launch(DVec3::ZERO);
        walker.advance(&Course::default(), STILL, 5.0);
        assert_abs_diff_eq!(walker.velocity().z, -limit, epsilon = 1e-9);
        let drop = limit * 5.0 - limit * limit / (2.0 * 19.291_105);
        assert_at(&walker, [0.0, 0.0, -drop]);
        assert_abs_diff_eq!(Flight::new(0.0, limit, 5.0).rise, -drop, epsilon = 1e-9);
    }
}

#[test]
fn a_slope_of_up_to_fifty_degrees_costs_no_speed_either_way() {
    let course = bank(49.9, 30.0);
    for rate in RATES {
        let mut walker = human();
        assert!(!course.run(&mut walker, FORWARD, 2.0, rate));
        let on_slope = [14.0, 0.0, 12.0 * 49.9_f64.to_radians().tan()];
        assert_at(&walker, on_slope);
        assert!(!course.run(&mut walker, STILL, 3.0, rate));
        assert_at(&walker, on_slope);
        assert!(!course.run(&mut walker, Controls::holding(MoveFlags::BACK), 3.0, rate));
        assert_at(&walker, [0.5, 0.0, 0.0]);
    }
}

#[test]
fn a_steeper_slope_is_a_wall_from_below_and_a_free_fall_from_above() {
    for degrees in [50.1, 58.0, 75.0] {
        let course = bank(degrees, 30.0);
        for rate in RATES {
            let mut walker = human();
            walker.facing = 0.5;
            assert!(!course.run(&mut walker, FORWARD, 2.0, rate), "{degrees}° at {rate}");
            assert!(walker.feet().x < 2.01 && walker.feet().z < 0.01, "{walker:?}");
            assert_abs_diff_eq!(walker.feet().y, 14.0 * 0.5_f64.sin(), epsilon = 0.005);

            let mut slider = human_at(dvec3(2.0 + 25.0 / degrees.to_radians().tan(), 0.0, 26.0));
            slider.launch(DVec3::ZERO);
            course.run(&mut slider, STILL, 1.0, rate);
            assert_abs_diff_eq!(slider.feet().z, 26.0 - 19.291_105 / 2.0, epsilon = 0.05);
            course.run(&mut slider, STILL, 1.0, rate);
            assert!(!slider.is_falling() && slider.feet().z < 0.01, "{slider:?}");
        }
    }
}

#[test]
fn a_step_of_up_to_a_yard_costs_no_speed_and_a_higher_one_is_a_wall() {
    for rate in RATES {
        for height in [0.05, 0.3, 0.56, 0.58, 0.8, 0.99] {
            for course in [ledge(height), bank(55.0, height), bank(80.0, height)] {
                let mut walker = human();
                assert!(!course.run(&mut walker, FORWARD, 1.0, rate), "{height} at {rate}");
                assert_at(&walker, [7.0, 0.0, height]);
            }
        }
        for height in [1.02, 1.3, 1.55, 9.0] {
            let mut walker = human();
            assert!(!ledge(height).run(&mut walker, FORWARD, 1.0, rate));
            assert_at(&walker, [2.0 - 0.30555, 0.0, 0.0]);
        }
    }
}

#[test]
fn a_low_edge_is_ridden_on_the_taper() {
    let mut walker = human();
    ledge(0.5).run(&mut walker, FORWARD, 0.27, 100.0);
    assert_at(&walker, [1.89, 0.0, 0.5 - 0.11 * 1.849_399]);
    assert!(!ledge(0.5).run(&mut walker, STILL, 1.0, 100.0));
    assert_at(&walker, [1.89, 0.0, 0.5 - 0.11 * 1.849_399]);
}

#[test]
fn a_step_needs_headroom() {
    for (clearance, passes) in [(2.2, true), (1.9, false)] {
        let lintel = dvec3(2.0, -50.0, 0.7 + clearance);
        let course = ledge(0.7).with_block(lintel, dvec3(3.0, 50.0, 9.0));
        let mut walker = human();
        course.run(&mut walker, FORWARD, 1.0, 60.0);
        assert_eq!(walker.feet().x > 3.0, passes, "{walker:?}");
    }
}

#[test]
fn stairs_are_walked_up_and_down_and_a_high_edge_is_fallen_from() {
    let stair = |course: Course, index: u8| {
        let index = f64::from(index);
        course.with_block(dvec3(1.0 + index * 0.4, -9.0, 0.0), dvec3(30.0, 9.0, index * 0.3))
    };
    let stairs = (1..=10).fold(Course::flat(), stair);
    let back = Controls::holding(MoveFlags::BACK);
    for rate in RATES {
        let mut walker = human();
        assert!(!stairs.run(&mut walker, FORWARD, 1.0, rate));
        assert_at(&walker, [7.0, 0.0, 3.0]);
        assert!(!stairs.run(&mut walker, back, 2.0, rate));
        assert_at(&walker, [-2.0, 0.0, 0.0]);
    }
    let mut walker = human_at(dvec3(3.0, 0.0, 3.0));
    assert!(ledge(3.0).run(&mut walker, back, 2.0, 60.0));
    assert_at(&walker, [-6.0, 0.0, 0.0]);
}

#[test]
fn a_face_stops_a_walker_only_from_its_front() {
    let wall = [dvec3(2.0, -9.0, -9.0), dvec3(2.0, 0.0, 9.0), dvec3(2.0, 9.0, -9.0)];
    for (corners, x) in [(wall, 2.0 - 0.30555), ([wall[2], wall[1], wall[0]], 7.0)] {
        let mut course = Course::flat();
        course.faces.push(corners);
        let mut walker = human();
        course.run(&mut walker, FORWARD, 1.0, 60.0);
        assert_at(&walker, [x, 0.0, 0.0]);
    }
}

#[test]
fn a_walker_rises_out_of_the_ground_and_stands_where_it_is_wedged() {
    let mut sunken = human_at(dvec3(0.0, 0.0, -0.7));
    assert!(!Course::flat().run(&mut sunken, STILL, 0.1, 60.0));
    assert_at(&sunken, [0.0; 3]);

    let gully = Course::profile(&[(-3.0, 9.0), (0.0, 0.0), (3.0, 9.0)]);
    let mut wedged = human_at(dvec3(1.0, 0.0, 8.0));
    gully.run(&mut wedged, STILL, 2.0, 60.0);
    wedged.facing = std::f32::consts::FRAC_PI_2;
    assert!(!gully.run(&mut wedged, FORWARD, 1.0, 60.0));
    assert_abs_diff_eq!(wedged.feet().y, 7.0, epsilon = 0.005);
}

#[test]
fn a_walker_swims_across_a_lake_and_wades_out() {
    let bed = [(-9.0, 0.0), (0.0, 0.0), (9.0, -9.0), (20.0, -9.0), (29.0, 0.0), (99.0, 0.0)];
    let lake = Course { water: Some(0.0), ..Course::profile(&bed) };
    for rate in RATES {
        let mut walker = human();
        lake.run(&mut walker, FORWARD, 2.0, rate);
        assert!(walker.is_swimming());
        let start = walker.feet();
        assert!((-1.67..-1.5232).contains(&start.z), "{start}");
        lake.run(&mut walker, FORWARD, 1.0, rate);
        assert_at(&walker, [start.x + 4.722_222, 0.0, start.z]);
        assert!(!lake.run(&mut walker, FORWARD, 5.0, rate));
        assert!(!walker.is_swimming() && walker.feet().x > 29.0);
    }
}

#[test]
fn a_swimmer_follows_its_pitch_stays_under_the_surface_and_leaps_out() {
    let sea = Course { water: Some(0.0), ..Course::default() };
    let mut walker = human_at(dvec3(0.0, 0.0, -9.0));
    sea.run(&mut walker, STILL, 2.0, 60.0);
    assert_at(&walker, [0.0, 0.0, -9.0]);
    walker.pitch = 3.0;
    sea.run(&mut walker, Controls::holding(MoveFlags::BACK), 1.0, 60.0);
    assert_at(&walker, [-2.5 * 0.017_452, 0.0, -9.0 - 2.5 * 0.999_848]);
    sea.run(&mut walker, FORWARD, 5.0, 60.0);
    assert!(walker.is_swimming());
    assert_abs_diff_eq!(walker.feet().z, -1.5233, epsilon = 1e-4);

    let leap = 9.096_748_f64.powi(2) / (2.0 * 19.291_105);
    let (top, _) = jump(&sea, &mut walker, MoveFlags::NONE);
    assert_abs_diff_eq!(top, leap - 1.5233, epsilon = 1e-3);
    assert!(walker.is_swimming());

    // Deep down it swims again once its speed has halved, after three quarters of the rise.
    walker.place(dvec3(0.0, 0.0, -9.0));
    sea.run(&mut walker, STILL, 0.1, 60.0);
    let (top, _) = jump(&sea, &mut walker, MoveFlags::NONE);
    assert_abs_diff_eq!(top, 0.75 * leap - 9.0, epsilon = 0.005);
}
