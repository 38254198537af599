//! Generated maps of any size, with as much on a tile as the game's have.

use benilla_math::random::Rng;

use super::{
    Folder, blp,
    m2::M2,
    terrain::{self, Chunk, ORIGIN, Placed, TILE, Tile},
    wmo,
};

const LAYERS: [(&str, [u8; 3]); 4] = [
    ("moss.blp", [60, 130, 50]),
    ("sand.blp", [230, 210, 150]),
    ("rock.blp", [120, 115, 110]),
    ("snow.blp", [245, 245, 255]),
];
const DOODADS: u32 = 120;

/// Writes map `Isle`, with these columns and rows, as loose files.
pub fn write(folder: &Folder, places: &[(u32, u32)]) {
    write_art(folder);
    folder.write("World/Maps/Isle/Isle.wdt", terrain::wdt(0, places, None));
    for &(column, row) in places {
        folder.write(&file(column, row), tile(column, row).bytes());
    }
}

/// The path of a tile's file.
pub fn file(column: u32, row: u32) -> String {
    format!("World/Maps/Isle/Isle_{column}_{row}.adt")
}

/// Writes the textures, `sail.m2`, which has a light, and `hut.wmo`.
pub fn write_art(folder: &Folder) {
    for (name, color) in LAYERS.into_iter().chain([("wall.blp", [200, 60, 200])]) {
        folder.write(name, texture(color));
    }
    for name in ["sail.m2", "chair.m2"] {
        folder.write(name, M2::triangle("snow.blp").0);
    }
    let group = wmo::Group { flags: wmo::EXTERIOR, ..wmo::Group::default() };
    folder.write("hut.wmo", wmo::root(&[wmo::EXTERIOR], "")).write("hut_000.wmo", group.bytes());
    folder.write("XTextures/river/lake_a.1.blp", texture([40, 40, 60]));
}

/// The tile at a column and a row. Its objects hang over its borders and their lights shine across,
/// but no other tile lists them.
pub fn tile(column: u32, row: u32) -> Tile {
    let number = 64 * row + column;
    let mut tile = Tile::new(column, row);
    let mut rng = Rng::new(number.into());
    let mut below = |end: u32| (rng.bits() % u64::from(end)) as u32;
    tile.textures = LAYERS.map(|layer| layer.0).into();
    tile.chunks.fill_with(|| {
        let mut layers = vec![(below(4), 0, vec![])];
        for _ in 0..below(4) {
            let phase = below(32);
            let stretch = 1 + below(3);
            let ramp =
                |at: u32| (((at % 32 + at / 64 + phase) / stretch % 30).abs_diff(15) * 17) as u8;
            layers.push((below(4), 0x100, (0..2048).map(ramp).collect()));
        }
        let wet = below(16) == 0;
        Chunk {
            flags: 0x1 | if wet { 0x4 } else { 0 },
            normal: [below(60) as i8 - 30, below(60) as i8 - 30, 120],
            layers,
            shadow: (0..512).map(|at| if (at / 128 + at) % 8 < 2 { 0xFF } else { 0 }).collect(),
            liquid: if wet { terrain::liquid(4, 2.0, [200, 0, 0, 0]) } else { vec![] },
            ..Chunk::default()
        }
    });
    let at = |south: f64, east: f64, z| {
        [ORIGIN - f64::from(row) * TILE - south, ORIGIN - f64::from(column) * TILE - east, z]
    };
    for n in 0..DOODADS {
        let along = f64::from(below(533));
        let across = f64::from(below(533));
        let (south, east) = [(along, across), (along, 531.0), (2.0, across)][n as usize % 3];
        let place = at(south, east, 3.0 + f64::from(n) / 16.0);
        let angles = [0.0, below(360) as f32, 80.0];
        let doodad = Placed::doodad("sail.mdx", number * DOODADS + n, place);
        tile.doodads.push(Placed { angles, extra: 1024 + below(9000) as u16, ..doodad });
    }
    tile.wmos.push(Placed::wmo("hut.wmo", number, at(4.0, 4.0, 20.0), 0));
    tile
}

/// A chequered BLP with every mip level.
fn texture([r, g, b]: [u8; 3]) -> Vec<u8> {
    let level = |side: u32| {
        let texel = |at: u32| {
            let dim = (at % side * 2 / side + at / side * 2 / side) % 2 * 40;
            let [b, g, r] = [b, g, r].map(|value| value.saturating_sub(dim as u8));
            [b, g, r, 255]
        };
        (0..side * side).flat_map(texel).collect()
    };
    blp(3, [8, 0], [64, 64], &[64, 32, 16, 8, 4, 2, 1].map(level))
}
