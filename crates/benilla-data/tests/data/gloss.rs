//! The highlights and environment maps of a WMO's materials.

use benilla_data::{Files, Warning};
use benilla_math::wmo::Gloss;
use benilla_scene::Reflection;

use crate::{
    assert_no_errors, first_texel, load,
    make::{
        self, Put,
        wmo::{self, EXTERIOR, INTERIOR},
    },
};

/// Where `wall.blp` is in MOTX.
const WALL: u32 = 0;
/// Where the end of that name is, which names `ll.blp`.
const MAP: u32 = 2;
/// Where an empty name is.
const NO_NAME: u32 = 9;

/// A porch and a room, whose two materials are `wall.blp` with these flags, shader and second texture.
fn inn(flags: u32, shader: u32, second_texture: u32) -> Files {
    let mut root = wmo::root(&[EXTERIOR, INTERIOR], "");
    let first = make::find(&root, b"MOMT") + 8;
    for material in [first, first + 64] {
        root = root.put(material, [flags, shader, 0, WALL]).put(material + 24, second_texture);
    }
    let group = |flags| wmo::Group { flags, ..wmo::Group::default() }.bytes();
    Files::default()
        .with("inn.wmo", root)
        .with("inn_000.wmo", group(EXTERIOR))
        .with("inn_001.wmo", group(INTERIOR))
}

fn with_textures(files: Files) -> Files {
    files
        .with("wall.blp", make::plain_blp([1, 2, 3, 4]))
        .with("ll.blp", make::plain_blp([5, 6, 7, 8]))
}

/// The reflection of each of the porch's three batches, and then of the room's.
fn reflections(files: &Files) -> Vec<Option<Reflection>> {
    let (scene, subject) = load("inn.wmo", files);
    assert_no_errors(&subject.report);
    let groups = &scene.buildings().next().unwrap().1.desc().groups;
    groups.iter().flat_map(|group| &group.batches).map(|batch| batch.reflection.clone()).collect()
}

#[test]
fn only_lit_outer_walls_have_a_highlight() {
    let found = reflections(&with_textures(inn(0, 1, u32::MAX)));
    assert_eq!(found[..3], [const { Some(Reflection::Specular) }; 3]);
    assert_eq!(found[3..], [None, None, None]);
    let unlit = reflections(&with_textures(inn(1, 1, MAP)));
    assert!(unlit.iter().all(Option::is_none));
}

#[test]
fn only_a_rooms_second_count_has_an_environment_map_even_with_no_vertex_colours() {
    for (shader, gloss) in [(3, Gloss::Environment), (5, Gloss::EnvironmentMetal)] {
        let mut found = reflections(&with_textures(inn(0, shader, MAP)));
        let baked = found.remove(4).unwrap();
        assert_eq!(baked.gloss(), gloss);
        assert_eq!(first_texel(baked.environment_map().unwrap()), [5, 6, 7, 8]);
        assert!(found.iter().all(Option::is_none));
    }
}

#[test]
fn nothing_is_reflected_where_the_mask_or_the_map_is_missing() {
    let without_map = inn(0, 3, MAP).with("wall.blp", make::plain_blp([1, 2, 3, 4]));
    let warnings = load("inn.wmo", &without_map).1.report.warnings;
    assert_eq!(warnings, [Warning::MissingTexture("ll.blp".into())]);
    for files in [without_map, inn(0, 1, MAP), with_textures(inn(0, 3, NO_NAME))] {
        assert!(reflections(&files).iter().all(Option::is_none));
    }
}
