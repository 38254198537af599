//! The generated world.

use std::time::Duration;

use benilla_demo::{Action, Demo, Figure};
use benilla_math::glam::{Vec3, vec2, vec3};
use benilla_scene::low_level::Simulation;
use benilla_scene::{Camera, LiquidKind, Scene, View};

#[test]
fn every_seed_has_a_lake_and_a_dry_figure_in_view_and_its_own_hills() {
    let fingerprints = [0, 0, 1, u64::MAX].map(|seed| {
        let Demo { scene, camera, figure } = Demo::new(seed).unwrap();
        let feet = scene.instance(figure.instance).unwrap().position();
        let eye = camera.eye.as_vec3();
        assert!((scene.ground_height(feet.truncate()).unwrap() - feet.z).abs() < 0.05);
        assert!(scene.ground_height(eye.truncate()).unwrap() + 1.0 < eye.z);
        assert!((feet - eye).normalize().dot(camera.forward.normalize()) > 0.8);
        assert_eq!(scene.liquid_at(feet), None);
        assert_eq!(scene.liquid_at(vec3(62.0, 48.0, -1.0)).unwrap().kind, LiquidKind::River);
        assert!(scene.lights().count() >= 4 && scene.horizon_height(vec2(1500.0, 0.0)).is_some());
        (scene.instances().count(), scene.ground_height(vec2(300.0, -200.0)))
    });
    assert_eq!(fingerprints[0], fingerprints[1]);
    assert_ne!(fingerprints[0], fingerprints[2]);
}

#[test]
fn the_figure_stands_in_any_scene_and_an_action_under_way_is_not_restarted() {
    let mut scene = Scene::new();
    let figure = Figure::add(&mut scene, Vec3::splat(9000.0), 1.0).unwrap();
    let actions = [Action::Walk, Action::Walk, Action::Run, Action::Death, Action::Stand];
    let played = actions.map(|action| {
        figure.play(&mut scene, action).unwrap();
        scene.set_time(scene.time() + Duration::from_millis(200));
        let instance = scene.instance(figure.instance).unwrap();
        let playhead = scene.poser(None).playhead(instance);
        let sequence = instance.model.desc().sequences[playhead.sequence];
        assert_eq!((sequence.id, sequence.span.looping), (action as u16, action != Action::Death));
        playhead.time - sequence.span.start
    });
    assert_eq!(played, [200, 400, 200, 200, 200]);
}

#[test]
fn a_figure_whose_place_is_refused_leaves_nothing_in_the_scene() {
    let mut scene = Scene::new();
    assert!(Figure::add(&mut scene, Vec3::NAN, 0.0).is_err());
    assert_eq!(scene.instances().count(), 0);
    assert_eq!(scene.tables().rigs.iter().count(), 0);
    assert_eq!(scene.tables().marks.iter().count(), 0);
}

#[test]
fn the_cottage_has_a_room_that_shows_only_through_its_door() {
    let scene = Demo::new(0).unwrap().scene;
    let (id, _, transform) = scene.buildings().next().unwrap();
    let placed = scene.tables().buildings.get(id).unwrap();
    let sees = |eye: Vec3, target: Vec3| {
        let [eye, target] = [eye, target].map(|point| transform.transform_point3(point));
        let view = View { camera: Camera::look_at(eye, target), ..View::default() };
        let mut simulation = Simulation::default();
        let visibility = simulation.advance(&scene, &view).unwrap().visibility;
        (visibility.sees_group(id, placed, 1), visibility.sees_outside())
    };
    let middle = vec3(0.0, 0.0, 2.5);
    let ahead = Vec3::X * 12.0;
    assert_eq!(sees(middle + ahead, middle), (true, true));
    assert_eq!(sees(middle - ahead, middle), (false, true));
    assert_eq!(sees(middle, middle + ahead), (true, true));
    assert_eq!(sees(middle, middle - ahead), (true, false));
}
