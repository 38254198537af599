//! Maps in a scene.

use std::io::Cursor;

use benilla_data::{Error, Files, Warning, World, describe, facts::Facts, limits, maps};
use benilla_math::{
    glam::{Vec2, Vec3, vec2, vec3},
    grid::TileId,
};
use benilla_scene::low_level::Scene;
use benilla_scene::{Camera, InstanceLight, Size};

use crate::{
    assert_fails, assert_no_errors, assert_says,
    make::{
        self, Folder,
        m2::M2,
        terrain::{self, Placed, Tile},
        wmo,
    },
    outside,
};

fn id(column: u32, row: u32) -> TileId {
    TileId::new(column, row).unwrap()
}

fn open(files: &Files, map: &str) -> (World, Scene) {
    let mut scene = Scene::new();
    (World::open(files, map, &mut scene).unwrap(), scene)
}

fn resident(scene: &Scene) -> Vec<TileId> {
    scene.tiles().map(|tile| tile.id()).collect()
}

/// Tiles 32, 33 and 34 of row 32. Lamp 1 and WMO 1 stand in the shadow of the second, and the
/// first lists them too. The first and the third disagree about lamp 2.
fn isle() -> Folder {
    let mut tiles = [32, 33, 34].map(|column| Tile::new(column, 32));
    tiles[1].chunks[0].flags = 1;
    tiles[1].chunks[0].shadow = vec![0xFF; 512];
    for tile in &mut tiles[..2] {
        tile.doodads.push(Placed::doodad("lamp.mdx", 1, [-10.0, -535.0, 0.0]));
        tile.wmos.push(Placed::wmo("hut.wmo", 1, [-20.0, -535.0, 0.0], 0));
    }
    tiles[0].doodads.push(Placed::doodad("lamp.mdx", 2, [-50.0, -50.0, 0.0]));
    tiles[2].doodads.push(Placed::doodad("LAMP.m2", 2, [-50.0, -1100.0, 0.0]));
    let lamps = (0..300).map(|n| Placed::doodad("chair.mdx", 9 + n, [-f64::from(n), -1200.0, 0.0]));
    tiles[2].doodads.extend(lamps);
    let folder = Folder::new();
    terrain::write_map(&folder, &tiles);
    let group = wmo::Group { flags: wmo::EXTERIOR, doodads: vec![0], ..wmo::Group::default() };
    folder.write("hut.wmo", wmo::root(&[wmo::EXTERIOR], "")).write("hut_000.wmo", group.bytes());
    folder.write("lamp.m2", M2::triangle("grass.blp").0).write("chair.m2", M2::empty().0);
    folder
}

/// What a picture depends on. Lights are in the order of the scene's table.
#[derive(Debug, PartialEq)]
struct Content {
    tiles: Vec<TileId>,
    doodads: Vec<([i32; 3], InstanceLight)>,
    buildings: usize,
    lights: Vec<[i32; 3]>,
}

fn content(scene: &Scene) -> Content {
    let whole = |position: Vec3| position.round().as_ivec3().to_array();
    let mut doodads: Vec<_> =
        scene.instances().map(|(_, d)| (whole(d.position()), d.light.clone())).collect();
    doodads.sort_by_key(|doodad| doodad.0);
    let lights = scene.lights().map(|light| whole(light.position)).collect();
    Content { tiles: resident(scene), doodads, buildings: scene.buildings().count(), lights }
}

fn settle(world: &mut World, scene: &mut Scene, point: Vec2, radius: f32) {
    loop {
        let before = (scene.tiles().count(), scene.instances().count());
        assert_no_errors(&world.stream(scene, point, radius));
        assert!(scene.tiles().count().abs_diff(before.0) <= 1);
        assert!(scene.instances().count().abs_diff(before.1) <= 128);
        if !world.is_streaming() {
            return;
        }
        std::thread::yield_now();
    }
}

