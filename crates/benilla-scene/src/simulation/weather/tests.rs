use std::time::Duration;

use benilla_math::random::Rng;
use benilla_math::weather::sand::Grain;
use benilla_math::weather::{Kind, Lean, Quality, Weather};
use glam::{Vec2, Vec3, Vec3A, vec2, vec3};

use crate::low_level::Precipitation;
use crate::simulation::tests::{TestWorld, level_panel, panel};
use crate::{Chunk, Liquid, LiquidKind};

#[test]
fn rain_is_as_dense_as_its_rate_and_speed_make_it() {
    // 11,550 drops a second cross 130 × 130 yards at 30.5 yards a second.
    let expected = 11_550.0 / (130.0 * 130.0 * 30.5) * 30.0f32.powi(3);
    let mut drops = TestWorld::falling(Kind::Rain, Vec3::X).particles().drops;
    drops.retain(|drop| (drop.head - Vec3A::X * 45.0).abs().max_element() < 15.0);
    assert!((drops.len() as f32 / expected - 1.0).abs() < 0.08, "{} of {expected}", drops.len());
}

#[test]
fn drops_fall_along_their_tails_and_keep_to_the_world_as_the_eye_moves() {
    let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
    world.scene.set_time(Duration::from_secs(1_000_000));
    let mut before = world.particles().drops;
    before.retain(|drop| drop.head.distance(Vec3A::X * 30.0) < 8.0);
    assert!(before.len() > 20);

    world.wait(100);
    world.view.camera.eye.y += 1.0;
    let after = world.particles().drops;
    for drop in before {
        let is_same_drop = after.iter().any(|later| {
            let moved = later.head + Vec3A::Y - drop.head;
            moved.cross(drop.tail.normalize()).length() < 1e-3
                && (-3.101..-2.999).contains(&moved.z)
        });
        assert!(is_same_drop, "{drop:?}");
    }
}

#[test]
fn a_narrow_view_has_every_particle_of_a_wide_one_that_is_inside_it() {
    for kind in [Kind::Rain, Kind::Snow] {
        let mut world = TestWorld::falling(kind, vec3(1.0, 0.2, 0.6));
        let [mut wide, narrow] = [70.0, 12.0].map(|fov| {
            world.view.camera = world.view.camera.with_fov(fov);
            let Precipitation { drops, flakes, .. } = world.particles();
            let drops = drops.iter().map(|drop| Vec3::from(drop.head));
            drops.chain(flakes.iter().map(|flake| flake.position)).collect::<Vec<_>>()
        });
        wide.retain(|position| position.angle_between(world.view.camera.forward) < 0.1);
        assert!(wide.len() > 30);
        assert!(wide.iter().all(|position| narrow.contains(position)));
    }
}

#[test]
fn rain_ends_in_splashes_on_ground_water_and_roofs() {
    let water = Liquid::level(LiquidKind::River, -2.0, 9);
    let lake = Chunk { liquids: vec![water], ..Chunk::flat(-9.0) };
    for (chunk, has_roof) in [(Chunk::flat(-2.0), false), (lake, false), (Chunk::flat(-9.0), true)]
    {
        let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
        world.lay_ground(&chunk);
        if has_roof {
            world.build(level_panel(-2.0));
            world.build(level_panel(-5.0));
        }
        let Precipitation { drops, splashes, .. } = world.particles();
        let lowest = drops.iter().map(|drop| drop.head.z).fold(0.0, f32::min);
        assert!((-2.0..-1.8).contains(&lowest), "{lowest}");
        assert!(splashes.len() > 50);
        assert!(splashes.iter().all(|splash| (splash.position.z + 2.0).abs() < 1e-3));
    }
}

#[test]
fn rain_follows_the_slope_of_a_roof_and_passes_one_that_is_gone_or_hidden() {
    let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
    let roof = world.build(panel(Vec3::Z * -5.0, vec3(99.0, 0.0, 19.8), Vec3::Y * 99.0));
    let splashes = world.particles().splashes;
    assert!(splashes.len() > 50);
    for splash in splashes {
        let roof_height = -5.0 + 0.2 * splash.position.x;
        assert!((splash.position.z - roof_height).abs() < 0.05, "{splash:?}");
    }

    world.view.show.models = false;
    assert_eq!(world.particles().splashes, []);
    world.view.show.models = true;
    world.scene.remove_building(roof).unwrap();
    world.build(level_panel(-500.0));
    assert_eq!(world.particles().splashes, []);
}

