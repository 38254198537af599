//! Choosing the doodad set of a lone building.

use benilla_data::{
    DoodadSetChoice, Files, Result, Subject, SubjectOptions, facts::Facts, formats::FileFormat,
};
use benilla_scene::low_level::Scene;

use crate::{
    assert_fails,
    make::{self, m2::M2, wmo},
};

fn root() -> Vec<u8> {
    wmo::root(&[wmo::EXTERIOR], "")
}

/// The x of each doodad that shows with a set.
fn doodads(name: &str, set: impl Into<DoodadSetChoice>) -> Result<Vec<f32>> {
    let porch =
        wmo::Group { flags: wmo::EXTERIOR, doodads: vec![0, 1, 2, 3], ..Default::default() };
    let files = Files::default()
        .with("inn.wmo", root())
        .with("inn_000.wmo", porch.bytes())
        .with("stub.wmo", Vec::new())
        .with("chair.m2", M2::empty().0);
    let mut scene = Scene::new();
    let options = SubjectOptions { doodad_set: Some(set.into()) };
    let subject = Subject::from_files_with(&mut scene, name, &files, &options);
    assert!(subject.is_ok() || scene.buildings().count() + scene.instances().count() == 0);
    Ok(subject?.instances.iter().map(|&id| scene.instance(id).unwrap().position().x).collect())
}

#[test]
fn a_set_is_chosen_by_number_or_by_name_and_shows_with_set_0() {
    assert_eq!(doodads("inn.wmo", 0).unwrap(), [1.0, 2.0]);
    assert_eq!(doodads("inn.wmo", "1").unwrap(), [1.0, 2.0, 3.0]);
    assert_eq!(doodads("inn.wmo", "set_INN").unwrap(), [1.0, 2.0, 3.0]);
    assert_eq!(doodads("inn.wmo", "Set_With_Twenty_Byte").unwrap(), [1.0, 2.0, 4.0]);
    assert!(doodads("stub.wmo", 0).unwrap().is_empty());
}

#[test]
fn a_wrong_set_is_answered_with_those_that_there_are() {
    let list = "0 (Set_$DefaultGlobal), 1 (Set_Inn), 2 (Set_With_Twenty_Byte)";
    assert_fails(doodads("inn.wmo", 3), &["inn.wmo", "no doodad set 3", list]);
    assert_fails(doodads("inn.wmo", "Inn"), &["no doodad set Inn", list]);
    assert_fails(doodads("stub.wmo", 1), &["stub.wmo", "it has none"]);
    assert_fails(doodads("chair.m2", 0), &["chair.m2", "not a WMO"]);
}

#[test]
fn the_facts_list_the_sets() {
    let Facts::Wmo(facts) = Facts::of(FileFormat::Wmo, make::source(root())).unwrap() else {
        panic!()
    };
    let sets: Vec<_> = facts
        .sets
        .iter()
        .map(|set| format!("{} {} {}", set.number, set.name, set.doodads))
        .collect();
    assert_eq!(sets, ["0 Set_$DefaultGlobal 2", "1 Set_Inn 1", "2 Set_With_Twenty_Byte 1"]);
}