#[test]
fn an_object_on_a_border_is_there_once_until_its_last_tile_goes() {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "iSLE");
    let [sun, shade] = [1.0, 0.5].map(InstanceLight::Outdoors);
    let chair = [-19, -535, 0];
    let lamp = [-10, -535, 0];
    let other = ([-50, -50, 0], sun.clone());
    for (tiles, doodads, lights) in [
        (&[32][..], vec![other.clone(), (chair, sun.clone()), (lamp, sun)], 3),
        (&[32, 33], vec![other, (chair, shade.clone()), (lamp, shade.clone())], 3),
        (&[33], vec![(chair, shade.clone()), (lamp, shade)], 2),
        (&[], vec![], 0),
    ] {
        assert_no_errors(&world.load(&mut scene, tiles.iter().map(|&column| id(column, 32))));
        let found = content(&scene);
        assert_eq!(
            (found.doodads, found.buildings, found.lights.len()),
            (doodads, tiles.len().min(1), lights)
        );
    }
}

#[test]
fn the_scene_does_not_depend_on_the_order_of_loading() {
    let folder = isle();
    let files = folder.files();
    let subset = |bits: u32| (0..3).filter(move |n| bits >> n & 1 == 1).map(|n| id(32 + n, 32));
    let (mut world, mut scene) = open(&files, "Isle");
    for to in 0..8 {
        let (mut fresh_world, mut fresh) = open(&files, "Isle");
        assert_no_errors(&fresh_world.load(&mut fresh, subset(to)));
        for from in 0..8 {
            assert_no_errors(&world.load(&mut scene, subset(from)));
            world.prefetch(subset(to ^ (from & 1)));
            assert_no_errors(&world.load(&mut scene, subset(to)));
            assert_eq!(content(&scene), content(&fresh), "from {from:03b} to {to:03b}");
        }
    }
}

#[test]
fn a_stream_reaches_the_same_scene_in_small_steps() {
    let folder = isle();
    let (mut streamed_world, mut streamed) = open(&folder.files(), "Isle");
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    for (y, radius) in [(-200.0, 1.0), (-800.0, 900.0), (-1400.0, 1.0), (-530.0, 9.0), (9e3, 9.0)] {
        settle(&mut streamed_world, &mut streamed, vec2(-99.0, y), radius);
        assert_no_errors(&world.load_around(&mut scene, vec2(-99.0, y), radius));
        let [mut found, mut expected] = [&streamed, &scene].map(content);
        found.lights.sort();
        expected.lights.sort();
        assert_eq!(found, expected, "at {y}");
    }
}

#[test]
fn what_no_tile_uses_is_let_go() {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    assert_no_errors(&world.load(&mut scene, [id(32, 32)]));
    let texture = scene.chunk(id(32, 32).chunk(0)).unwrap().layers[0].texture.clone();
    let lamp = world.assets().model("lamp.mdx");
    assert_no_errors(&world.load(&mut scene, [id(33, 32)]));
    assert_eq!(scene.chunk(id(33, 32).chunk(0)).unwrap().layers[0].texture, texture);
    assert!(scene.instances().any(|(_, doodad)| doodad.model == lamp));

    // A file that is read again shows that the cache let go of it.
    drop((texture, lamp));
    assert_no_errors(&world.load(&mut scene, []));
    folder.write("grass.blp", "BLP2").write("lamp.m2", "MD20").write("hut.wmo", "REVM");
    assert_eq!(world.load(&mut scene, [id(32, 32)]).errors.len(), 3);
}

#[test]
fn a_stream_lets_go_too() {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    let here = vec2(-200.0, -200.0);
    let away = vec2(9e3, 9e3);
    settle(&mut world, &mut scene, here, 1.0);
    settle(&mut world, &mut scene, away, 1.0);
    folder.write("grass.blp", "BLP2").write("lamp.m2", "MD20").write("hut.wmo", "REVM");
    let mut errors = world.stream(&mut scene, here, 1.0).errors;
    while world.is_streaming() {
        errors.extend(world.stream(&mut scene, here, 1.0).errors);
        std::thread::yield_now();
    }
    assert_eq!(errors.len(), 3);
}

