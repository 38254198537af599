//! Whatever has a vertex in the picture is drawn, and what is well outside it is not.

use std::time::Duration;

use benilla_math::animation::Span;
use benilla_math::model::distance_fade;
use benilla_math::terrain::{VERTICES, vertex_uv};
use benilla_scene::low_level::Scene;
use benilla_scene::{Bone, Camera, Instance, Model, Motion, Sequence, Track, View};
use glam::{Affine3A, Quat, Vec3};
use proptest::prelude::*;

use crate::inspector::renderer;
use crate::props::*;

/// From the projection that hosts are given, not from the planner's planes.
fn shows(view: &View, point: Vec3) -> bool {
    let offset = (point.as_dvec3() - view.camera.eye).as_vec3();
    let clip = view.camera.view_projection(view.size) * offset.extend(1.0);
    clip.x.abs().max(clip.y.abs()) <= clip.w
        && (0.0..=clip.w).contains(&clip.z)
        && offset.dot(view.camera.forward.normalize()) <= view.camera.far_clip
}

fn placement() -> impl Strategy<Value = Affine3A> {
    (spot(200.0), vector(-3.0..3.0), vector(0.2..30.0)).prop_map(|(at, turn, scale)| {
        Affine3A::from_scale_rotation_translation(scale, Quat::from_scaled_axis(turn), at)
    })
}

fn is_drawn(drawn: &[(Vec3, [u32; 3])], placement: &Affine3A) -> bool {
    drawn.iter().any(|(at, _)| at.distance(placement.translation.into()) < 0.01)
}

proptest! {
    #![proptest_config(crate::config(96))]

    #[test]
    fn culling_drops_no_visible_chunk(camera in camera(), steepness in 0f32..60.0) {
        let scene = land(5, |at| hill(at, steepness));
        let view = plain(camera);
        let mut renderer = renderer();
        renderer.draw(&scene, &view).unwrap();
        let drawn = renderer.backend().chunks();
        for at in chunks(5) {
            let heights = scene.chunk(at).unwrap().heights;
            let vertex = |i: usize| at.point(vertex_uv(i as u32)).as_vec2().extend(heights[i]);
            let times = drawn.iter().filter(|(id, _)| *id == at).count();
            prop_assert!(times <= 1);
            prop_assert!(times == 1 || !(0..VERTICES).any(|i| shows(&view, vertex(i))), "{at:?}");
        }
    }

    #[test]
    fn culling_drops_no_visible_instance_or_building(
        camera in camera(),
        placements in prop::collection::vec((placement(), any::<bool>()), 60),
    ) {
        let mut scene = Scene::new();
        let view = plain(camera);
        let mut renderer = renderer();
        let model = gem(1);
        let building = hut();
        for &(transform, rigged) in &placements {
            let rig = rigged.then(|| scene.add_rig().unwrap());
            scene
                .add_instance(Instance { rig, ..Instance::new(model.clone(), transform) })
                .unwrap();
            scene.add_building(building.clone(), transform).unwrap();
        }
        renderer.draw(&scene, &view).unwrap();
        let instances = renderer.backend().instances();
        let buildings = renderer.backend().buildings();
        for (transform, _) in &placements {
            if CORNERS.iter().any(|&corner| shows(&view, transform.transform_point3(corner))) {
                prop_assert!(is_drawn(&instances, transform));
                let origin = Vec3::from(transform.translation);
                prop_assert!(buildings.iter().any(|at| at.distance(origin) < 0.01));
            }
        }
    }

    #[test]
    fn culling_follows_a_pose(
        camera in camera(),
        origins in prop::collection::vec(spot(200.0), 20),
        (throw, pivot, growth) in (vector(-60.0..60.0), vector(-5.0..5.0), 0.5f32..8.0),
        by_host: bool,
    ) {
        let motion = Motion {
            translation: Track::linear([(0, Vec3::ZERO), (1000, throw)]),
            scale: Track::linear([(0, Vec3::ONE), (1000, Vec3::splat(growth))]),
            ..Motion::default()
        };
        let mut desc = gem_desc(1);
        if !by_host {
            desc.bones = vec![Bone { pivot, motion, ..Bone::default() }];
            desc.sequences = vec![Sequence {
                span: Span { start: 0, end: 1000, looping: false },
                ..Sequence::default()
            }];
        }
        let pose = Affine3A::from_translation(pivot + throw - pivot * growth)
            * Affine3A::from_scale(Vec3::splat(growth));
        let mut scene = Scene::new();
        let view = plain(camera);
        let mut renderer = renderer();
        let model = Model::new(desc).unwrap();
        let rig = by_host.then(|| scene.add_rig().unwrap());
        rig.iter().for_each(|&rig| scene.set_pose(rig, &[pose]).unwrap());
        scene.set_time(Duration::from_secs(2));
        let placements: Vec<_> = origins.into_iter().map(Affine3A::from_translation).collect();
        for &transform in &placements {
            scene
                .add_instance(Instance { rig, ..Instance::new(model.clone(), transform) })
                .unwrap();
        }
        renderer.draw(&scene, &view).unwrap();
        for transform in &placements {
            if CORNERS
                .iter()
                .any(|&corner| shows(&view, (*transform * pose).transform_point3(corner)))
            {
                prop_assert!(is_drawn(&renderer.backend().instances(), transform));
            }
        }
    }

    #[test]
    fn a_doodad_is_drawn_until_it_has_faded(distance in 20f32..260.0, radius in 0.1f32..9.0) {
        let mut scene = Scene::new();
        let mut renderer = renderer();
        let at = Vec3::X * distance;
        let transform =
            Affine3A::from_scale_rotation_translation(Vec3::splat(radius), Quat::IDENTITY, at);
        scene.add_instance(Instance { fades: true, ..Instance::new(gem(1), transform) }).unwrap();
        renderer.draw(&scene, &plain(Camera::default())).unwrap();
        prop_assert_eq!(
            renderer.stats().instances == 1,
            distance_fade(radius, distance, 777.0) > 0.0
        );
    }
}

#[test]
fn what_is_behind_the_eye_or_past_the_far_clip_is_culled() {
    let mut scene = land(8, |at| hill(at, 1.0));
    let mut renderer = renderer();
    for x in [-50.0, 50.0, 150.0] {
        let transform = Affine3A::from_translation(CENTER + Vec3::X * x);
        scene.add_instance(Instance::new(gem(1), transform)).unwrap();
    }
    let eye = CENTER + Vec3::new(1.0, 1.0, 5.0);
    let camera = Camera { far_clip: 90.0, ..Camera::look_at(eye, eye + Vec3::X) };
    renderer.draw(&scene, &plain(camera)).unwrap();
    assert_eq!(renderer.stats().instances, 1);
    let depths =
        renderer.backend().chunks().into_iter().map(|(at, _)| at.center().x as f32 - eye.x);
    let depths: Vec<_> = depths.collect();
    assert!(!depths.is_empty() && depths.iter().all(|depth| (0.0..90.0).contains(depth)));
}
