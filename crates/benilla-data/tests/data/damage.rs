//! A file that is cut or corrupted anywhere gives a scene, or an error that names it.

mod tolerated;

use std::fs;

use benilla_cpu::CpuBackend;
use benilla_data::{Error, limits};
use benilla_math::glam::{Vec3, vec3};
use benilla_plan::{Picture, Renderer};
use benilla_scene::low_level::{Scene, Simulation};
use benilla_scene::{Bounds, Camera, Size, View};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};
use wow_mpq::compression::flags::{BZIP2, ZLIB};

use crate::{
    harness::{self, ARCHIVED, SEPARATOR},
    heap, light,
    make::{
        self, Folder, Put,
        m2::M2,
        terrain::{self, Placed, Tile},
        wmo,
    },
};

struct Target {
    name: &'static str,
    run: fn(&[u8]) -> Vec<Error>,
    /// Sound inputs, which between them reach every part of the reader.
    samples: fn() -> Vec<Vec<u8>>,
}

const ADT: Target = Target { name: "adt", run: |input| harness::adt(input, draw), samples: tiles };
const M2S: Target = Target {
    name: "m2",
    run: |input| harness::m2(input, draw),
    samples: || {
        vec![
            M2::triangle("a.blp").0,
            M2::triangle("a.blp").with_cameras().0,
            M2::triangle("a.blp").with_ribbon().0,
            M2::triangle("a.blp").with_collision(&[0, 1, 2, 0, 2, 3]).0,
            M2::with_emitters("a.blp", "made.mdx").0,
            make::units::model(&[(0, 1), (2, 6)], &make::units::POINTS[..3]).0,
        ]
    },
};
const MAP: Target = Target { name: "map", run: harness::map, samples: maps };
const MPQ: Target = Target { name: "mpq", run: harness::mpq, samples: archives };
const TABLES: Target = Target { name: "tables", run: harness::tables, samples: tables };
const TEXTURE: Target = Target { name: "texture", run: harness::texture, samples: textures };
const UNITS: Target = Target {
    name: "units",
    run: harness::units,
    samples: || vec![make::units::tables().join(SEPARATOR)],
};
const WMO: Target =
    Target { name: "wmo", run: |input| harness::wmo(input, draw_building), samples: buildings };

/// A small picture, from where the sound samples show.
fn picture(scene: &Scene, subject: Bounds) -> Picture {
    let corner = scene.tiles().next().map_or(Vec3::ZERO, |_| (subject.max - 8.0).with_z(0.0));
    let camera = Camera::look_at(corner + vec3(3.0, -1.5, 2.5), corner + vec3(4.5, 0.0, 1.0));
    let mut view =
        View::new(Camera { far_clip: 30.0, ..camera }.with_fov(100.0), Size::new(12, 12));
    view.show.sky = false;
    view.show.glow = false;
    Renderer::new(CpuBackend::new()).render(scene, &view).unwrap()
}

fn draw(scene: &Scene, subject: Bounds) {
    picture(scene, subject);
}

/// A view from over the floor of the sample buildings, through their portal.
fn view_from_the_room() -> View {
    let camera = Camera::look_at(vec3(6.0, 1.0, 2.5), vec3(0.0, 1.0, 0.0));
    let mut view = View::new(camera, Size::new(6, 6));
    view.show.sky = false;
    view.show.glow = false;
    view
}

fn draw_building(scene: &Scene, subject: Bounds) {
    picture(scene, subject);
    Renderer::new(CpuBackend::new()).render(scene, &view_from_the_room()).unwrap();
}

#[test]
fn a_sample_building_has_the_eye_in_a_foggy_room_with_a_window() {
    let is_inside = |scene: &Scene, _| {
        let view = view_from_the_room();
        let mut simulation = Simulation::default();
        let snapshot = simulation.advance(scene, &view).unwrap();
        assert_eq!(snapshot.room_fog.unwrap().value.end, 60.0);
        assert!(snapshot.visibility.sees_outside());
    };
    assert!(harness::wmo(&buildings()[1], is_inside).is_empty());
}