#[test]
fn a_bad_tile_is_named_once_and_the_others_load() {
    let folder = isle();
    folder.write("World/Maps/Isle/Isle_33_32.adt", &Tile::new(33, 32).bytes()[..9999]);
    std::fs::remove_file(folder.path("World/Maps/Isle/Isle_34_32.adt")).unwrap();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    let errors = world.load(&mut scene, TileId::all()).errors;
    assert!(matches!(errors[..], [Error::Damaged { .. }, Error::NotFound { .. }]), "{errors:?}");
    assert_eq!(resident(&scene), [id(32, 32)]);
    assert_eq!(world.failed_tiles().len(), 2);
    for (tile, error) in world.failed_tiles() {
        assert_says(error, &[&format!("Isle_{tile}.adt")]);
    }
    assert_no_errors(&world.load(&mut scene, TileId::all()));
}

#[test]
fn a_copied_tile_lies_where_its_name_says() {
    let folder = isle();
    folder.write("World/Maps/Isle/Isle_33_32.adt", Tile::new(1, 2).bytes());
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    let warnings = world.load(&mut scene, [id(33, 32)]).warnings;
    let moved = Warning::MovedTile("World/Maps/Isle/Isle_33_32.adt".into());
    assert_eq!(warnings, [moved, Warning::MissingLightTables]);
    assert_eq!(resident(&scene), [id(33, 32)]);
}

#[test]
fn a_view_loads_the_tiles_that_it_can_show() {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    let eye = vec3(-260.0, -200.0, 50.0);
    for (forward, tiles) in [(vec3(0.0, -1.0, -0.1), 2), (Vec3::Y, 1)] {
        let camera = Camera { far_clip: 600.0, ..Camera::look_at(eye, eye + forward) };
        assert_no_errors(&world.load_view(&mut scene, &camera, Size::new(16, 9)));
        assert_eq!(resident(&scene), world.tiles()[..tiles]);
    }
    assert_eq!(world.central_tile(), Some(id(33, 32)));
}

#[test]
fn too_many_tiles_are_refused_before_any_is_read() {
    let all: Vec<_> = TileId::all().map(|tile| (tile.column(), tile.row())).collect();
    let files = Files::default().with("World/Maps/Big/Big.wdt", terrain::wdt(0, &all, None));
    let (mut world, mut scene) = open(&files, "Big");
    let errors = world.load(&mut scene, TileId::all()).errors;
    assert!(matches!(
        errors[..],
        [Error::Limit { count: 4096, limit: limits::RESIDENT_TILES, .. }]
    ));
}

#[test]
fn a_map_may_be_one_wmo_about_the_origin() {
    let folder = isle();
    let hut = Placed { position: [1.0, 2.0, 3.0], ..Placed::wmo("hut.wmo", u32::MAX, [0.0; 3], 0) };
    folder.write("World/Maps/Cave/Cave.wdt", terrain::wdt(1, &[(5, 5)], Some(hut)));
    let (mut world, mut scene) = open(&folder.files(), "cave");
    assert_no_errors(&world.load_around(&mut scene, Vec2::ZERO, 777.0));
    assert_eq!(scene.buildings().next().unwrap().2.translation, [-3.0, -1.0, 2.0].into());
    assert!(world.building().unwrap().min.abs_diff_eq(vec3(-1.0, -1.0, 2.0), 1e-4));
    assert!(world.tiles().is_empty() && scene.instances().count() == 1);
    world.close(&mut scene);
    assert_eq!(content(&scene), content(&Scene::new()));
}

