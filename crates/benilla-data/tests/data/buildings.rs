//! WMOs: their groups, doodads, liquids and limits.

use benilla_data::{Assets, Files, Subject, Warning, describe, facts::Facts};
use benilla_math::{
    color::Rgb8,
    glam::{Vec3, vec3},
    wmo::Surface,
};
use benilla_scene::low_level::Scene;
use benilla_scene::{Group, InstanceLight, LiquidKind};

use crate::{
    assert_fails, assert_no_errors, assert_says, first_texel, heap, load, load_lone,
    make::{
        self, Put,
        m2::M2,
        terrain::{Placed, Tile},
        wmo::{self, EXTERIOR, INTERIOR},
    },
    outside,
};

fn porch() -> wmo::Group {
    wmo::Group { flags: EXTERIOR, ..wmo::Group::default() }
}

fn room() -> wmo::Group {
    wmo::Group { flags: INTERIOR, ..wmo::Group::default() }
}

/// `inn.wmo`, whose group 0 is outside and 1 inside, with everything that it names.
fn inn(porch: Vec<u8>, room: Vec<u8>) -> Files {
    Files::default()
        .with("inn.wmo", wmo::root(&[EXTERIOR, INTERIOR], ""))
        .with("inn_000.wmo", porch)
        .with("inn_001.wmo", room)
        .with("wall.blp", make::plain_blp([1, 2, 3, 4]))
        .with("chair.m2", M2::empty().0)
}

fn groups(scene: &Scene) -> Vec<Group> {
    scene.buildings().next().unwrap().1.desc().groups.clone()
}

fn read(porch: Vec<u8>, room: Vec<u8>) -> Vec<Group> {
    let (scene, subject) = load("inn.wmo", &inn(porch, room));
    assert_no_errors(&subject.report);
    groups(&scene)
}

#[test]
fn batches_are_drawn_and_collision_faces_are_not() {
    let (scene, subject) = load("inn.wmo", &inn(porch().bytes(), room().bytes()));
    assert_eq!(subject.report.warnings, [Warning::MissingTexture("(unnamed)".into())]);
    let [porch, room] = &groups(&scene)[..] else { panic!() };
    let found: Vec<_> = room
        .batches
        .iter()
        .map(|b| (b.indices.clone(), b.surface, first_texel(&b.texture)))
        .collect();
    let wall = [1, 2, 3, 4];
    let unnamed = first_texel(&Assets::new(&Files::default()).texture("(unnamed)"));
    let expected = [
        (0..3, Surface::Transition, wall),
        (3..6, Surface::Unlit, unnamed),
        (6..9, Surface::Interior, wall),
    ];
    assert_eq!(found, expected);
    assert!(porch.batches.iter().all(|batch| batch.surface == Surface::Exterior));
    assert_eq!((porch.interior, room.interior, room.flooded), (false, true, None));
    assert_eq!(room.vertices[2].color, [255; 4]);
    assert_eq!(room.fogs, []);
    let lights: Vec<_> = scene.lights().map(|light| (light.position, light.color)).collect();
    assert_eq!(lights, [(vec3(1.0, 1.0, 3.0), Rgb8::new(255, 255, 160).to_vec3() * 2.0)]);
}

#[test]
fn a_room_takes_its_fog_and_its_building_a_skybox() {
    let root = wmo::root(&[EXTERIOR, INTERIOR], "Sky.mdx");
    // A fog applies only if there is a second record.
    let length = make::find(&root, b"MFOG") + 4;
    let root = [root.put(length, 96_u32), vec![0; 48]].concat();
    let room = wmo::Group { flags: INTERIOR | 0x4_0000, ..room() };
    let files = inn(porch().bytes(), room.bytes()).with("inn.wmo", root);
    let warnings = load("inn.wmo", &files).1.report.warnings;
    assert!(warnings.contains(&Warning::MissingSkybox("sky.m2".into())));
    let (scene, _) = load("inn.wmo", &files.with("sky.m2", M2::empty().0));
    let desc = scene.buildings().next().unwrap().1.desc();
    assert!(desc.skybox.is_some() && desc.groups[1].shows_skybox && desc.groups[0].fogs.is_empty());
    let fog = desc.groups[1].fogs[0];
    assert_eq!((fog.color, fog.end, fog.start_fraction), (Rgb8::new(10, 20, 30), 90.0, 0.25));
}

