//! The ground of a scene.

use std::collections::BTreeMap;

use benilla_frame::unique;
use benilla_math::grid::{CELLS_PER_CHUNK, CHUNKS_PER_TILE, ChunkId, TileId};
use benilla_math::{terrain, water};
use glam::{UVec2, Vec2, Vec3};

use crate::chunk::Chunk;
use crate::liquid::InLiquid;
use crate::tile::{Tile, WeldedChunk, neighbour, weld};

/// The (south, east) steps to the chunks that weld their borders to a chunk, itself included.
const LATER_NEIGHBOURS: [(i32, i32); 5] = [(0, 0), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The tiles of a scene, welded along their borders.
#[derive(Debug, Default)]
pub struct Terrain {
    /// The tiles, in map order.
    pub tiles: BTreeMap<TileId, Tile>,
    /// A number that changes whenever a chunk or the horizon does.
    pub revision: u64,
}

/// A place on a chunk.
#[derive(Clone, Copy)]
pub(crate) struct ChunkPoint<'a> {
    pub chunk: &'a Chunk,
    /// The map coordinates of the place, from 0 to 1 across the chunk.
    pub uv: Vec2,
}

impl ChunkPoint<'_> {
    /// The height of the ground, even in a hole.
    pub fn height(self) -> f32 {
        terrain::height_at(&self.chunk.heights, self.uv)
    }

    /// The height of the ground, unless the place is in a hole.
    pub fn solid_height(self) -> Option<f32> {
        let cell = (self.uv * CELLS_PER_CHUNK as f32).as_uvec2();
        let cell = cell.min(UVec2::splat(CELLS_PER_CHUNK - 1));
        (!self.chunk.holes.contains(cell.y, cell.x)).then(|| self.height())
    }

    /// The first of the chunk's liquids that holds `point`, which is above or below this place.
    fn liquid(self, point: Vec3) -> Option<InLiquid> {
        // Rounding can put a point of this chunk on its far border.
        let uv = self.uv.clamp(Vec2::ZERO, Vec2::splat(1f32.next_down()));
        let cells = uv * CELLS_PER_CHUNK as f32;
        self.chunk.liquids.iter().find_map(|liquid| {
            let kind = liquid.kind;
            let surface = liquid.surface(cells)?;
            if self.chunk.ocean_at_any_height {
                water::is_submerged(point.z, surface).then_some(InLiquid { kind, surface })
            } else {
                InLiquid::covering(kind, surface, point)
            }
        })
    }
}

impl Terrain {
    /// A chunk with the heights that are drawn, if the terrain has it.
    pub fn get(&self, id: ChunkId) -> Option<&WeldedChunk> {
        self.tiles.get(&id.tile())?.get(id)
    }

    /// The place on a chunk of a world (x, y), if a chunk is there.
    pub(crate) fn locate(&self, point: Vec2) -> Option<ChunkPoint<'_>> {
        let id = ChunkId::containing(point.as_dvec2())?;
        Some(ChunkPoint { chunk: &self.get(id)?.chunk, uv: id.uv(point.as_dvec2()) })
    }

    /// The liquid of the terrain that holds a point.
    pub(crate) fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        self.locate(point.truncate())?.liquid(point)
    }

    /// The height of the solid ground at a world (x, y), or of the liquid that covers it.
    pub(crate) fn top_height(&self, point: Vec2) -> Option<f32> {
        let place = self.locate(point)?;
        let ground = place.solid_height()?;
        Some(place.liquid(point.extend(ground)).map_or(ground, |liquid| liquid.surface))
    }

    /// Welds a chunk that has changed, and the neighbours that take heights from it.
    pub(crate) fn reweld_around(&mut self, id: ChunkId) {
        self.revision = unique();
        for (south, east) in LATER_NEIGHBOURS {
            self.reweld_neighbour(id, south, east);
        }
    }

    /// Welds the chunks on both sides of a tile's border that can take heights across it.
    pub(crate) fn reweld_border(&mut self, tile: TileId) {
        const SIDE: i32 = CHUNKS_PER_TILE as i32;
        self.revision = unique();
        let first = tile.chunk(0);
        for south in [0, SIDE] {
            for east in -1..=SIDE {
                self.reweld_neighbour(first, south, east);
            }
        }
        for east in [-1, 0, SIDE - 1, SIDE] {
            for south in 1..SIDE {
                self.reweld_neighbour(first, south, east);
            }
        }
    }

    fn reweld_neighbour(&mut self, from: ChunkId, south: i32, east: i32) {
        if let Some(id) = neighbour(from, south, east)
            && let Some(heights) = weld(id, |other| self.get(other))
            && let Some(tile) = self.tiles.get_mut(&id.tile())
        {
            tile.set_welded(id, heights);
        }
    }
}