#[test]
fn the_samples_show_in_the_picture_that_damage_is_drawn_to() {
    let shows = |scene: &Scene, subject| {
        assert!(picture(scene, subject) != picture(&Scene::new(), subject))
    };
    assert!(harness::adt(&tiles()[0], shows).is_empty());
    assert!(harness::m2(&(M2S.samples)()[0], shows).is_empty());
    assert!(harness::wmo(&buildings()[0], shows).is_empty());
}

/// Each is a tile as far as the end of its first chunk.
fn tiles() -> Vec<Vec<u8>> {
    let tile = |layers: [(u32, Vec<u8>); 2], water: Vec<terrain::WaterLayer>| {
        let mut tile = Tile::new(3, 4);
        tile.doodads.push(Placed::doodad("tree.mdx", 1, [14_920.0, 15_450.0, 0.0]));
        tile.wmos.push(Placed::wmo("inn.wmo", 1, [14_920.0, 15_450.0, 0.0], 1));
        let chunk = &mut tile.chunks[0];
        chunk.layers.extend(layers.map(|(flags, map)| (0, flags, map)));
        chunk.flags = 0x0D;
        chunk.shadow = vec![0x55; 512];
        chunk.liquid = [terrain::liquid(4, 2.0, [9; 4]), terrain::liquid(1, 0.0, [9; 4])].concat();
        if !water.is_empty() {
            chunk.water = water;
            chunk.flags |= 0x40;
            chunk.colors = vec![0x70; 4 * 145];
        }
        let bytes = tile.bytes();
        let second = make::find(&bytes, b"MCNK") + 4;
        bytes[..second + make::find(&bytes[second..], b"MCNK")].to_vec()
    };
    let runs = [[0xC0, 7].repeat(63), vec![64], vec![9; 64]].concat();
    let layer = |format: u16| terrain::WaterLayer {
        liquid_type: 1 + format,
        format,
        lowest: 1.0,
        cells: [1, 0, 3, 3],
        mask: vec![0xF7, 1],
        vertices: vec![0x3F; 9 * 16],
    };
    vec![
        tile([(0x100, vec![0x3C; 2048]), (0x40, vec![])], vec![]),
        tile([(0x300, runs.clone()), (0x300, runs)], vec![]),
        tile([(0, vec![]), (0, vec![])], (0..4).map(layer).collect()),
    ]
}

fn maps() -> Vec<Vec<u8>> {
    let keep = Placed::wmo("keep.wmo", 0, [0.0; 3], 0);
    let wdts = [terrain::wdt(0, &[(32, 32)], None), terrain::wdt(1, &[], Some(keep))];
    wdts.map(|wdt| [wdt, terrain::wdl(&[(32, 32), (63, 0)])].join(SEPARATOR)).into()
}

fn archives() -> Vec<Vec<u8>> {
    let folder = Folder::new();
    let text = b"grass and rock ".repeat(80);
    let path = folder.path("made.MPQ");
    let pack = |files: &[(&str, u8, usize)]| {
        let add = |to: wow_mpq::ArchiveBuilder, &(name, method, size): &(&str, u8, usize)| {
            to.add_file_data_with_options(text[..size].into(), name, method, false, 0)
        };
        files.iter().fold(make::archive().block_size(0), add).build(&path).unwrap();
        fs::read(&path).unwrap()
    };
    let [stored, zlib, bzip2, keyed, list] = ARCHIVED;
    let plain = pack(&[(stored, 0, 20), (zlib, ZLIB, 1200), (bzip2, BZIP2, 600), (list, ZLIB, 99)]);
    pack(&[(keyed, ZLIB, 1200)]);
    make::encrypt(&path, keyed, make::ENCRYPTED | make::KEY_BY_PLACE);
    let encrypted = fs::read(&path).unwrap();
    pack(&[(stored, 0, 8)]);
    make::edit_blocks(&path, |block| block[2..].copy_from_slice(&[13, 0x8100_0100]));
    vec![plain, encrypted, fs::read(&path).unwrap().put(32, make::IMPLODED)]
}