#[test]
fn the_horizon_is_where_the_wdl_says() {
    let folder = isle();
    let wdl = terrain::wdl(&[(32, 48)]);
    folder.write("World/Maps/Isle/Isle.wdl", &wdl);
    let (world, mut scene) = open(&folder.files(), "Isle");
    let corner = vec2(-8666.667, -266.667);
    let center = vec2(-8550.0, -50.0);
    assert_eq!(
        [corner, center].map(|at| scene.horizon_height(at).unwrap().round()),
        [4.0 * 17.0 + 8.0, 290.0]
    );
    let theirs = wow_wdl::parser::WdlParser::new().parse(&mut Cursor::new(wdl)).unwrap();
    assert_eq!(theirs.heightmap_tiles[&(32, 48)].inner_values[1], 290);
    let facts = describe(folder.path("World/Maps/Isle/Isle.wdl")).unwrap();
    assert_eq!(facts, Facts::Wdl { tiles: 1, height_min: Some(0), height_max: Some(544) });
    world.close(&mut scene);
    assert_eq!(scene.horizon_height(corner), None);
}

#[test]
fn maps_are_listed_found_by_id_and_offered() {
    let folder = isle();
    let row = |id, name, title| [&[id, name, 0, 0, title][..], &[0; 37]].concat();
    let table = make::dbc(42, &[row(7, 1, 6), row(8, 15, 0)].concat(), b"\0Deep\0The Deep\0Gone\0");
    let wdt = terrain::wdt(0, &[], None);
    folder.pack(
        "dbc.MPQ",
        &[(r"DBFilesClient\Map.dbc", &table), (r"World\Maps\Deep\Deep.wdt", &wdt)],
    );
    let files = folder.files();
    let listed: Vec<_> =
        maps(&files).unwrap().into_iter().map(|map| (map.id, map.name, map.title)).collect();
    assert_eq!(
        listed,
        [(Some(7), "Deep".into(), Some("The Deep".into())), (None, "Isle".into(), None)]
    );
    assert_eq!(open(&files, "7").0.map().name.to_string(), "Deep");
    assert_eq!(open(&files, "DEEP").0.map().id, Some(7));
    for wrong in ["Gone", "8", "../Maps/Isle"] {
        assert_fails(World::open(&files, wrong, &mut Scene::new()), &[wrong, "it has Deep, Isle"]);
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_maps_agree_with_wow_wdt() {
    let folder = outside("public/maps");
    for path in ["continent/continent.wdt", "pvpzone/pvpzone.wdt"].map(|name| folder.join(name)) {
        let file = Cursor::new(std::fs::read(&path).unwrap());
        let theirs =
            wow_wdt::WdtReader::new(file, wow_wdt::version::WowVersion::Classic).read().unwrap();
        let has = |at: &[u32; 2]| theirs.get_tile(at[0] as usize, at[1] as usize).unwrap().has_adt;
        let expected: Vec<_> =
            TileId::all().map(|tile| [tile.column(), tile.row()]).filter(has).collect();
        let Facts::Wdt { places, .. } = describe(path).unwrap() else { panic!() };
        assert!(!places.is_empty() && places == expected);
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_outside_world_has_its_known_figures() {
    let folder = outside("world");
    let (mut world, mut scene) = open(&Files::open(&folder).unwrap(), "0");
    let report = world.load(&mut scene, TileId::all());
    assert_eq!(report.warnings, []);
    assert_no_errors(&report);
    let tiles: Vec<_> =
        (46..=50).flat_map(|row| (30..=34).map(move |column| id(column, row))).collect();
    assert_eq!((world.map().name.to_string(), resident(&scene)), ("Azeroth".into(), tiles.clone()));

    let chunks = || tiles.iter().flat_map(|tile| tile.chunks()).map(|at| scene.chunk(at).unwrap());
    let layers = [1, 2, 3, 4].map(|count| chunks().filter(|c| c.layers.len() == count).count());
    assert_eq!(layers, [256, 1077, 2007, 3060]);
    assert_eq!(chunks().filter(|chunk| chunk.shadow.is_some()).count(), 5622);
    assert_eq!(chunks().filter(|chunk| !chunk.liquids.is_empty()).count(), 33);
    assert_eq!(chunks().filter(|chunk| chunk.holes.0 != 0).count(), 5);
    assert_eq!((scene.instances().count(), scene.buildings().count()), (5991, 0));
    assert!(scene.lights().count() > 0 && scene.art.liquids[0].len() == 30);
    assert!(scene.horizon_height(vec2(-8949.95, -132.49)).is_some());
    assert!(matches!(
        describe(folder.join("terrain.MPQ")),
        Ok(Facts::Mpq { files: 28, deletions: 0, .. })
    ));
}

/// Leaves the isle and comes back to its first two tiles, by loading and then by streaming.
fn go_away_and_return(world: &mut World, scene: &mut Scene) {
    let [here, far] = [vec2(-20.0, -533.0), vec2(9000.0, 9000.0)];
    for point in [far, here] {
        assert_no_errors(&world.load_around(scene, point, 100.0));
    }
    for point in [far, here] {
        settle(world, scene, point, 100.0);
    }
}

fn near_the_hut() -> (Folder, World, Scene) {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    assert_no_errors(&world.load(&mut scene, [id(32, 32), id(33, 32)]));
    (folder, world, scene)
}

#[test]
fn loading_alone_edits_nothing() {
    let (_folder, mut world, mut scene) = near_the_hut();
    go_away_and_return(&mut world, &mut scene);
    scene.edit_chunk(id(32, 32).chunk(0), |_| ()).unwrap();
    assert!(world.edited_tiles(&scene).is_empty());
}

#[test]
fn edited_ground_stays_until_it_is_released() {
    let (_folder, mut world, mut scene) = near_the_hut();
    let at = id(33, 32).chunk(7);
    let before = scene.chunk(at).unwrap().clone();
    scene.edit_chunk(at, |chunk| chunk.heights[20] = 55.0).unwrap();
    go_away_and_return(&mut world, &mut scene);
    assert_eq!(scene.chunk(at).unwrap().heights[20], 55.0);
    assert_no_errors(&world.load(&mut scene, []));
    assert_eq!(resident(&scene), [at.tile()]);
    assert_eq!(world.edited_tiles(&scene), [at.tile()].into());

    world.release(&mut scene, at.tile());
    assert_eq!((scene.tiles().count(), scene.instances().count()), (0, 0));
    assert_no_errors(&world.load(&mut scene, [at.tile()]));
    assert_eq!(scene.chunk(at).unwrap().heights, before.heights);
}

#[test]
fn a_chunk_that_was_set_before_its_tile_came_is_kept() {
    let (_folder, mut world, mut scene) = near_the_hut();
    let at = id(34, 32).chunk(3);
    scene.set_chunk(at, benilla_scene::Chunk::flat(9.0)).unwrap();
    assert_no_errors(&world.load(&mut scene, [at.tile()]));
    go_away_and_return(&mut world, &mut scene);
    assert_eq!(scene.chunk(at).unwrap().heights[0], 9.0);
    assert_eq!(scene.tile(at.tile()).unwrap().chunks().count(), 256);
}

#[test]
fn a_moved_building_does_not_return_as_two() {
    let (_folder, mut world, mut scene) = near_the_hut();
    let (hut, _, mut transform) = scene.buildings().next().unwrap();
    transform.translation.z += 30.0;
    let building = scene.remove_building(hut).unwrap();
    scene.add_building(building, transform).unwrap();
    // A neighbour's arrival puts every object with lights in afresh.
    assert_no_errors(&world.load(&mut scene, [32, 33, 34].map(|column| id(column, 32))));
    go_away_and_return(&mut world, &mut scene);
    assert!(scene.buildings().map(|(_, _, at)| at).eq([transform]));
}

#[test]
fn a_building_that_is_moved_while_it_streams_in_takes_all_its_doodads() {
    let folder = isle();
    let point = vec2(-20.0, -533.0);
    let height_of_chair = |lift: f32| {
        let (mut world, mut scene) = open(&folder.files(), "Isle");
        world = world.without_threads();
        while scene.buildings().next().is_none() {
            assert_no_errors(&world.stream(&mut scene, point, 100.0));
        }
        let (hut, _, mut transform) = scene.buildings().next().unwrap();
        transform.translation.z += lift;
        scene.move_building(hut, transform).unwrap();
        settle(&mut world, &mut scene, point, 100.0);
        go_away_and_return(&mut world, &mut scene);
        assert_eq!(world.edited_tiles(&scene).is_empty(), lift == 0.0);
        let chair = scene.building_doodads(scene.buildings().next().unwrap().0).next().unwrap();
        scene.instance(chair).unwrap().transform.translation.z
    };
    assert_eq!(height_of_chair(32.0), height_of_chair(0.0) + 32.0);
}

#[test]
fn a_buildings_doodad_names_its_building_and_taking_it_out_is_an_edit() {
    let (_folder, mut world, mut scene) = near_the_hut();
    go_away_and_return(&mut world, &mut scene);
    let hut = scene.buildings().next().unwrap().0;
    let (chair, doodad) = scene.instances().find(|(_, it)| it.in_building.is_some()).unwrap();
    assert_eq!(doodad.in_building.as_ref().unwrap().building, hut);
    assert!(world.edited_tiles(&scene).is_empty());
    scene.edit_instance(chair, |chair| chair.in_building = None).unwrap();
    assert!(!world.edited_tiles(&scene).is_empty());
}

#[test]
fn every_edit_to_a_doodad_is_kept_under_the_same_handle() {
    let edits: [fn(&mut benilla_scene::Instance); 3] = [
        |doodad| doodad.transform.translation.x += 3000.0,
        |doodad| doodad.alpha = 0.5,
        |doodad| doodad.light = InstanceLight::Outdoors(2.0),
    ];
    for (edit, which) in edits.into_iter().flat_map(|edit| (0..3).map(move |n| (edit, n))) {
        let (_folder, mut world, mut scene) = near_the_hut();
        let fresh = content(&scene);
        let doodad = scene.instances().nth(which).unwrap().0;
        scene.edit_instance(doodad, edit).unwrap();
        let edited = scene.instance(doodad).unwrap().clone();
        go_away_and_return(&mut world, &mut scene);
        assert_eq!((scene.instance(doodad), scene.instances().count()), (Ok(&edited), 3));

        for tile in world.edited_tiles(&scene) {
            world.release(&mut scene, tile);
        }
        assert_no_errors(&world.load(&mut scene, [id(32, 32), id(33, 32)]));
        assert_eq!(content(&scene), fresh);
    }
}

#[test]
fn a_deleted_doodad_stays_deleted_and_closing_leaves_nothing() {
    let (_folder, mut world, mut scene) = near_the_hut();
    let doodad = scene.instances().next().unwrap().0;
    scene.remove_instance(doodad).unwrap();
    scene.edit_chunk(id(33, 32).chunk(0), |chunk| chunk.heights[0] = 1.0).unwrap();
    go_away_and_return(&mut world, &mut scene);
    assert_eq!(scene.instances().count(), 2);
    world.close(&mut scene);
    assert_eq!(content(&scene), content(&Scene::new()));
}

#[test]
fn an_edit_while_a_stream_takes_the_objects_away_is_kept() {
    let folder = isle();
    let (mut world, mut scene) = open(&folder.files(), "Isle");
    assert_no_errors(&world.load(&mut scene, [id(34, 32)]));
    let far = vec2(9000.0, 9000.0);
    assert_no_errors(&world.stream(&mut scene, far, 100.0));
    assert_eq!(scene.tiles().count(), 0);
    let chair = scene.instances().last().unwrap().0;
    scene.edit_instance(chair, |chair| chair.alpha = 0.5).unwrap();
    settle(&mut world, &mut scene, far, 100.0);
    assert_eq!(world.edited_tiles(&scene), [id(34, 32)].into());
    assert_no_errors(&world.load(&mut scene, [id(34, 32)]));
    assert_eq!((scene.instance(chair).unwrap().alpha, scene.instances().count()), (0.5, 301));
}
