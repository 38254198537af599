//! The ground of a scene.

use std::collections::BTreeMap;

use benilla_frame::unique;
use benilla_math::grid::{CELLS_PER_CHUNK, CHUNKS_PER_TILE, ChunkId, TileId};
use glam::{Vec2, Vec3};

use crate::chunk::Chunk;
use crate::liquid::InLiquid;
use crate::tile::{Tile, WeldedChunk, neighbour, weld};

#[derive(Debug, Default)]
pub struct Terrain {
    pub tiles: BTreeMap<TileId, Tile>,
    /// A new number whenever a chunk or the horizon changes.
    pub revision: u64,
}

impl Terrain {
    pub fn get(&self, at: ChunkId) -> Option<&WeldedChunk> {
        self.tiles.get(&at.tile())?.get(at)
    }

    /// The chunk under a point, and the point's map coordinates in it.
    pub(crate) fn under(&self, point: Vec2) -> Option<(&Chunk, Vec2)> {
        let at = ChunkId::containing(point.as_dvec2())?;
        Some((&self.get(at)?.chunk, at.uv(point.as_dvec2())))
    }

    pub fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        let (chunk, uv) = self.under(point.truncate())?;
        // Rounding can put a point of this chunk on its far border.
        let at = uv.clamp(Vec2::ZERO, Vec2::splat(1f32.next_down())) * CELLS_PER_CHUNK as f32;
        chunk
            .liquids
            .iter()
            .find_map(|liquid| InLiquid::test(liquid.kind, liquid.surface(at)?, point))
    }

    /// Ends every change.
    pub(crate) fn reweld(&mut self, chunks: impl Iterator<Item = ChunkId>) {
        self.revision = unique();
        for at in chunks {
            let welded = weld(at, |other| self.get(other));
            if let Some((tile, welded)) = self.tiles.get_mut(&at.tile()).zip(welded) {
                tile.set_welded(at, welded);
            }
        }
    }

    /// Welds the chunks on both sides of a tile's border that can take heights across it.
    pub(crate) fn reweld_border(&mut self, tile: TileId) {
        const SIDE: i32 = CHUNKS_PER_TILE as i32;
        let rows = [0, SIDE].into_iter().flat_map(|row| (-1..=SIDE).map(move |at| (row, at)));
        let columns = [-1, 0, SIDE - 1, SIDE].into_iter();
        let columns = columns.flat_map(|column| (1..SIDE).map(move |at| (at, column)));
        let chunks = rows.chain(columns).filter_map(|(s, e)| neighbour(tile.chunk(0), s, e));
        self.reweld(chunks);
    }
}
