//! Lone tiles.

use approx::assert_abs_diff_eq;
use benilla_data::{Files, Subject, Warning, describe, facts::Facts};
use benilla_math::{
    glam::{Vec3, vec3},
    grid::TileId,
    terrain::{self as formulas, Holes},
};
use benilla_scene::low_level::Scene;
use benilla_scene::{Chunk, LiquidKind, Weights};

use crate::{
    assert_fails, assert_says, first_texel, load, load_lone,
    make::{
        self, Folder, Put,
        terrain::{self, Placed, Tile},
    },
    outside,
};

const HERE: TileId = TileId::new(32, 48).unwrap();

fn tile(edit: impl FnOnce(&mut terrain::Chunk)) -> Tile {
    let mut tile = Tile::new(32, 48);
    edit(&mut tile.chunks[195]);
    tile
}

/// The edited chunk of `Isle_32_48.adt`, among these files.
fn read(tile: &Tile, files: Files) -> Chunk {
    let (scene, _) = load("Isle_32_48.adt", &files.with("Isle_32_48.adt", tile.bytes()));
    scene.chunk(HERE.chunk(195)).unwrap().clone()
}

fn with_maps(maps: &[(u32, &[u8])]) -> Tile {
    tile(|chunk| chunk.layers.extend(maps.iter().map(|&(flags, map)| (0, flags, map.into()))))
}

fn weights(chunk: Chunk) -> Vec<Weights> {
    chunk.layers.into_iter().map(|layer| layer.weights).collect()
}

fn bytes(value: u8) -> Weights {
    Weights::Bytes(Box::new([value; 4096]))
}

