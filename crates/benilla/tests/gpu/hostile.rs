//! Safe calls with absurd values give an error or a picture, and never a validation message.

use benilla::glam::{Affine3A, DVec3, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::fog::Fog;
use benilla::math::light::{PointLight, Sun};
use benilla::math::model::BlendMode;
use benilla::math::weather::{Kind, Weather};
use benilla::*;
use benilla_shaders::Programs;

use crate::{assert_valid, backends, scenes};

const ABSURD: [f32; 9] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -9e6, 9e6, 0.0, 1e-38, -1.0];

/// Runs `test`, which draws through its argument. Afterwards the renderer must be as good as new.
fn on_each_backend(test: impl Fn(&mut dyn FnMut(&Scene, &View) -> Result<Picture, Error>)) {
    for backend in backends(&Programs::default()) {
        let mut renderer = Renderer::new(backend);
        let (scene, _) = scenes::glade();
        let view = scenes::view(16, 9);
        let expected = renderer.render(&scene, &view).unwrap();
        test(&mut |scene, view| {
            let drawn = renderer.render(scene, view);
            assert!(!matches!(drawn, Err(Error::Backend(_))), "{drawn:?} for {view:?}");
            assert_valid(renderer.backend_mut());
            drawn
        });
        assert!(renderer.render(&scene, &view).unwrap() == expected);
    }
}

#[test]
fn an_absurd_view_is_drawn_or_refused_and_nan_is_always_refused() {
    type Edit = fn(&mut View, f32);
    let refusing_nan: [Edit; 13] = [
        |view, x| view.camera.eye = DVec3::splat(x.into()),
        |view, x| view.camera.eye.z = x.into(),
        |view, x| view.camera.forward = Vec3::splat(x),
        |view, x| view.camera.up = Vec3::splat(x),
        |view, x| view.camera.far_clip = x,
        |view, x| view.camera.lens = Lens::Perspective { fov: x, near: 0.25 },
        |view, x| view.camera.lens = Lens::Perspective { fov: 70.0, near: x },
        |view, x| {
            view.camera.lens = Lens::Perspective { fov: 179.99, near: x };
            view.camera.far_clip = f32::INFINITY;
        },
        |view, x| view.camera.lens = Lens::Orthographic { height: x },
        |view, x| view.camera = Camera { far_clip: x, ..Camera::top_down(DVec3::Z * 9.0, 99.0) },
        |view, x| view.tiling = x,
        |view, x| view.overrides.fog = Some(Fog { color: Vec3::splat(x), start: x, end: x }),
        |view, x| {
            let all = Vec3::splat(x);
            view.overrides.sun =
                Some(Sun { direction: all, ambient: all, diffuse: all, specular: all });
        },
    ];
    let (scene, _) = scenes::glade();
    on_each_backend(|draw| {
        for x in ABSURD {
            for edit in refusing_nan {
                let mut view = scenes::view(16, 9);
                edit(&mut view, x);
                assert!(draw(&scene, &view).is_err() || !x.is_nan(), "{view:?}");
            }
            let weather = Weather::new(Kind::Rain, x);
            draw(&scene, &View { weather, day: u32::MAX, ..scenes::view(16, 9) }).unwrap();
        }
        for anisotropy in [0, 1, 3, 16, 17] {
            let drawn = draw(&scene, &View { anisotropy, ..scenes::view(16, 9) });
            assert_eq!(drawn.is_ok(), (1..=16).contains(&anisotropy));
        }
    });
}

#[test]
fn an_empty_or_vast_size_is_refused_and_a_thin_one_is_drawn() {
    let (scene, _) = scenes::glade();
    on_each_backend(|draw| {
        for (width, height) in
            [(0, 0), (0, 9), (9, 0), (u32::MAX, 1), (1, 1 << 20), (u32::MAX, u32::MAX)]
        {
            assert!(draw(&scene, &scenes::view(width, height)).is_err());
        }
        for (width, height) in [(1, 1), (8192, 1), (1, 8192)] {
            draw(&scene, &scenes::view(width, height)).unwrap();
        }
    });
}

#[test]
fn the_scene_refuses_nan_and_draws_whatever_it_accepts() {
    let view = scenes::view(16, 9);
    on_each_backend(|draw| {
        for x in ABSURD {
            let (mut scene, figure) = scenes::glade();
            let all = Vec3::splat(x);
            let near = vec3(9.0, 16.0, 2.0);
            let squashed = Affine3A::from_scale(all);
            let puff = Quad::billboard(near, x, [255; 4]);
            let puff = Effect::new(Texture::solid([255; 4]), BlendMode::Add, vec![puff]);
            let accepted = [
                scene.add_light(PointLight::new(all, Vec3::ONE)).is_ok(),
                scene.add_light(PointLight::new(near, all)).is_ok(),
                scene
                    .add_light(PointLight { range: x, ..PointLight::new(near, Vec3::ONE) })
                    .is_ok(),
                scene.add_mark(Name::at(all, "x", Rgb8::new(1, 2, 3))).is_ok(),
                scene.add_mark(puff).is_ok(),
                scene.set_pose(figure.rig, &[squashed]).is_ok(),
                scene.edit_chunk(scenes::home(), |chunk| chunk.heights[70] = x).is_ok(),
                scene.edit_instance(figure.instance, |it| it.alpha = x).is_ok(),
            ];
            draw(&scene, &view).unwrap();
            let scaled = scene.edit_instance(figure.instance, |it| it.transform *= squashed);
            scene.set_time(std::time::Duration::MAX);
            draw(&scene, &view).unwrap();
            assert!(!x.is_nan() || (accepted == [false; 8] && scaled.is_err()), "{accepted:?}");
        }
    });
}

#[test]
fn a_stale_or_foreign_handle_is_refused() {
    let view = scenes::view(16, 9);
    on_each_backend(|draw| {
        let (mut scene, figure) = scenes::glade();
        let (_, foreign) = scenes::glade();
        draw(&scene, &view).unwrap();
        let instance = scene.remove_instance(figure.instance).unwrap();
        let successor = scene.add_instance(instance.clone()).unwrap();
        for stale in [figure.instance, foreign.instance] {
            assert!(matches!(scene.remove_instance(stale), Err(Error::Stale(_))));
            assert!(scene.add_mark(Name::over(stale, "x", Rgb8::new(1, 2, 3))).is_err());
        }
        assert!(scene.add_instance(Instance { rig: Some(foreign.rig), ..instance }).is_err());
        assert!(scene.instance(successor).is_ok());
        draw(&scene, &view).unwrap();
    });
}
