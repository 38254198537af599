//! The renderer's simulation, as a program sees it in its pictures.

use std::time::Duration;

use benilla_cpu::CpuBackend;
use benilla_frame::{BackendError, Encoding, Size};
use benilla_math::color::Rgb8;
use benilla_math::sky::clouds::{SIZE, STRIP_ROWS};
use benilla_math::weather::{Kind, Weather};
use benilla_plan::Renderer;
use benilla_scene::{Building, Camera, GroupFog, Scene, View};
use glam::{Affine3A, Vec3};

use crate::inspector;
use crate::props::hut;

fn view_from(eye: Vec3) -> View {
    View::new(Camera::look_at(eye, eye + Vec3::new(1.0, 0.2, 0.3)), Size::new(48, 32))
}

/// A room around the origin that is full of red fog.
fn foggy_room() -> Scene {
    let mut desc = hut().desc().clone();
    let room = &mut desc.groups[0];
    room.interior = true;
    room.batches[0].two_sided = true;
    room.fogs.push(GroupFog {
        center: Vec3::ZERO,
        radius: f32::INFINITY,
        color: Rgb8::new(255, 0, 0),
        end: 5.0,
        start_fraction: 0.0,
    });
    let mut scene = Scene::new();
    let transform = Affine3A::from_scale(Vec3::splat(400.0));
    scene.add_building(Building::new(desc).unwrap(), transform).unwrap();
    scene
}

#[test]
fn a_fade_goes_on_through_a_failed_frame() {
    let outside = view_from(Vec3::X * 900.0);
    let inside = view_from(Vec3::ZERO);
    let walk_in = |fails: bool| {
        let mut scene = foggy_room();
        let mut renderer = Renderer::new(CpuBackend::new());
        renderer.draw(&scene, &outside).unwrap();
        scene.set_time(Duration::from_secs(1));
        if fails {
            let fail = |_: &mut _, _: &_| Err::<(), _>(BackendError::NothingToRead);
            renderer.draw_with(&scene, &inside, Encoding::Gamma, fail).unwrap_err();
        } else {
            renderer.draw(&scene, &inside).unwrap();
        }
        scene.set_time(Duration::from_secs(2));
        let fading = renderer.render(&scene, &inside).unwrap();
        let settled = renderer.render(&scene, &inside).unwrap();
        assert!(fading.rgba() != settled.rgba());
        fading
    };
    assert!(walk_in(true).rgba() == walk_in(false).rgba());
}

#[test]
fn the_clouds_are_uploaded_again_after_a_failed_frame() {
    let scene = Scene::new();
    let view = View { weather: Weather::new(Kind::Rain, 0.25), ..view_from(Vec3::ZERO) };
    let mut renderer = Renderer::new(CpuBackend::new());
    let before = renderer.render(&scene, &view).unwrap();
    let fail = |_: &mut _, _: &_| Err::<(), _>(BackendError::NothingToRead);
    renderer.draw_with(&scene, &view, Encoding::Gamma, fail).unwrap_err();
    assert!(renderer.render(&scene, &view).unwrap().rgba() == before.rgba());
}

#[test]
fn setting_the_time_is_enough_to_move_the_weather() {
    for kind in [Kind::Rain, Kind::Snow] {
        let mut scene = Scene::new();
        // Flakes are sized in pixels, and would turn a smaller picture wholly white.
        let size = Size::new(320, 200);
        let view = View { weather: Weather::new(kind, 0.3), size, ..view_from(Vec3::ZERO) };
        let mut renderer = Renderer::new(CpuBackend::new());
        // The clouds stand still over so short a time.
        let [first, later, again] = [0, 50, 0].map(|milliseconds| {
            scene.set_time(Duration::from_millis(milliseconds));
            renderer.render(&scene, &view).unwrap()
        });
        assert!(first.rgba() != later.rgba());
        assert!(first.rgba() == again.rgba());
    }
}

#[test]
fn a_steady_frame_uploads_no_cloud_and_a_tenth_of_a_second_one_strip() {
    let mut scene = Scene::new();
    let view = View { weather: Weather::new(Kind::Rain, 0.25), ..view_from(Vec3::ZERO) };
    let mut renderer = inspector::renderer();
    renderer.draw(&scene, &view).unwrap();
    let uploads = [50, 150, 250, 250].map(|milliseconds| {
        scene.set_time(Duration::from_millis(milliseconds));
        renderer.draw(&scene, &view).unwrap();
        renderer.stats().uploaded.textures
    });
    let strip = 4 * SIZE * STRIP_ROWS;
    assert_eq!(uploads, [0, strip, strip, 0]);
}
