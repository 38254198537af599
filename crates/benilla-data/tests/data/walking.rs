//! The walker and its camera in a scene, and in the town.

use std::{
    collections::{BTreeSet, HashSet},
    f32::consts::{FRAC_PI_4, PI},
    iter::successors,
    time::Duration,
};

use benilla_data::{Assets, Files, Unit, World};
use benilla_math::{
    animation::{AnimationId, BodyPart},
    glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, dvec3, vec3},
    grid::{ChunkId, TileId},
    movement::MoveFlags,
    random::Rng,
    walk::{Controls, Walker},
};
use benilla_scene::{
    Boom, Building, BuildingDesc, Chunk, Group, GroupBatch, GroupVertex, HitRules, Liquid,
    LiquidKind, Scene, Texture, View, low_level::Ray,
};

use crate::{dressing::armed_human, heap, make::units, outfits::game_without, outside};

const FORWARD: Controls = Controls::holding(MoveFlags::FORWARD);
const FRAME: Duration = Duration::from_millis(20);

/// One chunk in the far corner of the map, where an `f32` is coarsest, and its middle.
fn far_chunk(chunk: impl FnOnce(ChunkId) -> Chunk) -> (Scene, DVec3) {
    let id = ChunkId::new(3, 1020).unwrap();
    let mut scene = Scene::new();
    scene.set_chunk(id, chunk(id)).unwrap();
    (scene, id.center().extend(0.0))
}

fn lake(_: ChunkId) -> Chunk {
    Chunk { liquids: vec![Liquid::level(LiquidKind::River, 0.0, 255)], ..Chunk::flat(-5.0) }
}

/// Adds a building of one triangle.
fn add_face(scene: &mut Scene, at: DVec3, corners: [Vec3; 3], interior: bool) {
    let vertex =
        |position| GroupVertex { position, normal: Vec3::Z, uv: Vec2::ZERO, color: [9; 4] };
    let group = Group {
        vertices: corners.map(vertex).to_vec(),
        indices: vec![0, 1, 2],
        batches: vec![GroupBatch::new(0..3, Texture::solid([255; 4]))],
        interior,
        enclosed: interior,
        ..Group::default()
    };
    let building = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap();
    scene.add_building(building, Affine3A::from_translation(at.as_vec3())).unwrap();
}

fn run(scene: &Scene, walker: &mut Walker, controls: Controls, frames: u32) {
    (0..frames).for_each(|_| scene.walk(walker, controls, FRAME).unwrap());
}

#[test]
fn a_walker_stays_on_rough_ground_and_within_what_is_loaded() {
    let hills = |point: DVec2| ((point.x / 2.0).sin() * (point.y / 3.0).cos() * 5.0) as f32;
    let (scene, middle) = far_chunk(|id| Chunk::from_surface(id, hills));
    let mut rng = Rng::new(1);
    let mut walker = Walker::new(middle.with_z(9.0), 0.0);
    for frame in 0..4000 {
        if frame % 40 == 0 {
            walker.facing = rng.range(0.0, 7.0);
        }
        let elapsed = Duration::from_secs_f32(rng.unit().powi(6));
        scene.walk(&mut walker, Controls { jump: frame % 50 == 7, ..FORWARD }, elapsed).unwrap();
        let ground = scene.ground_height(walker.feet().as_vec3().truncate()).unwrap();
        assert!(walker.feet().z > f64::from(ground) - 0.01, "{walker:?} is under {ground}");
    }

    let mut early = Walker::new(DVec3::ZERO, 0.0);
    run(&scene, &mut early, Controls { jump: true, ..FORWARD }, 9);
    assert_eq!(early, Walker::new(DVec3::ZERO, 0.0));
}

#[test]
fn a_lake_is_swum_or_walked_on_and_a_room_under_it_is_dry() {
    let (mut scene, middle) = far_chunk(lake);
    let state = |scene: &Scene, height: f64, water_walking| {
        let mut walker = Walker::new(middle.with_z(height), 0.0);
        walker.water_walking = water_walking;
        run(scene, &mut walker, Controls::default(), 50);
        (walker.is_swimming(), walker.feet().z.round())
    };
    assert_eq!(state(&scene, 1.0, false), (true, -2.0));
    assert_eq!(state(&scene, 1.0, true), (false, 0.0));
    let floor = [vec3(-9.0, -9.0, -20.0), vec3(9.0, 0.0, -20.0), vec3(-9.0, 9.0, -20.0)];
    add_face(&mut scene, middle, floor, true);
    assert_eq!(state(&scene, -18.0, false), (false, -20.0));
}

