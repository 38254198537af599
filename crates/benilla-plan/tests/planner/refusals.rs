//! A bad call gets an error that names its cause, and changes nothing.

use benilla_frame::{Limits, Size};
use benilla_math::daylight::{Record, Zone};
use benilla_math::light::PointLight;
use benilla_scene::low_level::Scene;
use benilla_scene::sky::Daylight;
use benilla_scene::{
    Bone, Building, Camera, Chunk, Error, Instance, Liquid, LiquidKind, Mark, Model, ModelDesc,
    Texture, View,
};
use glam::{Affine3A, Vec3};

use crate::inspector::{renderer, with_limits};
use crate::meter::WEB;
use crate::props::*;

#[track_caller]
fn refused<T>(result: Result<T, Error>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn malformed_models_are_refused() {
    let with = |spoil: fn(&mut ModelDesc)| {
        let mut desc = gem_desc(1);
        spoil(&mut desc);
        Model::new(desc)
    };
    refused(with(|it| it.indices[3] = 6), "index 6 is past its 6 vertices");
    refused(with(|it| it.batches[0].indices = 0..27), "not whole triangles");
    refused(with(|it| it.batches[0].indices = 0..4), "not whole triangles");
    refused(with(|it| it.vertices[0].position.x = f32::NAN), "not at a position");
    refused(
        with(|it| it.bones.push(Bone { parent: Some(0), ..Bone::default() })),
        "after its parent",
    );
    let overlapping = |desc: &mut ModelDesc| {
        desc.indices = vec![0; 30_000];
        desc.batches[0].indices = 0..30_000;
        desc.batches = vec![desc.batches[0].clone(); 600];
    };
    refused(with(overlapping), "indices in a model's batches");
}

#[test]
fn malformed_textures_are_refused() {
    refused(Texture::new(Size::new(0, 4), vec![]), "empty");
    refused(Texture::new(Size::new(2, 2), vec![0; 15]), "15 values do not fill 2x2");
    refused(Texture::with_levels(Size::new(1, 1), vec![vec![0; 4]; 2]), "mip levels");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut scene = land(1, |_| Chunk::flat(1.0));
    let at = chunks(1).next().unwrap();
    refused(scene.edit_chunk(at, |chunk| chunk.heights[0] = f32::INFINITY), "height");
    let mut short = Liquid::level(LiquidKind::River, 0.0, 0);
    short.points.pop();
    refused(scene.edit_chunk(at, |chunk| chunk.liquids.push(short)), "one point for each corner");
    assert_eq!(scene.chunk(at), Some(&Chunk::flat(1.0)));

    let id = scene.add_instance(Instance::new(gem(1), Affine3A::IDENTITY)).unwrap();
    refused(scene.edit_instance(id, |it| it.alpha = f32::NAN), "alpha");
    refused(scene.edit_instance(id, |it| it.playback.sequence = Some(0)), "no such sequence");
    assert_eq!(scene.instance(id).unwrap().alpha, 1.0);
}

#[test]
fn a_handle_never_names_another_object() {
    let mut scene = Scene::new();
    let mut other = Scene::new();
    let light = PointLight::new(Vec3::ZERO, Vec3::ONE);
    let removed = scene.add_light(light).unwrap();
    let foreign = other.add_light(light).unwrap();
    scene.remove_light(removed).unwrap();
    scene.add_light(light).unwrap();
    assert_eq!(scene.light(removed), Err(Error::Stale("light")));
    assert_eq!(scene.light(foreign), Err(Error::Stale("light")));
    let owner = other.add_instance(Instance::new(gem(1), Affine3A::IDENTITY)).unwrap();
    assert_eq!(scene.add_mark(Mark::Shadow(owner)), Err(Error::Stale("instance")));
}

#[test]
fn a_renderer_goes_on_after_a_frame_that_passes_a_device_limit() {
    let mut renderer = with_limits(Limits { image_side: 2048, ..WEB });
    let mut scene = land(1, |at| painted(at, 1));
    let mut desc = gem_desc(1);
    desc.batches[0].stage.texture = Texture::from_fn(Size::new(4096, 1), |_, _| [0; 4]);
    let wide = Instance::new(Model::new(desc).unwrap(), Affine3A::from_translation(CENTER));
    let id = scene.add_instance(wide).unwrap();
    refused(renderer.draw(&scene, &from_above()), "pixels along a texture: 4096");
    scene.remove_instance(id).unwrap();
    renderer.draw(&scene, &from_above()).unwrap();
    assert_eq!(renderer.backend().chunks().len(), 4);
}

#[test]
fn a_view_that_shows_nothing_is_refused() {
    let draw = |view: View| renderer().draw(&Scene::new(), &view);
    refused(draw(plain(Camera::look_at(Vec3::ONE, Vec3::ONE))), "looks in no direction");
    refused(draw(plain(Camera::look_at(Vec3::NAN, Vec3::ONE))), "eye");
    refused(draw(plain(Camera::default().with_fov(180.0))), "field of view");
    refused(draw(plain(Camera { far_clip: f32::NAN, ..Camera::default() })), "far clip");
    refused(draw(View { size: Size::new(0, 9), ..View::default() }), "no pixels");
    refused(draw(View { size: Size::new(9000, 9), ..View::default() }), "the limit is 8192");
}

#[test]
fn a_daylight_that_is_not_finite_is_refused() {
    type Spoiler = fn(&mut Record);
    let spoilers: [(Spoiler, &str); 5] = [
        (|record| record.fog_end = f32::NAN, "fog"),
        (|record| record.fog_start_fraction = f32::INFINITY, "fog"),
        (|record| record.cloud_density = f32::NAN, "cloud density"),
        (|record| record.glow = f32::NAN, "glow"),
        (|record| record.ocean.alpha[1] = f32::NAN, "water alpha"),
    ];
    for (spoil, cause) in spoilers {
        let mut record = Record::default();
        spoil(&mut record);
        let mut view = View::default();
        view.overrides.record = Some(record);
        refused(renderer().draw(&Scene::new(), &view), cause);
        let mut scene = Scene::new();
        scene.sky.daylight = Daylight::constant(record);
        refused(renderer().draw(&scene, &View::default()), cause);
    }
    let mut scene = Scene::new();
    let zone = Zone { center: Vec3::NAN, inner: 1.0, outer: 2.0 };
    scene.sky.daylight.zones.push((zone, Default::default()));
    refused(renderer().draw(&scene, &View::default()), "zone");
}

#[test]
fn a_small_scene_that_asks_for_a_vast_frame_is_refused() {
    let place = Affine3A::from_translation(CENTER);
    let buildings = |placements: usize| {
        let mut desc = hut().desc().clone();
        desc.groups[0].batches = vec![desc.groups[0].batches[0].clone(); 10_000];
        // Neighbours that differ cannot share a draw.
        desc.groups[0].batches.iter_mut().step_by(2).for_each(|batch| batch.two_sided = true);
        let building = Building::new(desc).unwrap();
        let mut scene = Scene::new();
        for _ in 0..placements {
            scene.add_building(building.clone(), place).unwrap();
        }
        scene
    };
    let instances = |desc: ModelDesc| {
        let model = Model::new(desc).unwrap();
        let mut scene = Scene::new();
        for _ in 0..10_000 {
            scene.add_instance(Instance::new(model.clone(), place)).unwrap();
        }
        scene
    };
    let mut many_batches = gem_desc(1);
    many_batches.batches = vec![many_batches.batches[0].clone(); 10_000];
    let mut many_triangles = gem_desc(1);
    many_triangles.indices = many_triangles.indices.repeat(10_000);
    many_triangles.batches[0].indices = 0..many_triangles.indices.len() as u32;

    let mut renderer = renderer();
    for (scene, cause) in [
        (buildings(10_000), "batches in view"),
        (buildings(100), "draws in a frame"),
        (instances(many_batches), "batches in view"),
        (instances(many_triangles), "triangles in a frame"),
    ] {
        refused(renderer.draw(&scene, &from_above()), cause);
        renderer.draw(&buildings(1), &from_above()).unwrap();
    }
}
