//! The terrain, its lake, its clutter and its horizon.

use std::array;

use benilla_math::{
    grid::{CHUNK_SIZE, ChunkId, TileId},
    terrain::{MAP_SIZE, vertex_half_cells},
};
use benilla_scene::procedural::smoothstep;
use benilla_scene::{
    Chunk, Error, HorizonTile, Layer, Liquid, LiquidKind, MAP_TEXELS, Scene, Texture, Tile, Weights,
};
use glam::{Vec3A, vec2, vec3a};
use rayon::prelude::*;

use crate::{
    land::{COTTAGE, Heightfield, Land, path_distance},
    meadow::Meadow,
    shadows::ShadowMask,
};

/// The north-west one of the four tiles around the origin.
const FIRST_TILE: u32 = 31;
/// Tiles of horizon around them.
const HORIZON_TILES: u32 = 3;
/// Samples of the heightfield across one chunk.
const CHUNK_SAMPLES: usize = 16;

pub fn add(
    scene: &mut Scene,
    heightfield: &Heightfield,
    shadows: &ShadowMask,
    textures: &[Texture; 4],
) -> Result<(), Error> {
    let meadow = Meadow::new(heightfield.land.noise)?;
    let builder =
        ChunkBuilder { heightfield, shadows, textures, meadow, grain: grain(heightfield.land) };
    let tile = |id: TileId| {
        let chunks: Vec<_> = (0..=u8::MAX)
            .into_par_iter()
            .map(|n| (id.chunk(n), builder.chunk(id.chunk(n))))
            .collect();
        Tile::new(id, chunks)
    };
    for tile in tiles(0).into_par_iter().map(tile).collect::<Result<Vec<_>, _>>()? {
        scene.insert_tile(tile);
    }
    let horizon =
        tiles(HORIZON_TILES).into_par_iter().map(|id| (id, horizon(heightfield.land, id)));
    for (id, tile) in horizon.collect::<Vec<_>>() {
        scene.set_horizon(id, Some(&tile));
    }
    Ok(())
}

/// The four tiles, and `margin` more on every side.
fn tiles(margin: u32) -> Vec<TileId> {
    let span = FIRST_TILE - margin..FIRST_TILE + 2 + margin;
    TileId::all().filter(|id| span.contains(&id.row()) && span.contains(&id.column())).collect()
}

fn horizon(land: Land, id: TileId) -> HorizonTile {
    let height = |index: usize, side: usize, inset: f32| {
        let chunks = vec2((index / side) as f32, (index % side) as f32) + inset;
        land.height(id.corner().as_vec2() - chunks * CHUNK_SIZE as f32) as i16
    };
    HorizonTile {
        corners: array::from_fn(|i| height(i, 17, 0.0)),
        centers: array::from_fn(|i| height(i, 16, 0.5)),
    }
}

/// Noise that roughens the edges of the three upper layers. It is the same in every chunk.
fn grain(land: Land) -> Vec<Vec3A> {
    let texel = |at: usize| {
        let uv = vec2((at % MAP_SIZE) as f32, (at / MAP_SIZE) as f32) / (MAP_SIZE - 1) as f32;
        vec3a(0.12, 0.3, 0.3) * land.noise.tiling(uv, [8, 8], 3)
    };
    (0..MAP_TEXELS).map(texel).collect()
}

struct ChunkBuilder<'a> {
    heightfield: &'a Heightfield<'a>,
    shadows: &'a ShadowMask,
    textures: &'a [Texture; 4],
    meadow: Meadow,
    grain: Vec<Vec3A>,
}