#[test]
fn a_chunk_is_read_by_its_offsets_whatever_its_parts_claim() {
    let tile = tile(|chunk| {
        chunk.flags = 0x8001;
        chunk.holes = 0x20;
        chunk.height = 80.0;
        chunk.normal = [0, -127, 0];
        chunk.shadow = vec![0; 512].put(9, 0x04_u8);
        chunk.layers.extend([(0, 0x180, vec![0x3C; 2048]), (0, 0x49, vec![])]);
    });
    let chunk = read(&tile, Files::default());
    assert_eq!((chunk.heights, chunk.holes, chunk.whole_maps), ([80.0; 145], Holes(0x20), true));
    assert_eq!(formulas::triangles(chunk.holes).count(), 240);
    assert_eq!(formulas::normal(chunk.normals[144]), Vec3::NEG_Y);
    assert!(formulas::is_shadowed(chunk.shadow.as_ref().unwrap(), 1, 10));
    assert_eq!(
        chunk.layers.iter().map(|layer| layer.unlit).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(chunk.layers[2].scroll, 0x49);
    assert_eq!(weights(chunk)[1..], [Weights::Nibbles(Box::new([0x3C; 2048])), Weights::Full]);
}

#[test]
fn a_shadow_map_counts_only_with_its_flag() {
    assert_eq!(read(&tile(|chunk| chunk.shadow = vec![0xFF; 512]), Files::default()).shadow, None);
}

#[test]
fn eight_bit_maps_are_inferred_and_become_a_chain() {
    let tile = with_maps(&[(0x100, &[60; 4096]), (0x100, &[50; 4096]), (0x100, &[55; 4096])]);
    assert_eq!(weights(read(&tile, Files::default()))[1..], [102, 64, 55].map(bytes));
}

#[test]
fn a_compressed_map_stops_at_its_last_texel() {
    let packed = [&[0x02, 1, 2][..], &[0xFF, 9].repeat(33)].concat();
    let mut expected = Box::new([9; 4096]);
    expected[..2].copy_from_slice(&[1, 2]);
    let chunk = read(&with_maps(&[(0x300, &packed)]), Files::default());
    assert_eq!(weights(chunk)[1], Weights::Bytes(expected));
}

#[test]
fn the_wdt_decides_the_depth_of_maps_beside_the_tile_or_under_the_data() {
    // Padding hides the depth from inference.
    let tile = with_maps(&[(0x100, &[7; 4100])]);
    let wdt = terrain::wdt(0x4, &[], None);
    assert!(matches!(weights(read(&tile, Files::default()))[1], Weights::Nibbles(_)));
    let files = Files::default().with("World/Maps/Isle/Isle.wdt", wdt.clone());
    assert_eq!(weights(read(&tile, files))[1], bytes(7));

    let folder = Folder::new();
    folder.write("Far_Isle_32_48.adt", tile.bytes()).write("FAR_ISLE.WDT", wdt);
    let (scene, _) = load_lone(folder.path("Far_Isle_32_48.adt"));
    assert_eq!(scene.chunk(HERE.chunk(195)).unwrap().layers[1].weights, bytes(7));
}

#[test]
fn a_layer_is_its_specular_twin_or_else_matte() {
    let texel = |files| first_texel(&read(&tile(|_| ()), files).layers[0].texture);
    let files = Files::default().with("grass.blp", make::plain_blp([1, 2, 3, 255]));
    assert_eq!(texel(files.clone()), [1, 2, 3, 0]);
    assert_eq!(texel(files.with("grass_s.blp", make::plain_blp([4, 5, 6, 26]))), [4, 5, 6, 26]);
    let [r, g, b, _] = first_texel(&benilla_data::Assets::new(&Files::default()).texture("grass"));
    assert_eq!(texel(Files::default()), [r, g, b, 0]);
}

#[test]
fn what_is_missing_is_named_once() {
    let mut tile = tile(|chunk| chunk.layers.push((1, 0, vec![])));
    tile.textures = vec![r"A\grass.blp", "a/GRASS.blp", "unused.blp"];
    tile.doodads = (0..3).map(|id| Placed::doodad("tree.mdx", id, [0.0; 3])).collect();
    let (scene, subject) = load("a.adt", &Files::default().with("a.adt", tile.bytes()));
    let expected =
        [Warning::MissingTexture(r"A\grass.blp".into()), Warning::MissingModel("tree.m2".into())];
    assert_eq!(subject.report.warnings, expected);
    assert_eq!(
        scene.instances().filter(|(_, cube)| cube.model.desc().indices.len() == 36).count(),
        3
    );
}

#[test]
fn a_damaged_texture_is_an_error_and_the_tile_is_still_drawn() {
    let files = Files::default().with("a.adt", tile(|_| ()).bytes()).with("grass.blp", *b"BLP2");
    let (scene, subject) = load("a.adt", &files);
    assert_eq!((subject.report.errors.len(), subject.report.warnings.len()), (1, 0));
    assert_says(&subject.report.errors[0], &["grass.blp", "the header at byte 0"]);
    assert_eq!(scene.tiles().count(), 1);
}

#[test]
fn a_river_mouth_has_both_liquids_and_dry_vertices_stay_out_of_bounds() {
    let blocks =
        [terrain::liquid(0x44, 5.0, [21, 0, 0, 0]), terrain::liquid(1, 0.0, [200, 0, 0, 0])];
    let tile = tile(|chunk| (chunk.flags, chunk.liquid) = (0x0C, blocks.concat()));
    let liquids = read(&tile, Files::default()).liquids;
    let found: Vec<_> =
        liquids.iter().map(|l| (l.kind, l.points[0].height, l.points[0].depth)).collect();
    assert_eq!(found, [(LiquidKind::River, 5.0, 21), (LiquidKind::Ocean, 0.0, 200)]);
    assert_eq!(liquids[0].wet.iter().filter(|&&wet| wet).count(), 1);
    let (_, subject) = load("a.adt", &Files::default().with("a.adt", tile.bytes()));
    assert_eq!(subject.bounds.max.z, 5.0);
}

#[test]
fn a_wet_vertex_with_no_height_lies_at_the_lowest_of_its_block() {
    let block = terrain::liquid(1, 3.0, [0; 4]).put(12, f32::MAX);
    let tile = tile(|chunk| (chunk.flags, chunk.liquid) = (0x08, block));
    assert_eq!(read(&tile, Files::default()).liquids[0].points[0].height, 3.0);
}

#[test]
fn magma_has_its_own_coordinates_and_frames() {
    let tile =
        tile(|chunk| (chunk.flags, chunk.liquid) = (0x10, terrain::liquid(6, 1.0, [0, 1, 0, 2])));
    assert_eq!(read(&tile, Files::default()).liquids[0].points[0].uv, [3.0, 6.0].into());
    let frame = |files: Files, n| {
        files.with(format!("XTextures/lava/lava.{n}.blp"), make::plain_blp([n; 4]))
    };
    let files = (1..=30).fold(Files::default().with("a.adt", tile.bytes()), frame);
    let frames = &load("a.adt", &files).0.art.liquids[LiquidKind::Magma as usize];
    assert!(frames.iter().map(|frame| first_texel(frame)[0]).eq(1..=30));
}

#[test]
fn a_placement_follows_the_worked_example() {
    let mut tile = Tile::new(32, 48);
    let position = [17200.0, 80.0, 26000.0];
    let angles = [10.0, 30.0, 20.0];
    tile.doodads.push(Placed { name: "a.mdx", id: 1, position, angles, extra: 1536 });
    let (scene, _) = load("a.adt", &Files::default().with("a.adt", tile.bytes()));
    let point = scene.instances().next().unwrap().1.transform.transform_point3(vec3(1.0, 2.0, 3.0));
    assert!(point.abs_diff_eq(vec3(-8934.763, -135.6367, 84.9144), 2e-3), "{point}");
}

#[test]
fn a_bad_tile_is_refused_with_the_place() {
    let refuse = |bytes: Vec<u8>, words: &[&str]| {
        let files = Files::default().with("bad.adt", bytes);
        assert_fails(Subject::from_files(&mut Scene::new(), "bad.adt", &files), words);
    };
    let whole = tile(|_| ()).bytes();
    let first = make::find(&whole, b"MCNK");
    refuse(whole[..first].into(), &["bad.adt", "0 of 256"]);
    refuse(whole[..first + 500].into(), &["bad.adt", &format!("chunk MCNK at byte {}", first + 8)]);
    refuse(whole.clone().put(8, 23_u32), &["bad.adt", "ADT version 23"]);
    refuse(whole.put(first + 20, u32::MAX), &["bad.adt", "MCNK", "layers"]);
    refuse(tile(|chunk| chunk.height = f32::NAN).bytes(), &["bad.adt", "MCVT", "NaN"]);
    refuse(make::plain_blp([0; 4]), &["bad.adt", "a BLP texture"]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_tiles_have_their_known_facts() {
    let folder = outside("public/maps");
    for (name, place, counts, heights) in [
        ("pvpzone/pvpzone3430.adt", (34, 30), [65536, 0, 0, 16], [0.0, 383.06]),
        ("continent/continent4229.adt", (42, 29), [65504, 381, 19, 9], [-515.17, 263.0]),
    ] {
        let Facts::Adt(facts) = describe(folder.join(name)).unwrap() else { panic!("{name}") };
        assert_eq!((facts.column, facts.row), place);
        assert_eq!([facts.triangles, facts.doodads, facts.wmos, facts.liquid_chunks], counts);
        assert_abs_diff_eq!([facts.height_min, facts.height_max][..], heights[..], epsilon = 0.01);
        assert_eq!(facts.alpha_bits, 4);
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_tiles_agree_with_wow_adt() {
    let folder = outside("public/maps");
    for name in ["pvpzone/pvpzone3430.adt", "continent/continent4229.adt"] {
        let mut file = std::io::Cursor::new(std::fs::read(folder.join(name)).unwrap());
        let wow_adt::ParsedAdt::Root(theirs) = wow_adt::parse_adt(&mut file).unwrap() else {
            panic!()
        };
        let (scene, subject) = load_lone(folder.join(name));
        assert_eq!(theirs.mcnk_chunks.len(), 256);
        for (at, theirs) in subject.tile.unwrap().chunks().zip(&theirs.mcnk_chunks) {
            let ours = scene.chunk(at).unwrap();
            let [x, y, z] = theirs.header.position;
            assert!(at.corner().as_vec2().abs_diff_eq([x, y].into(), 0.01));
            assert!(theirs.heights.iter().flat_map(|h| &h.heights).map(|h| h + z).eq(ours.heights));
            assert!(
                theirs
                    .normals
                    .iter()
                    .flat_map(|n| &n.normals)
                    .map(|n| [n.x, n.z, n.y])
                    .eq(ours.normals)
            );
            assert_eq!(ours.holes.0, theirs.header.holes_low_res);
            let shadow = theirs.shadow.as_ref().map(|shadow| &shadow.shadow_map[..]);
            assert_eq!(ours.shadow.as_ref().map(|bits| &bits[..]), shadow);
            let layers = theirs.layers.as_ref().map_or(&[][..], |layers| &layers.layers);
            assert_eq!(ours.layers.len(), layers.len());
            for (ours, layer) in ours.layers.iter().zip(layers).skip(1) {
                let map = theirs.alpha.as_ref().unwrap().data[layer.offset_in_mcal as usize..]
                    .first_chunk();
                assert_eq!(ours.weights, Weights::Nibbles(Box::new(*map.unwrap())));
            }
        }
    }
}
