//! What a point stands over.

use benilla_math::terrain::Holes;
use benilla_scene::Chunk;
use benilla_scene::low_level::Scene;
use glam::{Affine3A, Vec2, Vec3};

use crate::props::*;

/// Ground at a height of 50 with a hole, a point in that hole, and a point beside it.
fn holed_ground() -> (Scene, Vec2, Vec2) {
    let scene = land(1, |_| Chunk { holes: Holes(0x0020), ..Chunk::flat(50.0) });
    let chunk = chunks(1).next().unwrap();
    let in_hole = chunk.point(Vec2::splat(3.0 / 8.0)).as_vec2();
    let beside = chunk.point(Vec2::new(5.0, 3.0) / 8.0).as_vec2();
    (scene, in_hole, beside)
}

#[test]
fn a_floor_is_neither_a_hole_nor_above_the_point() {
    let (scene, in_hole, beside) = holed_ground();
    assert_eq!(scene.floor_height(beside.extend(60.0)), Some(50.0));
    assert_eq!(scene.floor_height(beside.extend(50.0)), Some(50.0));
    assert_eq!(scene.floor_height(beside.extend(49.0)), None);
    assert_eq!(scene.floor_height(in_hole.extend(60.0)), None);
    assert_eq!(scene.ground_height(in_hole), Some(50.0));
}

#[test]
fn a_cave_is_found_through_a_hole_and_from_under_the_ground() {
    let (mut scene, in_hole, beside) = holed_ground();
    for place in [in_hole, beside] {
        let off_centre = place.extend(0.0) + Vec3::new(0.1, 0.2, 0.0);
        scene.add_building(hut(), Affine3A::from_translation(off_centre)).unwrap();
    }
    let is_cave = |point: Vec3| scene.floor_height(point).unwrap() < 40.0;
    assert!(is_cave(in_hole.extend(60.0)));
    assert!(is_cave(beside.extend(45.0)));
    assert!(!is_cave(beside.extend(60.0)));
}