fn tables() -> Vec<Vec<u8>> {
    let maps = make::dbc(42, &[&[5, 1, 0, 0, 1][..], &[0; 37]].concat(), b"\0Isle\0");
    let middle = 614_400_f32.to_bits();
    let zone = [2, 0, middle, 0, middle, 0, 3600_f32.to_bits(), 30, 4, 4, 4, 4];
    let lights = light::tables(&[light::default_light(1, 0, 12), zone]);
    let animations = make::dbc(7, &[300, 1, 0x20, 0, 0, 0, 4], b"\0Moonwalk\0");
    let clutter = make::clutter::tables().join(SEPARATOR);
    vec![[maps, lights.join(SEPARATOR), animations, clutter].join(SEPARATOR)]
}

fn textures() -> Vec<Vec<u8>> {
    let blp = |kind, alpha, sizes: [usize; 3]| {
        make::blp(kind, alpha, [8, 4], &sizes.map(|n| vec![0x9C; n]))
    };
    vec![
        blp(1, [4, 8], [48, 12, 3]),
        blp(2, [1, 0], [16, 8, 4]),
        blp(2, [8, 1], [32, 16, 16]),
        blp(2, [8, 7], [32, 16, 16]),
        blp(3, [8, 0], [128, 32, 8]),
        make::tga(&[[1, 2, 3, 4]; 5]),
    ]
}

fn buildings() -> Vec<Vec<u8>> {
    let outside = wmo::EXTERIOR;
    let liquid = Some([0x84, 0x04]);
    let porch = wmo::Group { flags: outside, doodads: vec![0], colors: None, liquid };
    let colors = Some([[40, 10, 10, 0]; 3]);
    let room = wmo::Group { flags: wmo::INTERIOR, doodads: vec![1, 2], colors, liquid };
    let root = wmo::root(&[outside, wmo::INTERIOR], "sky.mdx");
    // The porch's first material has a highlight, and the room's baked one an environment map.
    let materials = make::find(&root, b"MOMT") + 8;
    let root = root.put(materials + 4, 1_u32).put(materials + 64 + 4, 5_u32);
    let plain = [root.clone(), porch.bytes(), room.bytes()];

    // Here the room names a second fog, and has the only solid floor.
    let second_fog = vec![0; 48].put(16, [8.0_f32, 9.0, 60.0, 0.5]);
    let fogs_length = make::find(&root, b"MFOG") + 4;
    let root = [root.put(fogs_length, 96_u32), second_fog].concat();
    let faces = make::find(&porch.bytes(), b"MOPY") + 8;
    let porch = porch.bytes().put(faces, [0x24_u8; 8]);
    let foggy = [root, porch, room.bytes().put(20 + 48, 1_u8)];
    vec![plain.join(SEPARATOR), foggy.join(SEPARATOR)]
}

/// The most that reading a small input may hold at once: one thing at the stated limit.
const HEAP_CAP: usize = limits::FILE_BYTES + (16 << 20);

/// Counts and offsets at which arithmetic goes wrong, and floats that are not numbers.
const WORDS: [u32; 12] = [
    0,
    1,
    0xFF,
    0x1000,
    0xFFFF,
    0x0100_0000,
    0x7F7F_FFFF,
    0x7F80_0000,
    0x7FFF_FFFF,
    0x8000_0000,
    0xFFFF_FFFE,
    0xFFFF_FFFF,
];