impl ChunkBuilder<'_> {
    fn chunk(&self, id: ChunkId) -> Chunk {
        let row = (id.row() - 16 * FIRST_TILE) as usize;
        let column = (id.column() - 16 * FIRST_TILE) as usize;
        let first_row = row * CHUNK_SAMPLES;
        let first_column = column * CHUNK_SAMPLES;
        let mut chunk = Chunk::flat(0.0);
        for vertex in 0..chunk.heights.len() {
            let offset = vertex_half_cells(vertex as u32);
            let row = first_row + offset.y as usize;
            let column = first_column + offset.x as usize;
            chunk.heights[vertex] = self.heightfield.height(row, column);
            let normal = self.heightfield.normal(row, column) * 127.0;
            chunk.normals[vertex] = normal.to_array().map(|axis| axis as i8);
        }
        let [base, upper @ ..] = self.textures;
        chunk.layers = vec![Layer::new(base.clone(), Weights::Full)];
        for (texture, weights) in upper.iter().zip(self.weights(first_row, first_column)) {
            chunk.layers.push(Layer::new(texture.clone(), Weights::Bytes(weights)));
        }
        chunk.shadow = self.shadows.of_chunk(row, column);
        chunk.whole_maps = true;
        chunk.clutter = self.meadow.clutter(self.heightfield, id);
        if chunk.heights.iter().any(|&height| height < 0.0) {
            chunk.liquids.push(self.lake(first_row, first_column));
        }
        chunk
    }

    /// The water of the chunk that starts at a sample.
    fn lake(&self, row: usize, column: usize) -> Liquid {
        let mut lake = Liquid::level(LiquidKind::River, 0.0, 0);
        for (at, point) in lake.points.iter_mut().enumerate() {
            point.depth =
                (-9.0 * self.heightfield.height(row + at / 9 * 2, column + at % 9 * 2)) as u8;
        }
        lake
    }

    /// The weights of forest floor, rock and earth at a sample. They run past 0 and 1, so that
    /// mixing them keeps an edge sharp.
    fn cover(&self, row: usize, column: usize) -> Vec3A {
        let at = Heightfield::position(row, column);
        let height = self.heightfield.height(row, column);
        let land = self.heightfield.land;
        let patches = land.noise.fractal(at / 19.0, 1);
        let steep = 1.0 - self.heightfield.normal(row, column).z;
        let trodden =
            if at.y.abs() < 40.0 { path_distance(at).min(at.distance(COTTAGE) - 4.5) } else { 9.0 };
        vec3a(
            0.45 + 0.8 * land.woodland(at) + 0.45 * patches,
            7.0 * (steep - 0.15) + 0.35 * patches + 1.5 * smoothstep(90.0, 170.0, height),
            (1.7 - 0.7 * trodden).max(1.4 - 1.5 * height),
        )
    }

    /// The alpha maps of the three upper layers, for the chunk that starts at a sample.
    fn weights(&self, row: usize, column: usize) -> [Box<[u8; MAP_TEXELS]>; 3] {
        // For each texel along a side: the sample before it, and the fraction of the way to the next.
        let steps: [(usize, f32); MAP_SIZE] = array::from_fn(|texel| {
            let at = (texel * CHUNK_SAMPLES) as f32 / (MAP_SIZE - 1) as f32;
            let sample = (at as usize).min(CHUNK_SAMPLES - 1);
            (sample, at - sample as f32)
        });
        let rows: [[Vec3A; MAP_SIZE]; CHUNK_SAMPLES + 1] = array::from_fn(|down| {
            let cover: [Vec3A; CHUNK_SAMPLES + 1] =
                array::from_fn(|across| self.cover(row + down, column + across));
            steps.map(|(sample, fraction)| cover[sample].lerp(cover[sample + 1], fraction))
        });
        let mut maps = [(); 3].map(|()| Box::new([0; MAP_TEXELS]));
        for (at, grain) in self.grain.iter().enumerate() {
            let (sample, fraction) = steps[at / MAP_SIZE];
            let x = at % MAP_SIZE;
            let weights = (rows[sample][x].lerp(rows[sample + 1][x], fraction) + grain)
                .clamp(Vec3A::ZERO, Vec3A::ONE);
            // Adding 2¹⁵ leaves the byte at the low end of a float's mantissa.
            let bytes =
                (weights * (255.0 / 256.0) + 32_768.0).to_array().map(|sum| sum.to_bits() as u8);
            for (map, byte) in maps.iter_mut().zip(bytes) {
                map[at] = byte;
            }
        }
        maps
    }
}
