//! What a fault or a limit costs: the rest of the file, memory, and reads.

use benilla_data::{Assets, Files, Subject, World};
use benilla_math::glam::vec2;
use benilla_scene::low_level::Scene;

use crate::{
    assert_fails, assert_says, first_texel, heap,
    make::{self, Folder, Put, bytes, chunk, m2::M2, terrain, wmo},
};

#[test]
fn a_bad_offset_in_a_wdl_costs_only_its_tile() {
    let first_offset = 20 + 4 * (64 * 32 + 32);
    for bad_offset in [1_u32, u32::MAX] {
        let wdl = terrain::wdl(&[(32, 32), (32, 33)]).put(first_offset, bad_offset);
        let files = Files::default()
            .with("World/Maps/Isle/Isle.wdt", terrain::wdt(0, &[], None))
            .with("World/Maps/Isle/Isle.wdl", wdl);
        let mut scene = Scene::new();
        let world = World::open(&files, "Isle", &mut scene).unwrap();
        assert_eq!(scene.horizon_height(vec2(-100.0, -100.0)), None);
        assert!(scene.horizon_height(vec2(-600.0, -100.0)).is_some());

        let errors = world.assets().report().errors;
        assert_eq!(errors.len(), 1);
        assert_says(&errors[0], &["Isle.wdl", "chunk MARE"]);
    }
}

/// A building whose one room has `count` doodads, and `count` lights that reach them all.
fn crowded_room(count: u16) -> Files {
    let version = chunk(b"MVER", &bytes(&[17_u32]));
    let light = vec![0; 48].put(4, [255_u8; 4]).put(16, [1.0_f32; 2]).put(40, [5.0_f32, 7.0]);
    let doodad = vec![0; 40].put(28, [1.0_f32; 2]);
    let root = [
        version.clone(),
        chunk(b"MOHD", &vec![0; 64].put(4, 1_u32)),
        chunk(b"MOGI", &vec![0; 32].put(0, wmo::INTERIOR)),
        chunk(b"MOLT", &light),
        chunk(b"MODS", &vec![0; 32].put(24, u32::from(count))),
        chunk(b"MODN", b"chair.m2\0"),
        chunk(b"MODD", &doodad.repeat(count.into())),
    ];
    let room = [
        vec![0; 68].put(8, wmo::INTERIOR),
        chunk(b"MOLR", &bytes(&vec![0_u16; count.into()])),
        chunk(b"MODR", &bytes(&(0..count).collect::<Vec<_>>())),
    ];
    Files::default()
        .with("inn.wmo", root.concat())
        .with("inn_000.wmo", [version, chunk(b"MOGP", &room.concat())].concat())
}

#[test]
fn a_building_past_the_object_limit_is_refused_before_its_lamps_are_made() {
    let load = |files: &Files| Subject::from_files(&mut Scene::new(), "inn.wmo", files);
    assert_eq!(load(&crowded_room(100)).unwrap().instances.len(), 100);

    // Its four million lamps would take about 100 MB.
    let files = crowded_room(2000);
    let (result, peak) = heap::peak(|| load(&files));
    assert_fails(result, &["inn.wmo has 252002 objects"]);
    assert!(peak < 8 << 20, "{peak} bytes");
}

#[test]
fn the_creature_tables_are_read_once_for_all_models() {
    let m2 = M2::triangle("");
    let texture_type = m2.offset(M2::TEXTURES);
    let creature = m2.0.put(texture_type, 11_u32);
    let (paths, path_offsets) = make::names(["", "Wolf.mdx", "Bear.mdx"]);
    let (skins, skin_offsets) = make::names(["", "Grey", "Brown"]);
    let models = [1, 0, path_offsets[1], 2, 0, path_offsets[2]];
    let displays = [1, 2].map(|id| [id, id, 0, 0, 0, 0, skin_offsets[id as usize], 0, 0]);
    let folder = Folder::new();
    folder.write("CreatureModelData.dbc", make::dbc(3, &models, &paths));
    folder.write("CreatureDisplayInfo.dbc", make::dbc(9, &displays.concat(), &skins));
    folder.write("Wolf.m2", &creature).write("Bear.m2", &creature);
    folder.write("Grey.blp", make::plain_blp([90, 90, 90, 255]));
    folder.write("Brown.blp", make::plain_blp([90, 50, 10, 255]));

    let assets = Assets::new(&folder.files());
    let skin = |model| first_texel(&assets.model(model).desc().batches[0].stage.texture);
    assert_eq!(skin("Wolf.m2"), [90, 90, 90, 255]);
    assets.trim();
    folder.write("CreatureModelData.dbc", "junk").write("CreatureDisplayInfo.dbc", "junk");
    assert_eq!(skin("Bear.m2"), [90, 50, 10, 255]);
    assert!(assets.report().errors.is_empty());
}