#[test]
fn a_wall_stops_the_walker_and_shortens_the_boom_and_neither_allocates() {
    let (mut scene, middle) = far_chunk(|_| Chunk::flat(0.0));
    let wall = [vec3(5.0, -20.0, 0.0), vec3(5.0, 0.0, 20.0), vec3(5.0, 20.0, 0.0)];
    add_face(&mut scene, middle, wall, false);
    let mut walker = Walker::new(middle, 0.0);
    let mut view = View::default();
    let facing_south = Boom { yaw: PI, pitch: 0.0, length: 9.0 };
    facing_south.aim(&scene, &walker, &mut view);
    assert!(view.camera.eye.abs_diff_eq(middle + dvec3(4.95, 0.0, 1.9222), 0.01), "{view:?}");

    run(&scene, &mut walker, FORWARD, 50);
    assert!(walker.feet().abs_diff_eq(middle + DVec3::X * (5.0 - 1.0 / 3.0), 0.005));
    for yaw in 0..63u8 {
        let boom = Boom { yaw: f32::from(yaw) / 10.0, pitch: 0.7, length: 9.0 };
        boom.aim(&scene, &walker, &mut view);
        let [right, up, forward] = view.camera.axes();
        let half = view.camera.half_view(view.size);
        let extent = forward + right.abs() * half.x + up.abs() * half.y;
        let eye = (view.camera.eye - middle).as_vec3();
        assert!(eye.z > 0.0 && eye.x + extent.x * view.camera.near() < 5.01, "{boom:?}: {eye}");
    }
    let (_, bytes) = heap::peak(|| {
        run(&scene, &mut walker, FORWARD, 9);
        facing_south.aim(&scene, &walker, &mut view);
    });
    assert_eq!(bytes, 0);
}

#[test]
fn a_bad_walker_is_refused() {
    let faults: [fn(&mut Walker); 6] = [
        |walker| walker.place(DVec3::NAN),
        |walker| walker.launch(DVec3::INFINITY),
        |walker| walker.facing = f32::NAN,
        |walker| walker.shape.height = 0.0,
        |walker| walker.shape.half_width = 1e9,
        |walker| walker.mover.speeds.swim = -1.0,
    ];
    for fault in faults {
        let mut walker = Walker::new(DVec3::ZERO, 0.0);
        fault(&mut walker);
        let error = Scene::new().walk(&mut walker, FORWARD, FRAME).unwrap_err();
        assert!(error.to_string().contains("walker"), "{error}");
    }
}

#[test]
fn a_unit_shows_what_its_walker_does() {
    let (mut scene, middle) = far_chunk(|_| Chunk::flat(0.0));
    let assets = Assets::new(&game_without(&[]).with("Character/Body.m2", units::animated_body()));
    let mut unit = Unit::from_character(&mut scene, &assets, &armed_human()).unwrap();
    unit.place(&mut scene, middle.as_vec3(), 0.0).unwrap();
    let small = unit.walker_shape(&scene).unwrap();
    unit.set_scale(&mut scene, unit.scale() * 2.0).unwrap();
    let mut walker = unit.walker(&scene).unwrap();
    assert_eq!(walker.shape.half_width, small.half_width * 2.0);
    assert_eq!(walker.shape.height, small.height * 2.0);

    let mut playing_after = |controls| {
        scene.set_time(scene.time() + FRAME);
        scene.walk(&mut walker, controls, FRAME).unwrap();
        unit.follow_walker(&mut scene, &walker).unwrap();
        assert_eq!(unit.position(), walker.feet().as_vec3());
        scene.playing_animation(unit.body(), BodyPart::Whole).unwrap().unwrap()
    };
    assert_eq!(playing_after(FORWARD), AnimationId::RUN);
    let jumping = playing_after(Controls { jump: true, ..FORWARD });
    assert!([AnimationId::JUMP_START, AnimationId::JUMP].contains(&jumping), "{jumping:?}");
}

