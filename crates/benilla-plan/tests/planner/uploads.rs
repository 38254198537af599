//! Only what changed is uploaded, and what leaves the scene leaves the device.

use benilla_frame::layout::{LightRecord, TerrainVertex};
use benilla_math::color::Rgb8;
use benilla_math::light::PointLight;
use benilla_math::terrain::VERTICES;
use benilla_plan::{Renderer, Uploaded};
use benilla_scene::low_level::Scene;
use benilla_scene::{Instance, Weights};
use glam::{Affine3A, Vec3};

use crate::inspector::{Inspector, renderer};
use crate::props::*;

fn drawn() -> (Scene, Renderer<Inspector>) {
    let scene = land(2, |at| painted(at, 77));
    let mut renderer = renderer();
    uploads(&scene, &mut renderer);
    (scene, renderer)
}

fn uploads(scene: &Scene, renderer: &mut Renderer<Inspector>) -> Uploaded {
    renderer.draw(scene, &from_above()).unwrap();
    renderer.stats().uploaded
}

/// All but the records of what is in view.
fn resident(up: Uploaded) -> [usize; 5] {
    [up.meshes, up.maps, up.textures, up.lights, up.tints]
}

#[test]
fn a_still_frame_uploads_nothing() {
    let (scene, mut renderer) = drawn();
    assert!(renderer.stats().uploaded.total > 0);
    assert_eq!(uploads(&scene, &mut renderer), Uploaded::default());
}

#[test]
fn an_edit_of_a_chunk_uploads_that_part_alone() {
    let (mut scene, mut renderer) = drawn();
    let at = chunks(1).next().unwrap();
    scene.edit_chunk(at, |chunk| chunk.heights[70] += 5.0).unwrap();
    let mesh = VERTICES * size_of::<TerrainVertex>();
    assert_eq!(resident(uploads(&scene, &mut renderer)), [mesh, 0, 0, 0, 0]);

    let map = (renderer.stats().terrain_bytes / 16) - mesh;
    scene.edit_chunk(at, |chunk| chunk.layers[1].weights = Weights::nibbles(|_, _| 3)).unwrap();
    assert_eq!(resident(uploads(&scene, &mut renderer)), [0, map, 0, 0, 0]);
    scene.edit_chunk(at, |chunk| chunk.shadow = Some(Box::new([1; 512]))).unwrap();
    assert_eq!(resident(uploads(&scene, &mut renderer)), [0, map, 0, 0, 0]);
    scene.edit_chunk(at, |_| {}).unwrap();
    assert_eq!(uploads(&scene, &mut renderer).total, 0);
}

#[test]
fn moving_a_light_uploads_its_entry_alone() {
    let (mut scene, mut renderer) = drawn();
    let light = |x: f32| PointLight::new(CENTER + Vec3::X * x, Vec3::ONE);
    let ids: Vec<_> = (0..100u8).map(|x| scene.add_light(light(x.into())).unwrap()).collect();
    uploads(&scene, &mut renderer);
    scene.set_light(ids[50], light(-9.0)).unwrap();
    assert_eq!(resident(uploads(&scene, &mut renderer)), [0, 0, 0, size_of::<LightRecord>(), 0]);
}

#[test]
fn an_unchanged_tint_table_uploads_zero_bytes() {
    let (mut scene, mut renderer) = drawn();
    let blue = Rgb8::new(0, 0, 255).into();
    let rig = scene.add_rig().unwrap();
    scene.set_tint(rig, blue).unwrap();
    assert!(uploads(&scene, &mut renderer).tints > 0);
    assert_eq!(uploads(&scene, &mut renderer).tints, 0);
    scene.set_tint(rig, blue).unwrap();
    assert_eq!(uploads(&scene, &mut renderer).tints, 0);
    scene.remove_rig(rig).unwrap();
    assert!(uploads(&scene, &mut renderer).tints > 0);
}

#[test]
fn what_leaves_the_scene_leaves_the_device() {
    let mut renderer = renderer();
    let held: Vec<_> = (0..3)
        .map(|_| {
            let mut scene = land(2, |at| painted(at, 77));
            let id = scene
                .add_instance(Instance::new(gem(1), Affine3A::from_translation(CENTER)))
                .unwrap();
            uploads(&scene, &mut renderer);
            let full = renderer.backend().resources;
            scene.remove_instance(id).unwrap();
            chunks(2).for_each(|at| _ = scene.remove_tile(at.tile()));
            uploads(&scene, &mut renderer);
            assert_eq!(renderer.stats().terrain_bytes, 0);
            assert!(renderer.backend().resources <= full - 3 * 16 - 2);
            renderer.backend().resources
        })
        .collect();
    assert_eq!(held[1..], held[..2]);
}
