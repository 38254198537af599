//! A viewer, driven as a host drives it.

use std::time::Duration;

use benilla::{
    Bounds, Camera, Chunk, Scene, Size, View,
    data::{Subject, demo::Figure},
    glam::{DVec2, DVec3, Vec2, Vec3, dvec3, vec3},
    math::{
        grid::ChunkId,
        weather::{Kind, Weather},
    },
};
use benilla_viewer::{Command, Content, Error, Input, Life, LoadedScene, Mode, Note, Viewer};

/// On foot in the middle of one flat chunk, facing north.
fn on_foot() -> Viewer {
    let mut scene = Scene::new();
    let feet = Vec3::new(16.0, 16.0, 0.0);
    let at = ChunkId::containing(DVec2::splat(16.0)).unwrap();
    scene.set_chunk(at, Chunk::flat(0.0)).unwrap();
    let figure = Figure::add(&mut scene, feet, 0.0).unwrap();
    let camera = Camera::look_at(feet + Vec3::Z * 9.0, feet + Vec3::X);
    let content = Content::Demo { camera, figure };
    let loaded = LoadedScene::new(scene, content);
    let mut viewer = Viewer::new(loaded, View::new(camera, Size::new(8, 8))).unwrap();
    viewer.run(Command::FlyOrWalk).unwrap();
    viewer
}

/// How far the figure goes with `keys` down for so many tenths of a second.
fn hold(viewer: &mut Viewer, keys: &[&str], tenths: u32) -> Vec3 {
    let feet = |viewer: &Viewer| viewer.feet().unwrap().as_vec3();
    let start = feet(viewer);
    let mut input = Input::default();
    for key in keys {
        input.press_key(key);
    }
    for _ in 0..tenths {
        viewer.advance(&mut input, Duration::from_millis(100)).unwrap();
    }
    (feet(viewer) - start).map(|yards| (yards * 100.0).round() / 100.0)
}

#[test]
fn the_figure_runs_backs_and_walks_at_the_games_speeds() {
    let viewer = &mut on_foot();
    assert_eq!(hold(viewer, &["KeyW"], 10), Vec3::X * 7.0);
    assert_eq!(hold(viewer, &["KeyS"], 10), Vec3::X * -4.5);
    assert_eq!(hold(viewer, &["KeyA", "ShiftLeft"], 10), Vec3::Y * 2.5);
    assert_eq!(hold(viewer, &["KeyW", "KeyS"], 10), Vec3::ZERO);
    hold(viewer, &["ArrowLeft"], 5);
    assert_eq!(hold(viewer, &["KeyW"], 10), Vec3::Y * 7.0);
}

#[test]
fn a_corpse_can_neither_move_turn_nor_jump_and_a_ghost_can() {
    let viewer = &mut on_foot();
    viewer.run(Command::NextLife).unwrap();
    viewer.drag(Vec2::X, true);
    assert_eq!(hold(viewer, &["KeyW", "ArrowLeft", "Space"], 3), Vec3::ZERO);
    assert!(!viewer.view.ghost);
    viewer.run(Command::NextLife).unwrap();
    assert!(viewer.view.ghost);
    assert_eq!(hold(viewer, &["KeyW"], 10), Vec3::X * 7.0);
    let jump = hold(viewer, &["Space"], 4);
    assert!(jump.z > 1.0);
    assert_eq!(hold(viewer, &[], 10), -jump);
}

#[test]
fn the_figure_tells_the_water_and_the_weather_how_it_moves() {
    let viewer = &mut on_foot();
    let Content::Demo { figure, .. } = viewer.loaded.content else { unreachable!() };
    let mut motion = |keys: &[&str]| {
        hold(viewer, keys, 1);
        let wader = viewer.loaded.scene.wader(figure.instance).unwrap();
        assert_eq!(viewer.view.player.velocity, wader.velocity);
        (wader.velocity.round(), wader.is_turning)
    };
    assert_eq!(motion(&["KeyW"]), (Vec2::X * 7.0, false));
    assert_eq!(motion(&["ArrowLeft"]), (Vec2::ZERO, true));
    assert_eq!(motion(&[]), (Vec2::ZERO, false));
}

#[test]
fn the_figure_stops_where_the_ground_ends() {
    let gone = hold(&mut on_foot(), &["KeyW"], 100);
    assert!((16.0..17.4).contains(&gone.x) && gone.z == 0.0, "{gone}");
}