/// Runs a yard and a half, and checks with rays that the walker's chest goes through no face's front.
/// It is `None` if the chest has gone through the back of one, as the game's walker does.
fn run_checked(scene: &Scene, mut walker: Walker, facing: f32) -> Option<Walker> {
    let chest = |walker: &Walker| walker.feet().as_vec3() + Vec3::Z * 1.5;
    walker.facing = facing;
    for _ in 0..11 {
        let from = chest(&walker);
        scene.walk(&mut walker, FORWARD, FRAME).unwrap();
        let way = chest(&walker) - from;
        let ray = Ray::new(from, way, 0.0..=way.length());
        if let Some(hit) = ray.and_then(|ray| scene.raycast(&ray, HitRules::Walker)) {
            assert!(!hit.is_front_face, "{walker:?} went through {hit:?}");
            return None;
        }
    }
    Some(walker)
}

/// The places that a walker passes on a way to `goal`. It tries eight directions from each place,
/// those nearest to the goal first, so it runs into many a wall.
fn find_way(scene: &Scene, start: Walker, goal: DVec3) -> Vec<DVec3> {
    let mut places = vec![(start, None)];
    let mut seen = HashSet::new();
    let mut open = BTreeSet::from([(0, 0)]);
    while let Some((_, index)) = open.pop_first() {
        let walker = places[index].0;
        if walker.feet().distance(goal) < 1.0 {
            let way_back = successors(Some(index), |&index| places[index].1);
            let mut way: Vec<_> = way_back.map(|index| places[index].0.feet()).collect();
            way.reverse();
            return way;
        }
        assert!(places.len() < 50_000, "no way leads to {goal}");
        for eighth in 0..8u8 {
            let facing = f32::from(eighth) * FRAC_PI_4;
            let Some(next) = run_checked(scene, walker, facing) else { continue };
            if seen.insert(next.feet().round().as_ivec3()) {
                open.insert(((next.feet().distance(goal) * 10.0) as u32, places.len()));
                places.push((next, Some(index)));
            }
        }
    }
    panic!("the walker is shut in");
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_way_from_the_towns_meadow_into_a_room_leads_through_the_gate_and_no_wall() {
    let folder = outside("town");
    let mut scene = Scene::new();
    let mut world = World::open(&Files::open(&folder).unwrap(), "Azeroth", &mut scene).unwrap();
    assert!(world.load(&mut scene, TileId::all()).errors.is_empty());
    let cameras = std::fs::read_to_string(folder.join("cameras.txt")).unwrap();
    let standing_at = |name: &str| {
        let line = cameras.lines().find(|line| line.starts_with(name)).unwrap();
        let numbers: Vec<f64> = line.split(' ').skip(1).map(|word| word.parse().unwrap()).collect();
        let mut walker = Walker::new(DVec3::from_slice(&numbers) - DVec3::Z, 0.0);
        run(&scene, &mut walker, Controls::default(), 50);
        walker
    };
    let group_at = |feet: &DVec3| {
        let mut view = View::default();
        view.camera.eye = feet + DVec3::Z;
        scene.surroundings(&view).inside().map(|place| place.group_index)
    };

    let in_room = standing_at("room");
    let way = find_way(&scene, standing_at("meadow"), in_room.feet());
    let mut groups: Vec<_> = way.iter().map(group_at).collect();
    groups.dedup();
    let room = group_at(&in_room.feet());
    let [None, Some(_gateway), None, .., last] = groups[..] else { panic!("{groups:?}") };
    assert!(room.is_some() && last == room, "{groups:?}");

    // Beside the gateway, the town's wall ends a straight run at the room.
    let gateway = way.iter().find(|feet| group_at(feet).is_some()).unwrap();
    let mut walker = standing_at("meadow");
    walker.place(gateway + dvec3(-15.0, 25.0, 1.0));
    for _ in 0..20 {
        walker = run_checked(&scene, walker, 0.0).unwrap();
    }
    assert!((walker.feet().x - gateway.x).abs() < 8.0, "{walker:?} beside {gateway}");
}