/// How many of `points` are in each of 27 cubes, 20 yards wide, that lie from 15 to 75 yards north
/// of the eye and within 30 of its line of sight.
fn census(points: impl Iterator<Item = Vec3>) -> [f32; 27] {
    let mut counts = [0.0; 27];
    for point in points {
        let cube = ((point - vec3(15.0, -30.0, -30.0)) / 20.0).floor();
        if cube.min_element() >= 0.0 && cube.max_element() < 3.0 {
            counts[cube.dot(vec3(1.0, 3.0, 9.0)) as usize] += 1.0;
        }
    }
    counts
}

#[test]
fn snow_lies_around_a_moving_player_as_flakes_that_are_started_one_by_one_would() {
    for velocity in [Vec2::ZERO, vec2(7.0, 0.0), vec2(-5.0, 13.0)] {
        let mut world = TestWorld::falling(Kind::Snow, Vec3::X);
        world.view.weather = Weather::new(Kind::Snow, 1.0);
        world.view.camera = world.view.camera.with_fov(140.0);
        world.view.player.velocity = velocity;
        let found = census(world.particles().flakes.iter().map(|flake| flake.position));

        let fall = world.view.weather.fall(Quality::High).unwrap();
        let lean = Lean::new(velocity, Vec2::X);
        let mut rng = Rng::new(3);
        let wanted = census((0..20 * fall.per_second as u32).map(|number| {
            let own = fall.velocity([rng.unit(), rng.unit(), rng.unit()]);
            let start =
                lean.start(&fall, vec2(rng.range(-45.0, 45.0), rng.range(-45.0, 45.0)), own);
            start + (own - velocity.extend(0.0)) * (number as f32 / fall.per_second)
        }));
        let total: f32 = wanted.iter().sum();
        let error: f32 =
            found.iter().zip(wanted).map(|(found, wanted)| (found - wanted).abs()).sum();
        assert!(total > 5000.0 && error < 0.1 * total, "{velocity}: {found:?} {wanted:?}");
    }
}

#[test]
fn tails_tip_into_the_velocity_of_the_last_149_milliseconds() {
    let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
    let tip = |world: &mut TestWorld, milliseconds| {
        world.wait(milliseconds);
        let tail: Vec3A = world.particles().drops.iter().map(|drop| drop.tail).sum();
        tail.x.atan2(tail.z).to_degrees()
    };
    let at_rest = tip(&mut world, 0);
    world.view.player.velocity.x = 20.0;
    let tips =
        [50, 50, 50, 50].map(|milliseconds| (tip(&mut world, milliseconds) - at_rest).round());
    assert_eq!(tips, [10.0, 20.0, 30.0, 30.0]);
}

#[test]
fn snow_does_not_jump_when_the_player_sets_off() {
    let mut world = TestWorld::falling(Kind::Snow, Vec3::X);
    let before = world.particles().flakes.len() as f32;
    world.view.player.velocity.x = 18.0;
    world.wait(150);
    assert!((world.particles().flakes.len() as f32 / before - 1.0).abs() < 0.1);
}

#[test]
fn sand_is_as_thick_as_grains_that_are_started_one_by_one() {
    for (forward, velocity) in [(Vec3::X, Vec2::ZERO), (Vec3::Y, vec2(-5.0, 5.0))] {
        let mut world = TestWorld::falling(Kind::Sand, forward);
        world.view.player.velocity = velocity;
        let grains = world.particles().grains;

        let lean = Lean::new(velocity, forward.truncate());
        let mut rng = Rng::new(4);
        let per_second = 32_000.0 * 0.66 * 0.5;
        let shows = |&number: &u32| {
            let grain = Grain::new(|| rng.unit());
            let age = number as f32 / per_second;
            let flown = lean.to_world(grain.start + grain.velocity * age);
            let at = lean.shift() + flown - velocity.extend(0.0) * age;
            let aside = at.reject_from(forward).abs().max_element();
            at.length() < 30.0 && aside < at.dot(forward) * 35f32.to_radians().tan()
        };
        let wanted = (0..(3.2 * per_second) as u32).filter(shows).count() as f32;
        assert!(wanted > 2000.0 && (grains.len() as f32 / wanted - 1.0).abs() < 0.08);

        // Within ten yards a grain is a 400th of the picture's width.
        let near = grains.iter().find(|grain| grain.position.length() < 10.0).unwrap();
        let width = 2.0 * 35f32.to_radians().tan() * near.position.dot(forward);
        approx::assert_relative_eq!(near.side, width / 400.0, epsilon = 1e-5);
    }
}

