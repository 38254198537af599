//! Flaws that do not cost a tile, a map or a table, and the cuts that still do.

use benilla_data::{
    Files, Source, Subject,
    facts::Facts,
    formats::{FileFormat, dbc::Dbc},
};
use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;
use benilla_scene::{Chunk, Weights};

use crate::{
    assert_fails, load,
    make::{
        self, Put,
        terrain::{self, Placed, Tile},
        wmo,
    },
};

fn facts(format: FileFormat, bytes: Vec<u8>) -> benilla_data::Result<Facts> {
    Facts::of(format, Source::new("made", bytes))
}

/// Where the last chunk at the top level of a file starts.
fn last_chunk(file: &[u8]) -> usize {
    let mut offset = 0;
    loop {
        let next = offset + 8 + word(file, offset + 4) as usize;
        if next == file.len() {
            return offset;
        }
        offset = next;
    }
}

fn word(file: &[u8], offset: usize) -> u32 {
    bytemuck::pod_read_unaligned(&file[offset..offset + 4])
}

/// One sound file of each chunked format.
fn chunked_files() -> [(FileFormat, Vec<u8>); 6] {
    let keep = Placed::wmo("keep.wmo", 0, [0.0; 3], 0);
    [
        (FileFormat::Adt, Tile::new(3, 4).bytes()),
        (FileFormat::Wdt, terrain::wdt(0, &[(1, 2)], None)),
        (FileFormat::Wdt, terrain::wdt(1, &[], Some(keep))),
        (FileFormat::Wdl, terrain::wdl(&[(1, 2), (3, 4)])),
        (FileFormat::Wmo, wmo::root(&[wmo::EXTERIOR], "")),
        (FileFormat::WmoGroup, wmo::Group::default().bytes()),
    ]
}

#[test]
fn bytes_after_the_last_chunk_are_ignored() {
    let tails =
        [&[0][..], &[0; 4], &[0xFF; 9], b"JUNK\x63\0\0\0", b"KNCM\x63\0\0\0x", &[0; 1 << 20]];
    for (format, file) in chunked_files() {
        let clean = facts(format, file.clone()).unwrap();
        for tail in tails {
            assert_eq!(facts(format, [&file, tail].concat()).unwrap(), clean, "{}", tail.len());
        }
    }
}

