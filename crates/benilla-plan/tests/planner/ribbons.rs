//! Ribbons, as the vertices that a frame draws.

use std::time::Duration;

use benilla_frame::layout::SpriteVertex;
use benilla_plan::Renderer;
use benilla_scene::{
    Bone, Camera, Error, Instance, InstanceId, Model, ModelDesc, Ribbon, Scene, Track, limits,
};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;

use crate::inspector::{Inspector, renderer};
use crate::props::*;

/// A ribbon of 10 edges a second, on a bone that goes north at 4 yards a second for 10 seconds.
fn trailing(edit: impl FnOnce(&mut Ribbon)) -> ModelDesc {
    let mut bone = Bone::default();
    let north = Track::linear([(0, Vec3::ZERO), (10_000, Vec3::X * 40.0)]);
    bone.motion.translation = Track { global_length: Some(10_000), ..north };
    let mut ribbon = Ribbon { bone: Some(0), rate: 10.0, ..Ribbon::new(texture(1)) };
    edit(&mut ribbon);
    ModelDesc { bones: vec![bone], ribbons: vec![ribbon], ..ModelDesc::default() }
}

fn scene_of(desc: ModelDesc) -> (Scene, InstanceId) {
    let mut scene = Scene::new();
    let instance = Instance::new(Model::new(desc).unwrap(), Affine3A::from_translation(CENTER));
    let id = scene.add_instance(instance).unwrap();
    (scene, id)
}

/// The vertices of the frame at `ms`, with positions that count from [`CENTER`].
fn draw(renderer: &mut Renderer<Inspector>, scene: &mut Scene, ms: u64) -> Vec<SpriteVertex> {
    scene.set_time(Duration::from_millis(ms));
    renderer.draw(scene, &from_above()).unwrap();
    let mut vertices = renderer.backend().sprite_vertices(benilla_frame::Program::Sprite);
    vertices.iter_mut().for_each(|vertex| vertex.position += Vec3::Z * 1000.0);
    vertices
}

fn bytes(vertices: &[SpriteVertex]) -> &[u8] {
    bytemuck::cast_slice(vertices)
}

#[test]
fn each_edge_lies_where_the_source_was_its_age_ago_in_a_still_and_in_motion() {
    let (mut scene, _) = scene_of(trailing(|ribbon| {
        ribbon.below = Track::constant(1.0);
        ribbon.gravity = 2.0;
    }));
    let mut running = renderer();
    for ms in (2000..3050).step_by(35) {
        draw(&mut running, &mut scene, ms);
    }
    for vertices in [draw(&mut running, &mut scene, 3050), draw(&mut renderer(), &mut scene, 3050)]
    {
        assert_eq!(vertices.len(), 10 * 6);
        for SpriteVertex { position, uv, .. } in &vertices {
            let age = uv.x;
            let expected = vec3(4.0 * (3.05 - age), 1.25 * uv.y - 1.0, 2.0 * age * age);
            assert!(position.abs_diff_eq(expected, 0.01), "{position} is not {expected}");
        }
        assert!((vertices[0].uv.x - 0.95).abs() < 1e-3 && vertices[59].uv.x == 0.0);
    }
    assert_eq!(running.stats().ribbons, 1);
}

#[test]
fn a_still_is_the_same_whatever_was_drawn_before() {
    let (mut scene, _) = scene_of(trailing(|_| ()));
    let fresh = draw(&mut renderer(), &mut scene, 1234);
    let mut used = renderer();
    for ms in [0, 700, 1300, 5000] {
        draw(&mut used, &mut scene, ms);
    }
    assert!(!fresh.is_empty());
    assert_eq!(bytes(&draw(&mut used, &mut scene, 1234)), bytes(&fresh));
}

#[test]
fn an_instance_that_the_host_moves_leaves_its_trail_behind() {
    let (mut scene, id) = scene_of(trailing(|ribbon| ribbon.bone = None));
    let mut renderer = renderer();
    let mut vertices = Vec::new();
    for frame in 0..40 {
        let place = CENTER + Vec3::X * frame as f32;
        scene.edit_instance(id, |it| it.transform = Affine3A::from_translation(place)).unwrap();
        vertices = draw(&mut renderer, &mut scene, frame * 50);
    }
    assert!(vertices.len() >= 9 * 6);
    for SpriteVertex { position, uv, .. } in vertices {
        assert!((position.x - (39.0 - 20.0 * uv.x)).abs() < 0.01, "{position} at {uv}");
    }
}