#[test]
fn sand_stays_out_of_the_ground_and_from_under_roofs() {
    let mut world = TestWorld::falling(Kind::Sand, Vec3::X);
    let lowest = |world: &mut TestWorld| {
        world.particles().grains.iter().map(|grain| grain.position.z).fold(f32::MAX, f32::min)
    };
    assert!(lowest(&mut world) < -9.0);
    world.lay_ground(&Chunk::flat(-2.0));
    assert!((-2.0..-1.9).contains(&lowest(&mut world)));
    world.build(level_panel(3.0));
    assert!((3.0..3.1).contains(&lowest(&mut world)));
}

#[test]
fn a_puff_keeps_its_course_when_the_player_turns_and_outlives_its_weather() {
    let mut world = TestWorld::falling(Kind::Sand, Vec3::X);
    world.view.camera = world.view.camera.with_fov(170.0);
    world.lay_ground(&Chunk::flat(-2.0));
    let mut before = world.particles().mist;
    assert!(before.iter().all(|puff| puff.center.z >= 4.0));
    before.retain(|puff| puff.fade == 1.0 && puff.center.x > 9.0);
    assert!(before.len() > 5);

    world.view.player.facing = Some(2.0);
    world.view.weather = Weather::default();
    world.view.camera.eye.y += 3.0;
    world.wait(100);
    let after = world.particles().mist;
    for puff in before {
        let expected = puff.center + vec3(-1.5, -3.0, 0.0);
        assert!(after.iter().any(|later| later.center.distance(expected) < 0.4), "{puff:?}");
    }
    world.wait(3400);
    assert_eq!(world.particles(), Precipitation::default());
}

#[test]
fn mist_comes_at_its_rate_and_never_passes_128_puffs() {
    let mean_count = |quality, grade| {
        let mut world = TestWorld::falling(Kind::Sand, Vec3::Z);
        world.view.camera = world.view.camera.with_fov(179.0);
        world.view.weather = Weather::new(Kind::Sand, grade);
        world.scene.sky.quality = quality;
        // The ground lifts every puff above the eye, into view.
        world.lay_ground(&Chunk::flat(-1.0));
        let counts = (0..20).map(|_| {
            world.wait(3000);
            world.particles().mist.len()
        });
        counts.inspect(|&count| assert!(count <= 128)).sum::<usize>() as f32 / 20.0
    };
    assert!((mean_count(Quality::Low, 1.0) / (64.0 * 0.33 * 2.7) - 1.0).abs() < 0.08);
    assert!(mean_count(Quality::Highest, 1.0) > 118.0);
}

#[test]
fn steady_motion_gives_the_sand_and_mist_of_a_still() {
    let mut world = TestWorld::falling(Kind::Sand, Vec3::X);
    world.view.player.velocity = vec2(4.0, 3.0);
    world.particles();
    let mut moving = Precipitation::default();
    for _ in 0..20 {
        world.wait(125);
        world.view.camera.eye += glam::dvec3(0.5, 0.375, 0.0);
        moving = world.particles();
    }
    let still = world.particles();
    assert!(moving.grains.len().abs_diff(still.grains.len()) <= 2 && still.grains.len() > 1000);
    assert_eq!(moving.mist.len(), still.mist.len());
    assert!(moving.mist.iter().zip(&still.mist).all(|(a, b)| a.center.distance(b.center) < 1e-3));
}

#[test]
fn the_fastest_player_and_the_latest_time_are_survived_and_a_faster_one_is_refused() {
    for kind in [Kind::Rain, Kind::Snow, Kind::Sand] {
        let mut world = TestWorld::falling(kind, Vec3::X);
        world.view.weather = Weather::new(kind, 1.0);
        world.view.player.velocity.y = -1e4;
        assert!(world.particles().flakes.len() < 100_000);
        world.scene.set_time(Duration::MAX);
        assert!(world.particles().mist.len() <= 128);
        for speed in [1.1e4, f32::NAN] {
            world.view.player.velocity.y = speed;
            assert!(world.view.check().is_err());
        }
    }
}
