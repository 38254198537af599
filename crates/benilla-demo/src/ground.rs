//! The terrain, its lake and its horizon.

use std::array;

use benilla_math::{
    grid::{CHUNK_SIZE, ChunkId, TileId},
    terrain::{MAP_SIZE, vertex_half_cells},
};
use benilla_scene::Scene;
use benilla_scene::procedural::smoothstep;
use benilla_scene::{
    Chunk, Error, HorizonTile, Layer, Liquid, LiquidKind, MAP_TEXELS, Texture, Tile, Weights,
};
use glam::{Vec3A, vec2, vec3a};
use rayon::prelude::*;

use crate::{
    land::{COTTAGE, Land, Relief, path_distance},
    shadows::Shadows,
};

/// The north-west one of the four tiles around the origin.
const FIRST_TILE: u32 = 31;
/// Tiles of horizon around them.
const HORIZON_TILES: u32 = 3;
/// Samples of the relief across one chunk.
const SPAN: usize = 16;

pub fn add(
    scene: &mut Scene,
    relief: &Relief,
    shadows: &Shadows,
    textures: &[Texture; 4],
) -> Result<(), Error> {
    let ground = Ground { relief, shadows, textures, grain: grain(relief.land) };
    let tile = |id: TileId| {
        let chunks: Vec<_> = (0..=u8::MAX)
            .into_par_iter()
            .map(|n| (id.chunk(n), ground.chunk(id.chunk(n))))
            .collect();
        Tile::new(id, chunks)
    };
    for tile in tiles(0).into_par_iter().map(tile).collect::<Result<Vec<_>, _>>()? {
        scene.insert_tile(tile);
    }
    let horizon = tiles(HORIZON_TILES).into_par_iter().map(|id| (id, horizon(relief.land, id)));
    for (id, tile) in horizon.collect::<Vec<_>>() {
        scene.set_horizon(id, Some(&tile));
    }
    Ok(())
}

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

/// What roughens the edges of the three upper layers, the same in every chunk.
fn grain(land: Land) -> Vec<Vec3A> {
    let texel = |at: usize| {
        let uv = vec2((at % MAP_SIZE) as f32, (at / MAP_SIZE) as f32) / (MAP_SIZE - 1) as f32;
        vec3a(0.12, 0.3, 0.3) * land.noise.tiling(uv, [8, 8], 3)
    };
    (0..MAP_TEXELS).map(texel).collect()
}

struct Ground<'a> {
    relief: &'a Relief<'a>,
    shadows: &'a Shadows,
    textures: &'a [Texture; 4],
    grain: Vec<Vec3A>,
}

impl Ground<'_> {
    fn chunk(&self, id: ChunkId) -> Chunk {
        let [row, column] = [id.row(), id.column()].map(|index| (index - 16 * FIRST_TILE) as usize);
        let first = [row * SPAN, column * SPAN];
        let samples = array::from_fn(|vertex| {
            let halves = vertex_half_cells(vertex as u32);
            (first[0] + halves.y as usize, first[1] + halves.x as usize)
        });
        let heights = samples.map(|(row, column)| self.relief.height(row, column));
        let normal = |(row, column)| {
            (self.relief.normal(row, column) * 127.0).to_array().map(|part| part as i8)
        };
        let weights = [Weights::Full].into_iter().chain(self.weights(first).map(Weights::Bytes));
        Chunk {
            heights,
            normals: samples.map(normal),
            layers: self
                .textures
                .iter()
                .cloned()
                .zip(weights)
                .map(|(texture, weights)| Layer::new(texture, weights))
                .collect(),
            shadow: self.shadows.of_chunk(row, column),
            whole_maps: true,
            liquids: heights
                .iter()
                .any(|&height| height < 0.0)
                .then(|| self.lake(first))
                .into_iter()
                .collect(),
            ..Chunk::flat(0.0)
        }
    }

    fn lake(&self, [row, column]: [usize; 2]) -> Liquid {
        let mut lake = Liquid::level(LiquidKind::River, 0.0, 0);
        for (at, point) in lake.points.iter_mut().enumerate() {
            point.depth = (-9.0 * self.relief.height(row + at / 9 * 2, column + at % 9 * 2)) as u8;
        }
        lake
    }

    /// The weights of forest floor, rock and earth at a sample. They run past 0 and 1, so that
    /// mixing them keeps an edge sharp.
    fn cover(&self, row: usize, column: usize) -> Vec3A {
        let (at, height, land) =
            (Relief::place(row, column), self.relief.height(row, column), self.relief.land);
        let patches = land.noise.fractal(at / 19.0, 1);
        let steep = 1.0 - self.relief.normal(row, column).z;
        let trodden =
            if at.y.abs() < 40.0 { path_distance(at).min(at.distance(COTTAGE) - 4.5) } else { 9.0 };
        vec3a(
            0.45 + 0.8 * land.woodland(at) + 0.45 * patches,
            7.0 * (steep - 0.15) + 0.35 * patches + 1.5 * smoothstep(90.0, 170.0, height),
            (1.7 - 0.7 * trodden).max(1.4 - 1.5 * height),
        )
    }

    fn weights(&self, [row, column]: [usize; 2]) -> [Box<[u8; MAP_TEXELS]>; 3] {
        // Which sample each texel follows, and how closely.
        let steps: [(usize, f32); MAP_SIZE] = array::from_fn(|texel| {
            let at = (texel * SPAN) as f32 / (MAP_SIZE - 1) as f32;
            let sample = (at as usize).min(SPAN - 1);
            (sample, at - sample as f32)
        });
        let rows: [[Vec3A; MAP_SIZE]; SPAN + 1] = array::from_fn(|down| {
            let cover: [Vec3A; SPAN + 1] =
                array::from_fn(|across| self.cover(row + down, column + across));
            steps.map(|(sample, part)| cover[sample].lerp(cover[sample + 1], part))
        });
        let mut maps = [(); 3].map(|()| Box::new([0; MAP_TEXELS]));
        for (at, grain) in self.grain.iter().enumerate() {
            let ((sample, part), x) = (steps[at / MAP_SIZE], at % MAP_SIZE);
            let weights = (rows[sample][x].lerp(rows[sample + 1][x], part) + grain)
                .clamp(Vec3A::ZERO, Vec3A::ONE);
            // Adding 2¹⁵ leaves the byte at the low end of a float's mantissa.
            let bytes =
                (weights * (255.0 / 256.0) + 32_768.0).to_array().map(|sum| sum.to_bits() as u8);
            [maps[0][at], maps[1][at], maps[2][at]] = bytes;
        }
        maps
    }
}
