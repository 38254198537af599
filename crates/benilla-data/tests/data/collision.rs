//! The collision meshes of M2s, and the flags of a WMO's faces.

use benilla_data::{Files, Warning};
use benilla_math::glam::{Vec3, vec3};
use benilla_scene::{HitRules, Ray};

use crate::{
    load, load_lone,
    make::{self, m2::M2, wmo},
    outside,
};

#[test]
fn a_collision_mesh_stops_a_walker_and_a_broken_one_costs_only_itself() {
    let ray = Ray::new(vec3(5.0, 0.5, 1.0), Vec3::NEG_X, 0.0..=10.0).unwrap();
    for (indices, distance) in [([0, 1, 2], Some(5.0)), ([0, 1, 4], None)] {
        let file = M2::triangle("a.blp").with_collision(&indices).0;
        let (scene, subject) = load("a.m2", &Files::default().with("a.m2", file));
        assert_eq!(scene.raycast(&ray, HitRules::Walker).map(|hit| hit.distance.round()), distance);
        assert_eq!(scene.instance(subject.instances[0]).unwrap().model.desc().indices.len(), 3);
        let is_skipped = |warning: &Warning| matches!(warning, Warning::SkippedPart(_));
        assert_eq!(subject.report.warnings.iter().any(is_skipped), distance.is_none());
    }
}

#[test]
fn a_face_stops_the_camera_and_a_walker_by_flags_of_their_own() {
    let mut group = wmo::Group { flags: wmo::EXTERIOR, ..wmo::Group::default() }.bytes();
    let plain = make::chunk(b"MOPY", &[0, 0, 0, 1, 0, 0, 0, 255]);
    let start = group.windows(plain.len()).position(|bytes| bytes == plain).unwrap();
    let flagged = make::chunk(b"MOPY", &[0x20, 0, 0x22, 1, 0x24, 0, 0x0E, 255]);
    group[start..][..plain.len()].copy_from_slice(&flagged);
    let files = Files::default().with("a.wmo", wmo::root(&[wmo::EXTERIOR], ""));
    let (scene, _) = load("a.wmo", &files.with("a_000.wmo", group));
    let group = &scene.buildings().next().unwrap().1.desc().groups[0];
    assert_eq!(group.solid, [true, true, false, false]);
    assert_eq!(group.stops_camera, [true, false, true, false]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_real_tree_collides_and_a_real_campfire_does_not() {
    let folder = outside("public/m2/World/Azeroth/elwynn/passivedoodads");
    for (name, expected) in
        [("trees/elwynntreecanopy01.m2", [412, 217]), ("Campfire/ElwynnCampfire.m2", [0, 0])]
    {
        let (scene, subject) = load_lone(folder.join(name));
        let mesh = &scene.instance(subject.instances[0]).unwrap().model.desc().collision;
        assert_eq!([mesh.indices.len() / 3, mesh.positions.len()], expected);
    }
}
