//! ADT, WDT and WDL.

use super::{Folder, Put, bytes, chunk, names};

/// The side of a tile, in yards.
pub const TILE: f64 = 1600.0 / 3.0;
/// The distance from a map's edge to its middle, in yards.
pub const ORIGIN: f64 = 32.0 * TILE;

/// An MCNK chunk of level ground.
#[derive(Clone, Default)]
pub struct Chunk {
    /// The flags of the chunk's header.
    pub flags: u32,
    /// The mask of holes.
    pub holes: u16,
    /// The height of every vertex.
    pub height: f32,
    /// The normal of every vertex, out of 127.
    pub normal: [i8; 3],
    /// Texture, flags and alpha map.
    pub layers: Vec<(u32, u32, Vec<u8>)>,
    /// The data of MCSH.
    pub shadow: Vec<u8>,
    /// The data of MCLQ.
    pub liquid: Vec<u8>,
    /// The ground effect id of each layer.
    pub effects: [u32; 4],
    /// Two bits for each cell: the layer that decides its clutter.
    pub clutter_layers: [u16; 8],
    /// One bit for each cell that has no clutter.
    pub no_clutter: [u8; 8],
    /// The data of MCCV.
    pub colors: Vec<u8>,
    /// The chunk's layers in MH2O.
    pub water: Vec<WaterLayer>,
}

/// A layer of MH2O.
#[derive(Clone, Default)]
pub struct WaterLayer {
    /// The type of the liquid.
    pub liquid_type: u16,
    /// The format of the vertices.
    pub format: u16,
    /// The lowest height.
    pub lowest: f32,
    /// The first column, the first row, the width and the height.
    pub cells: [u8; 4],
    /// The mask. An empty one has the offset 0.
    pub mask: Vec<u8>,
    /// The arrays of the vertices. Empty ones have the offset 0.
    pub vertices: Vec<u8>,
}

/// A record of MDDF or MODF.
#[derive(Clone, Copy)]
pub struct Placed {
    /// The name of the model or the building.
    pub name: &'static str,
    /// The unique id.
    pub id: u32,
    /// In the stored axes.
    pub position: [f32; 3],
    /// The three angles, in degrees.
    pub angles: [f32; 3],
    /// The scale of a doodad, or the doodad set of a WMO.
    pub extra: u16,
}

impl Placed {
    /// At a world position, with a scale of 1.
    pub fn doodad(name: &'static str, id: u32, [x, y, z]: [f64; 3]) -> Self {
        let position = [ORIGIN - y, z, ORIGIN - x].map(|value| value as f32);
        Self { name, id, position, angles: [0.0, 180.0, 0.0], extra: 1024 }
    }

    /// A building at a world position, which shows doodad set `set`.
    pub fn wmo(name: &'static str, id: u32, position: [f64; 3], set: u16) -> Self {
        Self { extra: set, ..Self::doodad(name, id, position) }
    }

    fn record(&self, index: usize, size: usize, extra: usize) -> Vec<u8> {
        let record = vec![0; size].put(0, [index as u32, self.id]).put(8, self.position);
        record.put(20, self.angles).put(extra, self.extra)
    }
}

/// An ADT file.
#[derive(Clone)]
pub struct Tile {
    /// The column that the chunks lie in.
    pub column: u32,
    /// The row that the chunks lie in.
    pub row: u32,
    /// The names of MTEX.
    pub textures: Vec<&'static str>,
    /// The 256 chunks, row by row.
    pub chunks: Vec<Chunk>,
    /// The records of MDDF.
    pub doodads: Vec<Placed>,
    /// The records of MODF.
    pub wmos: Vec<Placed>,
}

impl Tile {
    /// Flat ground at height 0, with one layer.
    pub fn new(column: u32, row: u32) -> Self {
        let flat = Chunk { normal: [0, 0, 127], layers: vec![(0, 0, vec![])], ..Chunk::default() };
        let textures = vec!["grass.blp"];
        let chunks = vec![flat; 256];
        Self { column, row, textures, chunks, doodads: vec![], wmos: vec![] }
    }

    /// The tile's file.
    pub fn bytes(&self) -> Vec<u8> {
        let (models, model_offsets) = names(self.doodads.iter().map(|placed| placed.name));
        let (wmos, wmo_offsets) = names(self.wmos.iter().map(|placed| placed.name));
        let records = |list: &[Placed], size, extra| -> Vec<u8> {
            list.iter().enumerate().flat_map(|(n, placed)| placed.record(n, size, extra)).collect()
        };
        let head = [
            chunk(b"MVER", &bytes(&[18_u32])),
            chunk(b"MHDR", &[0; 64]),
            chunk(b"MTEX", &names(self.textures.iter().copied()).0),
            chunk(b"MMDX", &models),
            chunk(b"MMID", &bytes(&model_offsets)),
            chunk(b"MWMO", &wmos),
            chunk(b"MWID", &bytes(&wmo_offsets)),
            chunk(b"MDDF", &records(&self.doodads, 36, 32)),
            chunk(b"MODF", &records(&self.wmos, 64, 58)),
            self.mh2o(),
        ];
        head.into_iter().chain((0..256).map(|n| self.mcnk(n))).flatten().collect()
    }

