//! Ground clutter, from a tile's cells through the two tables to models.

use benilla_data::{Assets, Files, Warning, World};
use benilla_math::glam::vec3;
use benilla_math::grid::{ChunkId, TileId};
use benilla_scene::{PlacedTuft, Scene};

use crate::{
    load,
    make::{self, Put, m2::M2, terrain, terrain::Tile},
    outside,
};

const TILE: TileId = TileId::new(32, 48).unwrap();
const CHUNK: ChunkId = ChunkId::new(515, 780).unwrap();
const FLOWER: &str = r"World\NoDXT\Detail\Flower.m2";
const EFFECT_TABLE: &str = r"DBFilesClient\GroundEffectTexture.dbc";

/// The files of clutter, with map `Isle` of one tile.
fn isle(tile: &Tile) -> Files {
    make::clutter::files()
        .with("grass.blp", make::plain_blp([10, 200, 30, 255]))
        .with("World/Maps/Isle/Isle.wdt", terrain::wdt(0, &[(32, 48)], None))
        .with("World/Maps/Isle/Isle_32_48.adt", tile.bytes())
}

fn load_tile(files: &Files) -> (Scene, benilla_data::Subject) {
    load("World/Maps/Isle/Isle_32_48.adt", files)
}

fn tufts(scene: &Scene) -> Vec<PlacedTuft<'_>> {
    let mut tufts = Vec::new();
    scene.chunk(CHUNK).unwrap().visit_tufts(CHUNK, 16, |tuft| tufts.push(tuft));
    tufts
}

#[test]
fn a_missing_model_is_a_warning_and_moves_no_other_tuft() {
    let files = isle(&Tile::new(32, 48));
    let (scene, subject) = load_tile(&files);
    let warning = Warning::MissingTuft(FLOWER.into());
    assert!(subject.report.warnings.contains(&warning));
    let without_flowers = tufts(&scene);
    assert_eq!(without_flowers.len(), 36);
    assert!(without_flowers[1].model.desc().batches.is_empty());
    assert!(without_flowers[35].position.abs_diff_eq(vec3(-8959.988, -126.630, 0.0), 2e-3));

    let (scene, subject) = load_tile(&files.with(FLOWER, M2::triangle("blades.blp").0));
    assert!(!subject.report.warnings.contains(&warning));
    for (tuft, before) in tufts(&scene).iter().zip(without_flowers) {
        assert_eq!(tuft.position, before.position);
        assert_eq!(tuft.model.desc().batches.len(), 1);
    }
}

#[test]
fn a_cell_takes_the_layer_that_the_header_names() {
    let mut tile = Tile::new(32, 48);
    let chunk = &mut tile.chunks[usize::from(CHUNK.number())];
    chunk.layers = vec![(0, 0, vec![]); 3];
    // The table has no row 9, and the chunk has no fourth layer.
    chunk.effects = [1, 9, 2, 0];
    chunk.clutter_layers[5] = 0b11_10_01_00;
    chunk.no_clutter[5] = 0b0010_0000;
    let (scene, _) = load_tile(&isle(&tile));

    let clutter = scene.chunk(CHUNK).unwrap().clutter.as_ref().unwrap();
    assert_eq!(clutter.cells[4], [Some(0); 8]);
    assert_eq!(clutter.cells[5], [Some(0), None, Some(1), None, Some(0), None, Some(0), Some(0)]);
    assert_eq!(clutter.sets[0].tufts_per_cell, 8);
    assert!(clutter.sets[0].models.iter().all(Option::is_some), "only −1 is an empty slot");
    assert!(clutter.sets[1].models.iter().all(Option::is_none));
}

#[test]
fn a_tile_depends_on_the_tables_unless_its_world_has_no_clutter() {
    let files = isle(&Tile::new(32, 48));
    let patched = files.clone().with(EFFECT_TABLE, make::dbc(7, &[], b"\0"));
    for has_clutter in [true, false] {
        let mut scene = Scene::new();
        let mut world = World::open(&files, "Isle", &mut scene).unwrap();
        // The tables are in the cache before the tile asks for them.
        world.assets().clutter_set(2).unwrap();
        if !has_clutter {
            world = world.without_clutter();
        }
        assert!(world.load(&mut scene, [TILE]).errors.is_empty());
        assert_eq!(scene.chunk(CHUNK).unwrap().clutter.is_some(), has_clutter);
        let dependencies = world.dependencies(TILE).unwrap();
        let is_outdated = dependencies.iter().any(|dependency| !dependency.is_current(&patched));
        assert_eq!(is_outdated, has_clutter);
    }
}

#[test]
fn a_row_of_too_many_tufts_is_refused_and_the_tile_still_loads() {
    let [effects, _] = make::clutter::tables();
    let files = isle(&Tile::new(32, 48)).with(EFFECT_TABLE, effects.put(40, u32::MAX));
    let (scene, subject) = load_tile(&files);
    assert_eq!(scene.chunk(CHUNK).unwrap().clutter, None);
    let [error] = &subject.report.errors[..] else { panic!("{:?}", subject.report.errors) };
    assert!(error.to_string().contains("tufts in a cell"), "{error}");
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn every_row_of_the_real_tables_resolves() {
    let folder = outside("public/game");
    let files = Files::open(folder).unwrap();
    let assets = Assets::new(&files);
    // Row 5221 names doodads 113, 101, 111 and 99. The folder has none of their models.
    assert_eq!(assets.clutter_set(5221).unwrap().tufts_per_cell, 8);
    let missing = ["DunBus01", "DunGra01", "DunGra02", "DunGra03"]
        .map(|stem| Warning::MissingTuft(format!(r"World\NoDXT\Detail\{stem}.m2").into()));
    assert_eq!(assets.report().warnings, missing);

    let table = benilla_data::formats::dbc::Dbc::require(&files, "GroundEffectTexture").unwrap();
    let sets: Vec<_> = table.rows().map(|row| assets.clutter_set(row.id()).unwrap()).collect();
    let with_models = sets.iter().filter(|set| set.models.iter().any(Option::is_some));
    assert_eq!(with_models.count(), 730);
    assert!(assets.report().errors.is_empty());
}