/// In orbit of the demo's figure, as if that were a lone file.
fn in_orbit() -> Viewer {
    let mut scene = Scene::new();
    let figure = Figure::add(&mut scene, Vec3::ZERO, 0.0).unwrap();
    let bounds = Bounds::around(Vec3::Z, 1.0);
    let subject = Subject { bounds, instances: vec![figure.instance], ..Subject::default() };
    Viewer::open(LoadedScene::new(scene, Content::File(subject)), Size::new(64, 64)).unwrap()
}

/// The camera of the next frame, with nothing held.
fn next_camera(viewer: &mut Viewer) -> Camera {
    viewer.advance(&mut Input::default(), Duration::from_millis(10)).unwrap();
    viewer.view.camera
}

#[test]
fn a_camera_that_is_set_stays() {
    let camera = Camera::look_at(vec3(9.0, 4.0, 5.0), Vec3::Z);
    for (mut viewer, mode) in [(on_foot(), Mode::Fly), (in_orbit(), Mode::Orbit)] {
        viewer.set_camera(camera).unwrap();
        let next = next_camera(&mut viewer);
        assert!(next.eye.distance(camera.eye) < 1e-4);
        assert!(next.forward.distance(camera.forward.normalize()) < 1e-5);
        assert_eq!(viewer.mode(), mode);
    }
}

#[test]
fn a_mode_that_cannot_be_had_gives_a_note_and_changes_nothing() {
    let mut viewer = on_foot();
    assert_eq!(viewer.set_mode(Mode::Orbit).unwrap(), Some(Note::NothingToOrbit));
    assert_eq!(viewer.mode(), Mode::Walk);
    let mut viewer = in_orbit();
    assert_eq!(viewer.set_mode(Mode::Walk).unwrap(), Some(Note::NoGround));
    assert_eq!(viewer.mode(), Mode::Orbit);
}

#[test]
fn numbers_that_are_not_finite_change_nothing() {
    for mut viewer in [on_foot(), in_orbit()] {
        let before = next_camera(&mut viewer);
        assert!(viewer.set_camera(Camera { eye: DVec3::NAN, ..before }).is_err());
        let instances = viewer.loaded.scene.instances().count();
        assert!(viewer.walk_from(DVec3::NAN, 0.0).is_err());
        assert_eq!(viewer.loaded.scene.instances().count(), instances);
        viewer.drag(Vec2::NAN, true);
        viewer.scroll(f32::NAN);
        viewer.pinch(f32::NAN);
        viewer.pinch(0.0);
        assert!(next_camera(&mut viewer).eye.distance(before.eye) < 0.1);
    }
}

#[test]
fn a_walk_goes_on_from_where_it_is_put() {
    let viewer = &mut on_foot();
    viewer.set_mode(Mode::Fly).unwrap();
    viewer.walk_from(dvec3(5.0, 6.0, 0.0), std::f32::consts::FRAC_PI_2).unwrap();
    assert_eq!(viewer.feet(), Some(dvec3(5.0, 6.0, 0.0)));
    assert_eq!(hold(viewer, &["KeyW"], 10), Vec3::Y * 7.0);
}

#[test]
fn a_pinch_brings_the_camera_nearer_in_every_mode() {
    let mut flying = on_foot();
    flying.set_mode(Mode::Fly).unwrap();
    for mut viewer in [flying, on_foot(), in_orbit()] {
        let before = next_camera(&mut viewer);
        viewer.pinch(2.0);
        let moved = (next_camera(&mut viewer).eye - before.eye).as_vec3();
        assert!(moved.dot(before.forward.normalize()) > 1.0, "{:?}", viewer.mode());
    }
}

#[test]
fn weather_and_life_are_set_at_once_and_stepped_from_there() {
    let mut viewer = on_foot();
    let snow = Weather::new(Kind::Snow, 0.5);
    viewer.set_weather(snow);
    viewer.set_life(Life::Ghost).unwrap();
    next_camera(&mut viewer);
    assert_eq!((viewer.view.weather, viewer.view.ghost), (snow, true));
    viewer.run(Command::NextWeather).unwrap();
    viewer.run(Command::NextLife).unwrap();
    assert_eq!((viewer.weather().kind(), viewer.life()), (Kind::Sand, Life::Alive));
    assert_eq!(viewer.view.weather, snow);
}

#[test]
fn animations_are_a_ring_that_can_be_entered_anywhere() {
    let mut viewer = in_orbit();
    let count = viewer.animations().names.len();
    viewer.set_animation(count - 1).unwrap();
    viewer.run(Command::NextAnimation).unwrap();
    assert_eq!(viewer.animations().current, Some(0));
    assert!(matches!(viewer.set_animation(count), Err(Error::NoSuchChoice { .. })));
    assert!(matches!(viewer.set_skin(0), Err(Error::NoSuchChoice { count: 0, .. })));
}
