//! The MH2O water and MCCV colours of the tiles of later clients.

use benilla_data::{Files, Subject, describe, facts::Facts};
use benilla_math::{
    color::Rgb8,
    glam::{Vec2, vec2},
    grid::TileId,
    terrain::color_factor,
};
use benilla_scene::{Chunk, Liquid, LiquidKind, low_level::Scene};

use crate::{
    assert_no_errors, assert_says, load, load_lone,
    make::{
        self, Put, bytes,
        terrain::{self, Tile, WaterLayer},
    },
    outside,
};

const HERE: TileId = TileId::new(32, 48).unwrap();
const EDITED: u8 = 195;

fn tile(edit: impl FnOnce(&mut terrain::Chunk)) -> Vec<u8> {
    let mut tile = Tile::new(32, 48);
    edit(&mut tile.chunks[usize::from(EDITED)]);
    tile.bytes()
}

fn open(file: Vec<u8>) -> (Scene, Subject) {
    load("a.adt", &Files::default().with("a.adt", file))
}

/// The edited chunk of a tile that loads with no error.
fn read(file: Vec<u8>) -> Chunk {
    let (scene, subject) = open(file);
    assert_no_errors(&subject.report);
    scene.chunk(HERE.chunk(EDITED)).unwrap().clone()
}

fn read_layer(layer: WaterLayer) -> Liquid {
    read(tile(|chunk| chunk.water = vec![layer])).liquids.remove(0)
}

/// A layer over the whole chunk, with neither mask nor vertices.
fn whole(liquid_type: u16, lowest: f32) -> WaterLayer {
    WaterLayer { liquid_type, lowest, cells: [0, 0, 8, 8], ..WaterLayer::default() }
}

/// The (row, column) of each wet cell.
fn wet_cells(liquid: &Liquid) -> Vec<(usize, usize)> {
    (0..64).filter(|&cell| liquid.wet[cell]).map(|cell| (cell / 8, cell % 8)).collect()
}

const SHORE_DEPTHS: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 1, 0, 9, 20, 28];

/// Asserts that a liquid is the layer of three cells by two, from column 5 of row 6.
#[track_caller]
fn assert_is_shore(liquid: &Liquid) {
    assert_eq!(liquid.kind, LiquidKind::Ocean);
    assert_eq!(wet_cells(liquid), [(6, 7), (7, 5), (7, 6), (7, 7)]);
    let points = (6..=8).flat_map(|row| &liquid.points[9 * row + 5..][..4]);
    assert_eq!(points.map(|point| point.depth).collect::<Vec<_>>(), SHORE_DEPTHS);
}

#[test]
fn a_mask_and_depths_cover_the_layers_own_rectangle() {
    let mask = vec![0xFC];
    let vertices = SHORE_DEPTHS.into();
    assert_is_shore(&read_layer(WaterLayer {
        format: 2,
        cells: [5, 6, 3, 2],
        mask,
        vertices,
        ..whole(2, 0.0)
    }));
}

#[test]
fn a_layer_with_neither_mask_nor_vertices_is_level_deep_and_whole() {
    assert_eq!(read_layer(whole(1, 7.5)), Liquid::level(LiquidKind::River, 7.5, 255));
}

#[test]
fn each_format_has_its_arrays() {
    let heights = bytes(&[1.0_f32, 2.0, 3.0, 4.0]);
    let uvs = bytes(&[[0_u16, 0], [0, 0], [256, 512], [0, 0]]);
    let depths = vec![10, 20, 30, 40];
    let stored_uv = vec2(3.0, 6.0);
    let water_uv = vec2(0.5, 1.0);
    for (format, vertices, expected) in [
        (0, [&heights[..], &depths].concat(), (3.0, 30, water_uv)),
        (1, [&heights[..], &uvs].concat(), (3.0, 255, stored_uv)),
        (2, depths.clone(), (-5.0, 30, water_uv)),
        (3, [&heights[..], &uvs, &depths].concat(), (3.0, 30, stored_uv)),
    ] {
        let liquid =
            read_layer(WaterLayer { format, cells: [2, 3, 1, 1], vertices, ..whole(4, -5.0) });
        let third = liquid.points[9 * 4 + 2];
        assert_eq!((third.height, third.depth, third.uv), expected, "format {format}");
        assert_eq!(liquid.kind, LiquidKind::Slime);
        assert_eq!(wet_cells(&liquid), [(3, 2)]);
    }
}

#[test]
fn only_a_chunk_with_layers_ignores_its_mclq() {
    let mut tile = Tile::new(32, 48);
    for chunk in &mut tile.chunks[..2] {
        chunk.flags = 0x04;
        chunk.liquid = terrain::liquid(4, 5.0, [0; 4]);
    }
    tile.chunks[0].water = vec![whole(2, 0.0), whole(3, -9.0)];
    let (scene, _) = open(tile.bytes());
    let kinds = |number| -> Vec<_> {
        scene.chunk(HERE.chunk(number)).unwrap().liquids.iter().map(|it| it.kind).collect()
    };
    assert_eq!(kinds(0), [LiquidKind::Ocean, LiquidKind::Magma]);
    assert_eq!(kinds(1), [LiquidKind::River]);
}