#[test]
fn a_skybox_that_no_group_asks_for_is_not_read() {
    for prose in ["an old temple".to_owned(), "long ".repeat(200), "sky.m2".to_owned()] {
        let root = wmo::root(&[EXTERIOR, INTERIOR], &prose);
        let files = inn(porch().bytes(), room().bytes()).with("inn.wmo", root);
        let (scene, subject) = load("inn.wmo", &files.with("sky.m2", M2::empty().0));
        assert!(scene.buildings().next().unwrap().1.desc().skybox.is_none());
        assert_no_errors(&subject.report);
        assert!(!subject.report.warnings.iter().any(|w| matches!(w, Warning::MissingSkybox(_))));
    }
}

#[test]
fn only_a_room_with_colours_has_baked_batches() {
    let surfaces = |colors| {
        let room = read(porch().bytes(), wmo::Group { colors, ..room() }.bytes()).remove(1);
        room.batches.iter().map(|batch| batch.surface).collect::<Vec<_>>()
    };
    use Surface::{Baked, Interior, Transition, Unlit};
    assert_eq!(surfaces(Some([[9; 4]; 3])), [Transition, Baked, Interior]);
    assert_eq!(surfaces(None), [Transition, Unlit, Interior]);
}

#[test]
fn a_doodad_that_any_exterior_group_lists_is_out_of_doors() {
    let light = |flags: [u32; 2]| {
        let [first, second] =
            flags.map(|flags| wmo::Group { flags, doodads: vec![0], ..room() }.bytes());
        let (scene, _) = load("inn.wmo", &inn(first, second));
        scene.instances().next().unwrap().1.light.clone()
    };
    assert_eq!(light([INTERIOR, EXTERIOR]), InstanceLight::Outdoors(1.0));
    assert_eq!(light([EXTERIOR, INTERIOR]), InstanceLight::Outdoors(1.0));
    assert!(matches!(light([INTERIOR, INTERIOR]), InstanceLight::Indoors { .. }));
}

#[test]
fn a_stub_of_zero_bytes_draws_nothing() {
    assert!(read(porch().bytes(), Vec::new())[1].batches.is_empty());
    let mut tile = Tile::new(32, 32);
    tile.wmos.push(Placed::wmo("inn.wmo", 1, [-100.0, -100.0, 0.0], 0));
    let (_, subject) =
        load("a.adt", &Files::default().with("a.adt", tile.bytes()).with("inn.wmo", []));
    assert!(subject.report.errors.is_empty() && subject.instances.is_empty());
}

#[test]
fn a_group_is_cut_short_only_if_it_lacks_something_that_is_drawn() {
    // The flags announce colours and doodads.
    let colors = Some([[9; 4]; 3]);
    let whole =
        wmo::Group { flags: INTERIOR | 0x804, doodads: vec![0], colors, liquid: None }.bytes();
    let errors = |room: &[u8]| load("inn.wmo", &inn(porch().bytes(), room.into())).1.report.errors;
    for end in 1..whole.len() {
        assert_eq!(errors(&whole[..end]).is_empty(), whole.len() - end < 4, "cut at {end}");
    }
    let last_size = make::find(&whole, b"MOCV") + 4;
    assert!(errors(&whole.clone().put(last_size, 999_u32)).is_empty());
    assert!(errors(&[&whole[..], &[7; 11]].concat().put(16, u32::MAX)).is_empty());
    // An exterior group makes no use of its colours.
    let outside = whole.put(28, EXTERIOR | 0x804);
    assert!(errors(&outside[..outside.len() - 15]).is_empty());
}

#[test]
fn junk_in_what_a_building_does_not_draw_costs_nothing() {
    let root = wmo::root(&[EXTERIOR, INTERIOR], "");
    let [light, doodads, portal] =
        [b"MOLT", b"MODD", b"MOPT"].map(|tag| make::find(&root, tag) + 8);
    let third_doodad = doodads + 2 * 40;
    let root = root.put(light + 8, f32::NAN).put(third_doodad + 4, f32::NAN).put(portal, 999_u16);
    let room = wmo::Group { doodads: vec![0, 2], ..room() }.bytes();
    let collision_face = make::find(&room, b"MOVI") + 8 + 18;
    let last_batch = make::find(&room, b"MOBA") + 8 + 48;
    let room = room.put(collision_face, 999_u16);
    let room = room
        .put(last_batch + 12, u32::MAX)
        .put(last_batch + 16, 0_u16)
        .put(last_batch + 23, 255_u8);
    let files = inn(porch().bytes(), room).with("inn.wmo", root);
    let (scene, subject) = load("inn.wmo", &files);
    assert_no_errors(&subject.report);
    assert_eq!((groups(&scene)[1].batches.len(), subject.instances.len()), (2, 1));

    // The bad doodad is in set 1.
    let mut tile = Tile::new(32, 32);
    tile.wmos.push(Placed::wmo("inn.wmo", 1, [-100.0, -100.0, 0.0], 1));
    let (_, subject) = load("a.adt", &files.with("a.adt", tile.bytes()));
    assert_eq!((subject.buildings.len(), subject.instances.len()), (1, 1));
    assert_says(&subject.report.errors[0], &["inn.wmo", "MODD", "NaN"]);
}