#[test]
fn a_last_chunk_that_declares_too_much_is_clamped() {
    for (format, file) in chunked_files() {
        let clean = facts(format, file.clone()).unwrap();
        let field = last_chunk(&file) + 4;
        let size = word(&file, field);
        for declared in [size + 1, size + 100, u32::MAX] {
            assert_eq!(facts(format, file.clone().put(field, declared)).unwrap(), clean);
        }
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for (format, file) in chunked_files() {
        for tenths in 1..7 {
            let cut = file[..file.len() * tenths / 10].to_vec();
            assert_fails(facts(format, cut), &["made", "damaged"]);
        }
    }
}

/// The first chunk of a tile, its doodads, and the errors that were reported.
fn read_tile(bytes: Vec<u8>) -> (Chunk, usize, Vec<String>) {
    let files = Files::default().with("a.adt", bytes).with("grass.blp", make::plain_blp([9; 4]));
    let (scene, subject) = load("a.adt", &files);
    let chunk = scene.chunk(TileId::new(3, 4).unwrap().chunk(0)).unwrap().clone();
    let errors = subject.report.errors.iter().map(ToString::to_string).collect();
    (chunk, subject.instances.len(), errors)
}

#[test]
fn a_chunk_without_its_normals_or_its_shadow_is_level_and_lit() {
    let mut tile = Tile::new(3, 4);
    tile.chunks[0].normal = [127, 0, 0];
    for number in [0, 255] {
        tile.chunks[number].flags = 0x01;
        tile.chunks[number].shadow = vec![0xFF; 512];
    }
    let whole = tile.bytes();
    let header = make::find(&whole, b"MCNK") + 8;
    let (chunk, _, errors) =
        read_tile(whole.clone().put(header + 24, 0_u32).put(header + 44, !0_u32));
    assert_eq!((chunk.normals[9], chunk.shadow, errors), ([0, 0, 127], None, vec![]));

    // The last shadow map is lost to the end of the file.
    let files = Files::default().with("a.adt", &whole[..whole.len() - 100]);
    assert_fails(Subject::from_files(&mut Scene::new(), "a.adt", &files), &["a.adt", "MCSH"]);
}

#[test]
fn junk_that_no_triangle_uses_is_ignored() {
    let mut tile = Tile::new(3, 4);
    tile.chunks[0].holes = 0x1;
    tile.chunks[0].height = 7.0;
    tile.chunks[0].layers = vec![(0, 0, vec![]); 5];
    let whole = tile.bytes();
    let first_height = make::find(&whole, b"MCVT") + 8;
    let corner = make::find(&whole, b"MCNK") + 8 + 104;
    let (chunk, _, errors) = read_tile(whole.put(first_height, f32::NAN).put(corner, f32::NAN));
    assert_eq!((chunk.heights, chunk.layers.len(), errors), ([7.0; 145], 4, vec![]));
}

#[test]
fn a_drawn_part_that_cannot_be_read_is_reported_and_the_rest_of_its_tile_is_drawn() {
    let mut tile = Tile::new(3, 4);
    tile.doodads = (0..3).map(|id| Placed::doodad("tree.mdx", id, [0.0; 3])).collect();
    tile.doodads[0].angles[0] = f32::NAN;
    tile.chunks[0].layers.push((0, 0x100, vec![0xFF; 2048]));
    tile.chunks[0].flags = 0x04;
    tile.chunks[0].liquid = terrain::liquid(4, 2.0, [9; 4]);
    let whole = tile.bytes();
    let (chunk, doodads, errors) = read_tile(whole.clone());
    assert_eq!((chunk.liquids.len(), doodads, errors.len()), (1, 3, 0));

    let with_junk = |tag, offset: usize, problem: &str| {
        let field = make::find(&whole, tag) + offset;
        let (chunk, doodads, errors) = read_tile(whole.clone().put(field, u32::MAX));
        assert!(errors.len() == 1 && errors[0].contains(problem), "{errors:?}");
        (chunk, doodads)
    };
    assert_eq!(with_junk(b"MDDF", 8, "MMID").1, 2);
    assert_eq!(with_junk(b"MDDF", 16, "NaN").1, 2);
    assert_eq!(with_junk(b"MCLQ", 0, "MCLQ").0.liquids, []);
    assert_eq!(with_junk(b"MCLY", 8, "no texture").0.layers.len(), 2);
    let clear = Weights::Nibbles(Box::new([0; 2048]));
    assert_eq!(with_junk(b"MCLY", 32, "alpha map").0.layers[1].weights, clear);
}

#[test]
fn a_string_block_may_declare_too_much_and_may_not_end_inside_a_string() {
    let whole = make::dbc(2, &[1, 6], b"\0Isle\0Deep\0");
    let table = Dbc::parse(make::source(whole.clone().put(16, 99_u32))).unwrap();
    assert_eq!(table.rows().next().unwrap().name(1).unwrap().to_string(), "Deep");
    assert_fails(Dbc::parse(make::source(whole[..whole.len() - 2].into())), &["the strings"]);
    let table = Dbc::parse(make::source(whole[..whole.len() - 5].into())).unwrap();
    assert_fails(table.rows().next().unwrap().name(1), &["the strings"]);
}

#[test]
fn a_map_whose_title_cannot_be_read_has_none() {
    let table = make::dbc(42, &[&[5, 1, 0, 0, 999][..], &[0; 37]].concat(), b"\0Isle\0");
    let files = Files::default().with("DBFilesClient/Map.dbc", table);
    let maps = benilla_data::maps(&files.with("World/Maps/Isle/Isle.wdt", [])).unwrap();
    assert_eq!((maps[0].id, &maps[0].title), (Some(5), &None));
}
