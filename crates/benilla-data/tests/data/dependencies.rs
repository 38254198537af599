//! Which files a tile or a map was made from.

use benilla_data::{Dependencies, Files, Name, World, maps};
use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;

use crate::make::{
    self, Folder,
    m2::M2,
    terrain::{self, Placed, Tile},
};

/// Tiles 32 and 33 of row 32 each have a lamp, and tile 34 has none.
fn isle() -> Folder {
    let mut tiles = [32, 33, 34].map(|column| Tile::new(column, 32));
    tiles[0].doodads.push(Placed::doodad("lamp.mdx", 1, [-10.0, -10.0, 0.0]));
    tiles[1].doodads.push(Placed::doodad("LAMP.m2", 2, [-10.0, -600.0, 0.0]));
    let folder = Folder::new();
    terrain::write_map(&folder, &tiles);
    folder.write("lamp.m2", M2::triangle("brass.blp").0);
    folder
}

fn of_tiles(files: &Files) -> [Dependencies; 3] {
    let mut scene = Scene::new();
    let mut world = World::open(files, "Isle", &mut scene).unwrap();
    let tiles = [32, 33, 34].map(|column| TileId::new(column, 32).unwrap());
    _ = world.load(&mut scene, tiles);
    tiles.map(|tile| world.dependencies(tile).unwrap())
}

fn is_current(dependencies: &Dependencies, files: &Files) -> bool {
    dependencies.iter().all(|dependency| dependency.is_current(files))
}

#[test]
fn a_file_that_appears_or_changes_outdates_every_tile_that_tried_it_and_no_other() {
    let folder = isle();
    for red in [10, 20] {
        let tiles = of_tiles(&folder.files());
        assert!(tiles.iter().all(|tile| is_current(tile, &folder.files())));
        folder.write("brass.blp", make::plain_blp([red, 0, 0, 255]));
        assert_eq!(tiles.map(|tile| is_current(&tile, &folder.files())), [false, false, true]);
    }
}

#[test]
fn a_damaged_file_marks_every_tile_that_uses_it_and_no_other() {
    let folder = isle();
    folder.write("brass.blp", b"BLP2 and no more");
    assert_eq!(of_tiles(&folder.files()).map(|tile| tile.has_errors()), [true, true, false]);
}

#[test]
fn a_map_depends_on_the_tables_that_it_lacks() {
    let folder = isle();
    let open = || World::open(&folder.files(), "Isle", &mut Scene::new());
    let (_, map) = Dependencies::record(open);
    for name in [r"World\Maps\Isle\Isle.wdt", r"DBFilesClient\Light.dbc"] {
        assert!(map.iter().any(|dependency| dependency.name == Name::from(name)), "{name}");
    }
}

#[test]
fn a_listing_is_outdated_by_a_new_name() {
    let folder = isle();
    let (_, listed) = Dependencies::record(|| maps(&folder.files()));
    assert!(is_current(&listed, &folder.files()));
    folder.write("World/Maps/Other/Other.wdt", b"");
    assert!(!is_current(&listed, &folder.files()));
}
