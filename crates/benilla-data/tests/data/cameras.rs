//! The cameras and directional lights of an M2.

use std::time::Duration;

use approx::assert_abs_diff_eq;
use benilla_data::{Files, Subject};
use benilla_math::glam::{Affine3A, Quat, Vec3, vec3};
use benilla_math::model::{Lighting, MAIN_MENU_FOG};
use benilla_scene::{CameraRole, InstanceId, Lens, Scene, Size};

use crate::{
    load, load_lone,
    make::{Put, m2::M2},
    outside,
};

const SIZE: Size = Size::new(4, 3);

fn read(bytes: Vec<u8>) -> (Scene, Subject) {
    load("a.m2", &Files::default().with("a.m2", bytes))
}

fn own_lights(scene: &Scene, id: InstanceId) -> Vec<Lighting> {
    let mut lights = Vec::new();
    let instance = scene.instance(id).unwrap();
    scene.poser(None).visit_directional_lights(instance, &mut Vec::new(), |it| lights.push(it));
    lights
}

#[track_caller]
fn assert_near(got: Vec3, wanted: [f32; 3]) {
    assert!(got.abs_diff_eq(wanted.into(), 1e-4), "{got} is not {wanted:?}");
}

#[test]
fn a_camera_follows_its_track_and_its_instance() {
    let (mut scene, subject) = read(M2::triangle("").with_cameras().0);
    let id = subject.instances[0];
    let model = &scene.instance(id).unwrap().model;
    assert_eq!(model.camera(CameraRole::Portrait), Some(1));
    assert_eq!(model.camera(CameraRole::CharacterPane), None);

    // A quarter of the way along a Hermite curve with no tangents is 5/32 of the rise.
    scene.set_time(Duration::from_millis(250));
    let camera = scene.model_camera(id, 1, SIZE).unwrap();
    assert_near(camera.eye.as_vec3(), [0.5, -5.0, 1.3125]);
    let Lens::Perspective { fov, near } = camera.lens else { panic!() };
    assert_abs_diff_eq!(fov.to_radians(), 0.6, epsilon = 1e-6);
    assert_eq!([near, camera.far_clip], [0.5, 100.0]);

    let turn = Quat::from_rotation_z(90_f32.to_radians());
    let transform = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::Z);
    scene.edit_instance(id, |instance| instance.transform = transform).unwrap();
    let camera = scene.model_camera(id, 0, SIZE).unwrap();
    assert_near(camera.eye.as_vec3(), [-10.0, 1.0, 3.0]);
    assert_near(camera.axes()[2], [1.0, 0.0, 0.0]);
    assert_abs_diff_eq!(camera.far_clip, 200.0, epsilon = 1e-3);

    let refusal = scene.model_camera(id, 2, SIZE).unwrap_err().to_string();
    assert!(refusal.contains("no camera 2, only 0 to 1"), "{refusal}");
}

#[test]
fn a_login_scene_has_no_sun_and_a_portrait_has() {
    let (scene, subject) = read(M2::triangle("").with_cameras().0);
    let sun = |index| scene.model_view(subject.instances[0], index, SIZE).unwrap().overrides.sun;
    assert_eq!(sun(0).map(|sun| sun.ambient + sun.diffuse), Some(Vec3::ZERO));
    assert_eq!(sun(1), None);
    assert_eq!(subject.interface_fog, None);
}

#[test]
fn a_light_that_is_no_point_light_is_directional() {
    let (scene, subject) = read(M2::triangle("").with_cameras().0);
    let [light] = own_lights(&scene, subject.instances[0])[..] else { panic!() };
    assert_eq!([light.ambient, light.key.color], [Vec3::splat(0.25), vec3(0.0, 0.5, 0.0)]);
    assert_eq!(scene.lights().count(), 0);
}

#[test]
fn a_bad_camera_costs_only_the_cameras() {
    let m2 = M2::triangle("").with_cameras();
    let record = m2.offset(M2::CAMERAS);
    for (at, word) in
        [(M2::CAMERAS + 4, u32::MAX), (record + 4, f32::NAN.to_bits()), (record + 8, 0)]
    {
        let (scene, subject) = read(m2.0.clone().put(at, word));
        let desc = scene.instance(subject.instances[0]).unwrap().model.desc();
        assert_eq!([desc.batches.len(), desc.cameras.len()], [1, 0]);
        assert!(subject.report.warnings.iter().any(|it| it.to_string().contains("the cameras")));
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_main_menu_is_lit_as_worked_out() {
    let folder = outside("public/game/Interface/Glues/Models");
    let (scene, subject) = load_lone(folder.join("UI_MainMenu/UI_MainMenu.m2"));
    assert_eq!(subject.interface_fog, Some(MAIN_MENU_FOG));
    let lights = own_lights(&scene, subject.instances[0]);
    assert_eq!([lights.len(), scene.lights().count()], [2, 2]);
    assert_near(lights[0].key.direction, [0.0, 0.0, 1.0]);
    let directional: Vec3 = lights.iter().map(|light| light.light(Vec3::Z, Vec3::X)).sum();
    let points: Vec3 = scene.lights().map(|light| light.light(Vec3::ZERO, Vec3::Z)).sum();
    assert_near(directional + points, [0.59351, 0.62132, 0.90814]);
}