#[test]
fn a_hidden_ribbon_draws_nothing_and_lays_no_edges() {
    let keys = Track::linear([(0, 1.0), (2000, 0.0), (2500, 1.0)]);
    let visible = Track { interpolated: false, global_length: Some(10_000), ..keys };
    let (mut scene, _) = scene_of(trailing(|ribbon| ribbon.visible = visible));
    let mut renderer = renderer();
    assert!(draw(&mut renderer, &mut scene, 2200).is_empty());
    assert_eq!(renderer.stats().ribbons, 0);
    let vertices = draw(&mut crate::inspector::renderer(), &mut scene, 2750);
    let has =
        |north: std::ops::Range<f32>| vertices.iter().any(|it| north.contains(&it.position.x));
    assert!(has(7.0..8.0) && !has(8.01..9.99) && has(10.0..11.01));
}

#[test]
fn a_ribbon_that_has_stopped_lets_go_of_its_source_and_runs_out() {
    let (mut scene, id) = scene_of(trailing(|_| ()));
    scene.edit_instance(id, |it| it.emits_until = Some(Duration::from_secs(2))).unwrap();
    let vertices = draw(&mut renderer(), &mut scene, 2450);
    assert!(!vertices.is_empty() && vertices.iter().all(|it| it.position.x < 8.01));
    assert!(!scene.has_finished(id).unwrap());
    assert!(draw(&mut renderer(), &mut scene, 3000).is_empty());
    assert!(scene.has_finished(id).unwrap());
}

#[test]
fn a_ribbon_out_of_view_or_turned_off_is_not_drawn() {
    let (mut scene, _) = scene_of(trailing(|_| ()));
    scene.set_time(Duration::from_secs(2));
    let mut turned_off = from_above();
    turned_off.show.particles = false;
    let eye = CENTER + Vec3::Y * 200.0;
    let mut renderer = renderer();
    for (view, count) in
        [(from_above(), 1), (turned_off, 0), (plain(Camera::look_at(eye, eye + Vec3::Y)), 0)]
    {
        renderer.draw(&scene, &view).unwrap();
        assert_eq!(renderer.stats().ribbons, count);
    }
}

#[test]
fn an_absurd_ribbon_meets_the_caps_and_keeps_its_length() {
    let (mut scene, _) = scene_of(trailing(|ribbon| {
        ribbon.rate = 1e7;
        ribbon.life = 1e7;
    }));
    let vertices = draw(&mut renderer(), &mut scene, 100_000);
    assert!((1000..limits::RIBBON_EDGES).contains(&(vertices.len() / 6)));
    assert!(vertices[0].uv.x > 0.99);
}

#[test]
fn a_bad_ribbon_is_refused() {
    let refusal = |edit: fn(&mut Ribbon)| Model::new(trailing(edit)).unwrap_err();
    assert!(refusal(|it| it.bone = Some(1)).to_string().contains("bone"));
    assert!(refusal(|it| it.life = f32::NAN).to_string().contains("life"));
    assert!(refusal(|it| it.above = Track::constant(f32::INFINITY)).to_string().contains("key"));
    assert!(matches!(refusal(|it| it.layers = vec![it.layers[0].clone(); 9]), Error::Limit { .. }));
}

proptest! {
    #![proptest_config(crate::config(64))]

    #[test]
    fn a_view_of_any_one_vertex_finds_the_ribbon(
        position in vector(-9.0..9.0),
        scale in 0.1f32..4.0,
        above in -9f32..9.0,
        gravity in -20f32..20.0,
        which in any::<prop::sample::Index>(),
    ) {
        let mut desc = trailing(|ribbon| {
            ribbon.position = position;
            ribbon.above = Track::constant(above);
            ribbon.gravity = gravity;
        });
        let turn = Track::linear([(0, Quat::IDENTITY), (300, Quat::from_rotation_x(3.0))]);
        desc.bones[0].motion.translation = Track::default();
        desc.bones[0].motion.rotation = Track { global_length: Some(300), ..turn };
        let (mut scene, id) = scene_of(desc);
        scene
            .edit_instance(id, |it| it.transform *= Affine3A::from_scale(Vec3::splat(scale)))
            .unwrap();
        let vertices = draw(&mut renderer(), &mut scene, 2000);
        let way = which.get(&vertices).position;

        // This looks away from the model, from just short of the vertex.
        let eye = CENTER + way - way.normalize() * 0.3;
        let mut renderer = renderer();
        renderer.draw(&scene, &plain(Camera::look_at(eye, CENTER + way))).unwrap();
        prop_assert_eq!(renderer.stats().ribbons, 1);
    }
}