#[test]
fn groups_cannot_add_up_past_the_limits_of_a_building() {
    let group = |tag, data: &[u8]| {
        let body = [vec![0; 68], make::chunk(tag, data)].concat();
        [make::chunk(b"MVER", &make::bytes(&[17_u32])), make::chunk(b"MOGP", &body)].concat()
    };
    let refuse = |group: Vec<u8>, count: usize, what: &str| {
        let group: std::sync::Arc<[u8]> = group.into();
        let mut files = Files::default().with("inn.wmo", wmo::root(&vec![EXTERIOR; count], ""));
        for number in 0..count {
            files = files.with(format!("inn_{number:03}.wmo"), group.clone());
        }
        let (result, peak) =
            heap::peak(|| Subject::from_files(&mut Scene::new(), "inn.wmo", &files));
        assert_fails(result, &["inn.wmo", what, "limit"]);
        assert!(peak < 32 << 20, "{peak} bytes");
    };
    refuse(group(b"MOBA", &[0; 24 * 1000]), 200, "batches");
    refuse(group(b"MOVI", &vec![0; 26 << 20]), 1, "vertices and indices");
    refuse(group(b"MOBR", &vec![0; 1 << 20]), 300, "bytes in its groups");
}

#[test]
fn daylight_comes_in_at_a_doorway() {
    // Two yards inside the portal's edge.
    let room = wmo::Group { colors: Some([[40, 10, 10, 0]; 3]), ..room() }.bytes();
    let first = make::find(&room, b"MOVT") + 8;
    let vertices = &read(porch().bytes(), room.put(first, [2.0_f32, 0.0, -1.0]))[1].vertices;
    assert_eq!([vertices[0].color, vertices[1].color], [[181, 181, 190, 178], [10, 10, 40, 0]]);
}

#[test]
fn a_group_one_byte_short_repeats_its_last_whole_colour() {
    let colors = Some([[1, 1, 1, 1], [2, 3, 4, 5], [9, 9, 9, 9]]);
    let whole = wmo::Group { colors, ..room() }.bytes();
    assert_eq!(
        read(porch().bytes(), whole[..whole.len() - 1].into())[1].vertices[2].color,
        [4, 3, 2, 5]
    );
}

#[test]
fn a_missing_group_is_a_warning_a_cut_one_an_error_and_the_rest_draw() {
    let files = inn(porch().bytes(), room().bytes()[..200].into());
    let (scene, subject) = load("inn.wmo", &files.with("inn.wmo", wmo::root(&[EXTERIOR; 3], "")));
    assert!(groups(&scene)[1].batches.is_empty());
    assert!(subject.report.warnings.contains(&Warning::MissingGroup("inn_002.wmo".into())));
    assert_says(&subject.report.errors[0], &["inn_001.wmo", "MOGP at byte 20"]);
}

#[test]
fn doodads_are_set_zero_and_the_chosen_one_once_each_if_a_group_lists_them() {
    let porch = wmo::Group { doodads: vec![0, 2], ..porch() };
    let room = wmo::Group { doodads: vec![2, 3, 3, 77], ..room() };
    let files = inn(porch.bytes(), room.bytes());
    let placed = |set| {
        let mut tile = Tile::new(32, 32);
        tile.wmos.push(Placed::wmo("inn.wmo", 1, [-100.0, -100.0, 0.0], set));
        let (scene, _) = load("a.adt", &files.clone().with("a.adt", tile.bytes()));
        let doodads = scene
            .instances()
            .map(|(_, doodad)| (doodad.position().x.round() + 100.0, doodad.light.clone()));
        doodads.collect::<Vec<_>>()
    };
    let sunlit = |x| (x, InstanceLight::Outdoors(1.0));
    assert_eq!(placed(0), [sunlit(1.0)]);
    assert_eq!(placed(1), [sunlit(1.0), sunlit(3.0)]);
    assert_eq!(placed(9), [sunlit(1.0)]);
    let [_, (4.0, InstanceLight::Indoors { color, lamps, .. })] = &placed(2)[..] else { panic!() };
    assert_eq!((*color, lamps.len(), lamps[0].color.x), (Rgb8::new(90, 86, 141), 1, 2.0));
    assert!(lamps[0].direction.abs_diff_eq(vec3(-3.0, 1.0, 3.0 - 7.0 / 6.0).normalize(), 1e-3));
}

