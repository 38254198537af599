//! A building that is moved takes its doodads and lights along.

use benilla_cpu::CpuBackend;
use benilla_math::light::PointLight;
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{BuildingId, Camera, HitRules, InBuilding, Instance, Ray};
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::props::*;

fn placement(offset: Vec3, turn: f32) -> Affine3A {
    let rotation = Quat::from_rotation_z(turn);
    Affine3A::from_scale_rotation_translation(Vec3::splat(8.0), rotation, CENTER + offset)
}

/// A hut with a gem and a lamp beside it.
fn furnished(transform: Affine3A) -> (Scene, BuildingId) {
    let mut scene = land(2, |id| painted(id, 77));
    let building = scene.add_building(hut(), transform).unwrap();
    let beside = transform * Affine3A::from_translation(Vec3::X * 2.0);
    let in_building = Some(InBuilding { building, groups: [0].into() });
    scene.add_instance(Instance { in_building, ..Instance::new(gem(200), beside) }).unwrap();
    let lamp = PointLight::new(transform.transform_point3(vec3(0.0, 2.0, 0.5)), Vec3::splat(5.0));
    scene.add_building_light(building, lamp).unwrap();
    (scene, building)
}

#[test]
fn a_moved_building_is_drawn_and_hit_as_one_that_was_placed_there() {
    let there = placement(vec3(16.0, -32.0, 8.0), 0.0);
    let view = plain(Camera::look_at(CENTER + vec3(-70.0, 10.0, 60.0), CENTER));
    let (mut scene, building) = furnished(placement(Vec3::Z * 8.0, 0.0));
    let mut renderer = Renderer::new(CpuBackend::new());
    let before = renderer.render(&scene, &view).unwrap();
    let top_at = |scene: &Scene, offset: Vec3| {
        let down = Ray::new(CENTER + offset + Vec3::Z * 50.0, Vec3::NEG_Z, 0.0..=99.0).unwrap();
        scene.raycast(&down, HitRules::Walker).unwrap().point.z
    };
    assert!(top_at(&scene, vec3(0.5, 0.5, 0.0)) > 14.0);

    scene.move_building(building, there).unwrap();
    let after = renderer.render(&scene, &view).unwrap();
    assert!(after != before);
    assert!(after == Renderer::new(CpuBackend::new()).render(&furnished(there).0, &view).unwrap());
    assert!(top_at(&scene, vec3(0.5, 0.5, 0.0)) < 7.0);
    assert!(top_at(&scene, vec3(16.5, -31.5, 0.0)) > 14.0);
}

#[test]
fn a_long_drag_and_the_way_back_move_nothing() {
    let home = placement(Vec3::ZERO, 0.3);
    let (mut scene, building) = furnished(home);
    let parts = |scene: &Scene| {
        (scene.instances().next().unwrap().1.transform, scene.lights().next().unwrap().position)
    };
    let original = parts(&scene);
    for step in 1..300 {
        let step = step as f32;
        scene.move_building(building, placement(Vec3::splat(0.37 * step), 0.01 * step)).unwrap();
    }
    assert_ne!(parts(&scene), original);
    assert!(scene.move_building(building, Affine3A::from_scale(Vec3::NEG_ONE)).is_err());
    scene.move_building(building, home).unwrap();
    assert_eq!(parts(&scene), original);
}