impl Target {
    /// Returns whether the input was refused.
    fn check(&self, input: &[u8]) -> bool {
        let (errors, peak) = heap::peak(|| (self.run)(input));
        assert!(peak <= HEAP_CAP, "{peak} bytes were held at once");
        for message in errors.iter().map(Error::to_string) {
            let named = message.contains("made") || message.contains(".dbc");
            assert!(named && !message.contains(char::is_control), "{message:?}");
        }
        !errors.is_empty()
    }

    fn survives_damage(&self, cases: u32) {
        let samples = (self.samples)();
        for sample in &samples {
            let errors = (self.run)(sample);
            assert!(errors.is_empty(), "{errors:?}");
            // Every cut near either end, and up to a hundred in between.
            let step = 97 * sample.len().div_ceil(9700);
            let is_tried = |&end: &usize| end < 48 || sample.len() - end < 48 || end % step == 0;
            let cuts = (0..sample.len()).filter(is_tried);
            let refused = cuts.filter(|&end| self.check(&sample[..end])).count();
            assert!(refused > 0, "no cut of a {} sample is an error", self.name);
        }

        let word = prop_oneof![select(&WORDS[..]), 0..64_u32, any::<u32>()];
        let edits =
            prop::collection::vec((any::<Index>(), word, select(&[1_usize, 2, 4][..])), 1..6);
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..Config::default()
        };
        let damage = |(sample, edits, cut): (Index, Vec<(Index, u32, usize)>, Option<Index>)| {
            let mut input = sample.get(&samples).clone();
            for (at, word, width) in edits {
                let at = at.index(input.len() - 3);
                input[at..][..width].copy_from_slice(&word.to_le_bytes()[..width]);
            }
            input.truncate(cut.map_or(usize::MAX, |cut| cut.index(input.len())));
            self.check(&input);
            Ok(())
        };
        let cases = (any::<Index>(), edits, prop::option::weighted(0.15, any::<Index>()));
        TestRunner::new(config).run(&cases, damage).unwrap();
    }
}

#[test]
fn a_tile_survives_damage() {
    ADT.survives_damage(900);
}

#[test]
fn a_model_survives_damage() {
    M2S.survives_damage(4000);
}

#[test]
fn a_map_survives_damage() {
    MAP.survives_damage(600);
}

#[test]
fn an_archive_survives_damage() {
    MPQ.survives_damage(2000);
}

#[test]
fn a_table_survives_damage() {
    TABLES.survives_damage(2000);
}

#[test]
fn the_tables_of_units_survive_damage() {
    UNITS.survives_damage(1000);
}

#[test]
fn a_texture_survives_damage() {
    TEXTURE.survives_damage(2000);
}

#[test]
fn a_building_survives_damage() {
    WMO.survives_damage(4000);
}

/// The table is encrypted, so damage to its bytes seldom leaves the rest of an entry sound.
#[test]
fn an_archive_survives_any_one_wrong_field_of_its_block_table() {
    let folder = Folder::new();
    let path = folder.path("made.MPQ");
    let flags = [0x8000_0100, 0x8000_0200, 0x8003_0300, 0x8100_0200, 0x8100_0000];
    for sample in archives() {
        for (field, word) in
            (0..4).flat_map(|field| WORDS.iter().chain(&flags).map(move |w| (field, *w)))
        {
            folder.write("made.MPQ", &sample);
            make::edit_blocks(&path, |block| block[field] = word);
            MPQ.check(&fs::read(&path).unwrap());
        }
    }
}

#[test]
#[ignore = "writes the seeds for `cargo fuzz`"]
fn write_fuzz_seeds() {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fuzz/corpus");
    let corpus = std::env::var("BENILLA_FUZZ_CORPUS").unwrap_or(default.into());
    for target in [ADT, M2S, MAP, MPQ, TABLES, TEXTURE, UNITS, WMO] {
        fs::create_dir_all(format!("{corpus}/{}", target.name)).unwrap();
        for (number, sample) in (target.samples)().iter().enumerate() {
            fs::write(format!("{corpus}/{}/seed-{number}", target.name), sample).unwrap();
        }
    }
}