#[test]
fn buildings_cannot_multiply_their_doodads_past_the_limit() {
    let mut tile = Tile::new(32, 32);
    tile.wmos = (0..100_000).map(|id| Placed::wmo("inn.wmo", id, [0.0; 3], 0)).collect();
    let porch = wmo::Group { doodads: vec![0, 1], ..porch() };
    let files = inn(porch.bytes(), room().bytes()).with("a.adt", tile.bytes());
    let mut scene = Scene::new();
    let (result, peak) = heap::peak(|| Subject::from_files(&mut scene, "a.adt", &files));
    assert_fails(result, &["a.adt", "objects", "limit"]);
    assert!(peak < 128 << 20 && scene.tiles().count() == 0, "{peak} bytes");
}

#[test]
fn a_cell_of_two_groups_is_drawn_once() {
    let porch = wmo::Group { liquid: Some([0x0F, 0x84]), ..porch() };
    let room = wmo::Group { liquid: Some([0x04, 0x84]), ..room() };
    let pools: Vec<_> =
        read(porch.bytes(), room.bytes()).into_iter().map(|g| g.pool.unwrap()).collect();
    assert_eq!([&pools[0].liquid.wet, &pools[1].liquid.wet], [&[false, true], &[true, false]]);
    let pool = &pools[1];
    let point = pools[1].liquid.points[0];
    assert_eq!(
        (pool.liquid.kind, pool.corner, pool.color),
        (LiquidKind::River, [1.0, 2.0].into(), Rgb8::new(7, 6, 5))
    );
    assert_eq!((point.height, point.depth, pool.flows), (1.5, 86, false));
}

#[test]
fn slime_flows_and_a_liquid_word_floods_a_room() {
    let room = wmo::Group { liquid: Some([0x07, 0x0F]), ..room() }.bytes().put(20 + 52, 2_u32);
    let room = read(porch().bytes(), room).remove(1);
    let pool = room.pool.unwrap();
    assert_eq!(
        (pool.liquid.kind, pool.flows, room.flooded),
        (LiquidKind::Slime, true, Some(LiquidKind::Magma))
    );
    assert_eq!(pool.liquid.points[0].uv, [86.0 / 256.0, 1.0].into());
}

#[test]
fn a_bad_root_is_refused_by_name() {
    let refuse = |bytes: Vec<u8>, words: &[&str]| {
        let files = Files::default().with("bad.wmo", bytes);
        assert_fails(Subject::from_files(&mut Scene::new(), "bad.wmo", &files), words);
    };
    let root = wmo::root(&[EXTERIOR], "");
    refuse(root.clone().put(8, 14_u32), &["bad.wmo", "WMO version 14"]);
    refuse(root.clone().put(24, u32::MAX), &["bad.wmo", "groups", "limit"]);
    refuse(root[..make::find(&root, b"MODD")].into(), &["bad.wmo", "no MODD"]);
    refuse(room().bytes(), &["bad.wmo", "a WMO group"]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_inn_draws_the_groups_it_has_and_names_the_others() {
    let folder = outside("public/wmo");
    let Facts::Wmo(root) = describe(folder.join("inn.wmo")).unwrap() else { panic!() };
    assert_eq!((root.groups, root.doodads), (11, 863));
    let Facts::WmoGroup(room) = describe(folder.join("inn_003.wmo")).unwrap() else { panic!() };
    assert_eq!((room.flags, room.batch_counts, room.vertices), (0x2805, [0, 13, 0], 2310));

    let (scene, subject) = load_lone(folder.join("inn.wmo"));
    let missing = [1, 2, 4, 5, 6, 7, 8, 9, 10]
        .map(|n| Warning::MissingGroup(format!("inn_{n:03}.wmo").into()));
    assert!(
        subject
            .report
            .warnings
            .iter()
            .filter(|w| matches!(w, Warning::MissingGroup(_)))
            .eq(&missing)
    );
    assert_eq!((groups(&scene).len(), groups(&scene)[3].batches[0].indices.len()), (11, 453));
    let color = scene.lights().next().unwrap().color;
    assert!((color / color.x).abs_diff_eq(Vec3::new(1.0, 1.0, 160.0 / 255.0), 1e-6));

    let (scene, tent) = load_lone(folder.join("trolltent.wmo"));
    assert!(tent.report.warnings.iter().all(|w| matches!(w, Warning::MissingTexture(_))));
    assert_eq!(groups(&scene)[0].batches.len(), 3);
}