#[test]
fn an_ocean_layer_submerges_below_its_own_height_and_an_mclq_ocean_below_zero() {
    let place = HERE.chunk(EDITED).point(Vec2::splat(0.05)).as_vec2();
    let submerged = |file: Vec<u8>| {
        let (scene, _) = open(file);
        [-50.0, -10.0, 10.0, 50.0].map(|z| scene.liquid_at(place.extend(z)).is_some())
    };
    assert_eq!(
        submerged(tile(|chunk| chunk.water = vec![whole(2, 30.0)])),
        [true, true, true, false]
    );
    assert_eq!(
        submerged(tile(|chunk| chunk.water = vec![whole(2, -30.0)])),
        [true, false, false, false]
    );
    let block = tile(|chunk| {
        chunk.flags = 0x08;
        chunk.liquid = terrain::liquid(1, 30.0, [0; 4]);
    });
    assert_eq!(submerged(block), [true, true, false, false]);
}

#[test]
fn a_bad_layer_is_an_error_and_the_others_are_drawn() {
    let sound = whole(1, 0.0);
    for (bad, words) in [
        (WaterLayer { cells: [7, 0, 2, 1], ..sound.clone() }, "9 by 1"),
        (WaterLayer { format: 4, vertices: vec![0; 4], ..sound.clone() }, "vertex format 4"),
        (WaterLayer { vertices: vec![0; 4], ..sound.clone() }, "heights of an MH2O layer"),
        (whole(1, f32::NAN), "height"),
    ] {
        let (scene, subject) = open(tile(|chunk| chunk.water = vec![bad, whole(2, 0.0)]));
        assert_says(&subject.report.errors[0], &["a.adt", "MH2O", words]);
        let liquids = &scene.chunk(HERE.chunk(EDITED)).unwrap().liquids;
        assert_eq!(liquids[..], [Liquid::level(LiquidKind::Ocean, 0.0, 255)]);
    }
}

#[test]
fn too_many_layers_are_refused_before_they_are_read() {
    let file = tile(|chunk| chunk.water = vec![whole(1, 0.0)]);
    let count = make::find(&file, b"MH2O") + 8 + 12 * usize::from(EDITED) + 4;
    let (_, subject) = open(file.put(count, u32::MAX));
    assert_says(&subject.report.errors[0], &["a.adt", "liquid layers", "16"]);
}

#[test]
fn a_chunk_with_no_layers_may_have_any_offset() {
    let file = tile(|chunk| chunk.water = vec![whole(1, 0.0)]);
    let first_entry = make::find(&file, b"MH2O") + 8;
    assert_eq!(read(file.put(first_entry, u32::MAX)).liquids.len(), 1);
}

#[test]
fn colours_are_bgra_and_count_only_with_their_flag() {
    let colors = |flags| {
        let file = tile(|chunk| {
            chunk.flags = flags;
            chunk.colors = vec![0; 4 * 145].put(4 * 144, [0x7F_u8, 0x40, 0xFE, 0xFF]);
        });
        read(file).colors
    };
    let flagged = colors(0x40).unwrap();
    assert_eq!(flagged[0], Rgb8::BLACK);
    assert!(color_factor(flagged[144]).abs_diff_eq([2.0, 0.503_937, 1.0].into(), 1e-6));
    assert_eq!(colors(0), None);
    assert_eq!(read(tile(|chunk| chunk.flags = 0x40)).colors, None);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_coast_follows_the_worked_examples() {
    let path = outside("public/maps/continent/continent4229.adt");
    let Facts::Adt(facts) = describe(&path).unwrap() else { panic!() };
    assert_eq!([facts.liquid_chunks, facts.liquid_layers, facts.wet_cells], [9, 9, 330]);
    assert_eq!(facts.colored_chunks, 0);

    let (scene, subject) = load_lone(path);
    let tile = scene.tile(subject.tile.unwrap()).unwrap();
    for liquid in tile.chunks().flat_map(|(_, chunk)| &chunk.liquids) {
        assert_eq!(liquid.kind, LiquidKind::Ocean);
        assert!(liquid.points.iter().all(|point| point.height == 0.0));
    }
    let chunk = |number| scene.chunk(tile.id().chunk(number)).unwrap();
    assert_is_shore(&chunk(250).liquids[0]);
    assert!((chunk(250).heights[144] + 16.06).abs() < 0.005);
    assert_eq!(chunk(255).liquids, [Liquid::level(LiquidKind::Ocean, 0.0, 255)]);
}