    /// The MH2O chunk, or nothing if no chunk has a layer.
    fn mh2o(&self) -> Vec<u8> {
        if self.chunks.iter().all(|made| made.water.is_empty()) {
            return Vec::new();
        }
        let mut data = vec![0; 256 * 12];
        for (number, made) in self.chunks.iter().enumerate() {
            let mut records = Vec::new();
            for layer in &made.water {
                let offsets = [&layer.mask, &layer.vertices].map(|part| {
                    let offset = if part.is_empty() { 0 } else { data.len() as u32 };
                    data.extend(part);
                    offset
                });
                let record =
                    vec![0; 24].put(0, [layer.liquid_type, layer.format]).put(4, layer.lowest);
                records.extend(record.put(12, layer.cells).put(16, offsets));
            }
            let entry = [data.len() as u32, made.water.len() as u32];
            data = data.put(12 * number, entry);
            data.extend(records);
        }
        chunk(b"MH2O", &data)
    }

    /// An MCNK with the flaws of real ones: gaps between its parts, and wrong sizes on MCAL and MCLQ.
    fn mcnk(&self, number: u32) -> Vec<u8> {
        let made = &self.chunks[number as usize];
        let mut layers = Vec::new();
        let mut alphas = Vec::new();
        for (index, (texture, flags, alpha)) in made.layers.iter().enumerate() {
            let effect = made.effects.get(index).copied().unwrap_or(0);
            layers.extend([*texture, *flags, alphas.len() as u32, effect]);
            alphas.extend(alpha);
        }
        let corner =
            |tile: u32, local: u32| (ORIGIN - f64::from(16 * tile + local) * TILE / 16.0) as f32;
        let position =
            [corner(self.row, number / 16), corner(self.column, number % 16), made.height];
        let mut body = vec![0; 128]
            .put(0, [made.flags, number % 16, number / 16, made.layers.len() as u32])
            .put(40, alphas.len() as u32 + 8)
            .put(48, made.shadow.len() as u32)
            .put(60, made.holes)
            .put(64, made.clutter_layers)
            .put(80, made.no_clutter)
            .put(100, made.liquid.len() as u32 + 8)
            .put(104, position);
        for (field, part) in [
            (24, chunk(b"MCNR", &bytes(&[made.normal; 145]))),
            (20, chunk(b"MCVT", &[0; 580])),
            (28, chunk(b"MCLY", &bytes(&layers))),
            (44, chunk(b"MCSH", &made.shadow)),
            (36, chunk(b"MCAL", &alphas).put(4, 3_u32)),
            (96, chunk(b"MCLQ", &made.liquid).put(4, 0_u32)),
        ] {
            let offset = body.len() as u32 + 8;
            body = [body.put(field, offset), part, vec![0xEE; 3]].concat();
        }
        if !made.colors.is_empty() {
            let offset = body.len() as u32 + 8;
            body = [body.put(0x74, offset), chunk(b"MCCV", &made.colors)].concat();
        }
        chunk(b"MCNK", &body)
    }
}

/// An MCLQ block whose first cell is of `kind`. Its other vertices are as unused ones can be.
pub fn liquid(kind: u8, height: f32, data: [u8; 4]) -> Vec<u8> {
    let mut block = vec![0; 804].put(0, [height; 2]).put(656, [0x0F_u8; 64]).put(656, kind);
    for vertex in 0..81 {
        let height = if [0, 1, 9, 10].contains(&vertex) { height } else { f32::MAX };
        block = block.put(8 + 8 * vertex, data).put(12 + 8 * vertex, height);
    }
    block
}

/// A WDT with these flags in MPHD, and tiles at these columns and rows.
pub fn wdt(flags: u32, tiles: &[(u32, u32)], wmo: Option<Placed>) -> Vec<u8> {
    let mut main = [[0_u32; 2]; 4096];
    tiles.iter().for_each(|&(column, row)| main[(64 * row + column) as usize][0] = 1);
    [
        chunk(b"MVER", &bytes(&[18_u32])),
        chunk(b"MPHD", &vec![0; 32].put(0, flags)),
        chunk(b"MAIN", &bytes(&main)),
        chunk(b"MWMO", &names(wmo.map(|placed| placed.name)).0),
        wmo.map_or(vec![], |placed| chunk(b"MODF", &placed.record(0, 64, 58))),
    ]
    .concat()
}

/// A WDL whose every tile has heights 0, 1, 2 and so on.
pub fn wdl(tiles: &[(u32, u32)]) -> Vec<u8> {
    let mut file = [chunk(b"MVER", &bytes(&[18_u32])), chunk(b"MAOF", &[0; 4 * 4096])].concat();
    for &(column, row) in tiles {
        let offset = file.len() as u32;
        file = file.put(20 + 4 * (64 * row + column) as usize, offset);
        file.extend(chunk(b"MARE", &bytes(&(0..545).collect::<Vec<i16>>())));
    }
    file
}

/// Writes map `Isle` as loose files, with its one texture.
pub fn write_map(folder: &Folder, tiles: &[Tile]) {
    let places: Vec<_> = tiles.iter().map(|tile| (tile.column, tile.row)).collect();
    folder.write("World/Maps/Isle/Isle.wdt", wdt(0, &places, None));
    folder.write("grass.blp", super::plain_blp([10, 200, 30, 255]));
    for tile in tiles {
        folder.write(&super::land::file(tile.column, tile.row), tile.bytes());
    }
}
