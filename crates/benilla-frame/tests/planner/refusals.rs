//! A bad call gets an error that names its cause, and changes nothing.

use benilla_frame::{
    Bone, Camera, Chunk, Error, Instance, Limits, Liquid, LiquidKind, Mark, Model, ModelDesc,
    Scene, Size, Texture, View,
};
use benilla_math::light::PointLight;
use glam::{Affine3A, Vec3};

use crate::inspector::{renderer, with_limits};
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
}

#[test]
fn malformed_textures_are_refused() {
    refused(Texture::new(Size::new(0, 4), vec![]), "empty");
    refused(Texture::new(Size::new(2, 2), vec![0; 15]), "15 values do not fill 2x2");
    refused(Texture::with_levels(Size::new(1, 1), vec![vec![0; 4]; 2]), "mip levels");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut scene, at) = (land(1, |_| Chunk::flat(1.0)), chunks(1).next().unwrap());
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
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let light = PointLight::new(Vec3::ZERO, Vec3::ONE);
    let (removed, foreign) = (scene.add_light(light).unwrap(), other.add_light(light).unwrap());
    scene.remove_light(removed).unwrap();
    scene.add_light(light).unwrap();
    assert_eq!(scene.light(removed), Err(Error::Stale("light")));
    assert_eq!(scene.light(foreign), Err(Error::Stale("light")));
    let owner = other.add_instance(Instance::new(gem(1), Affine3A::IDENTITY)).unwrap();
    assert_eq!(scene.add_mark(Mark::Shadow(owner)), Err(Error::Stale("instance")));
}

#[test]
fn a_renderer_goes_on_after_a_frame_that_passes_a_device_limit() {
    let mut renderer = with_limits(Limits { image_side: 2048, buffer_bytes: 1 << 27 });
    let (mut scene, mut desc) = (land(1, |at| painted(at, 1)), gem_desc(1));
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
