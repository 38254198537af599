//! The ground of a scene.

use std::collections::BTreeMap;

use benilla_math::grid::{CELLS_PER_CHUNK, CHUNKS_PER_TILE, ChunkId, TileId};
use benilla_math::terrain::{self, MAP_SIZE};
use glam::{UVec2, Vec2, Vec3};

use super::tile::{Placed, neighbour, weld};
use super::{Chunk, InLiquid, Scene, Tile};
use crate::{Error, unique};

#[derive(Debug, Default)]
pub(crate) struct Terrain {
    pub tiles: BTreeMap<TileId, Tile>,
    /// A new number whenever a chunk or the horizon changes.
    pub revision: u64,
}

impl Terrain {
    pub fn get(&self, at: ChunkId) -> Option<&Placed> {
        self.tiles.get(&at.tile())?.get(at)
    }

    /// The chunk under a point, and the point's map coordinates in it.
    fn under(&self, point: Vec2) -> Option<(&Chunk, Vec2)> {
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
    fn reweld(&mut self, chunks: impl Iterator<Item = ChunkId>) {
        self.revision = unique();
        for at in chunks {
            let welded = weld(at, |other| self.get(other));
            if let Some((tile, welded)) = self.tiles.get_mut(&at.tile()).zip(welded) {
                tile.set_welded(at, welded);
            }
        }
    }

    /// Welds the chunks on both sides of a tile's border that can take heights across it.
    fn reweld_border(&mut self, tile: TileId) {
        const SIDE: i32 = CHUNKS_PER_TILE as i32;
        let rows = [0, SIDE].into_iter().flat_map(|row| (-1..=SIDE).map(move |at| (row, at)));
        let columns = [-1, 0, SIDE - 1, SIDE].into_iter();
        let columns = columns.flat_map(|column| (1..SIDE).map(move |at| (at, column)));
        let chunks = rows.chain(columns).filter_map(|(s, e)| neighbour(tile.chunk(0), s, e));
        self.reweld(chunks);
    }
}

/// Terrain.
impl Scene {
    /// Adds a tile, in place of any that was there.
    pub fn insert_tile(&mut self, tile: Tile) {
        let id = tile.id();
        if self.terrain.tiles.insert(id, tile).is_some() {
            self.note_removal();
        }
        self.terrain.reweld_border(id);
    }

    /// Takes a tile out, if it is there. A streaming host can drop it on another thread.
    pub fn remove_tile(&mut self, id: TileId) -> Option<Tile> {
        let tile = self.terrain.tiles.remove(&id)?;
        self.terrain.reweld_border(id);
        self.note_removal();
        Some(tile)
    }

    /// The tiles, in map order.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.terrain.tiles.values()
    }

    /// The tile `id`, if the scene has any of it.
    pub fn tile(&self, id: TileId) -> Option<&Tile> {
        self.terrain.tiles.get(&id)
    }

    /// The chunk at `at`, if there is one.
    pub fn chunk(&self, at: ChunkId) -> Option<&Chunk> {
        self.terrain.get(at).map(|placed| &placed.chunk)
    }

    /// Adds or replaces one chunk. Only the parts that differ are uploaded again.
    pub fn set_chunk(&mut self, at: ChunkId, chunk: Chunk) -> Result<(), Error> {
        chunk.check()?;
        let tile = self.terrain.tiles.entry(at.tile()).or_insert_with(|| Tile::empty(at.tile()));
        tile.put(at, chunk);
        let later = [(0, 0), (0, 1), (1, -1), (1, 0), (1, 1)].into_iter();
        self.terrain.reweld(later.filter_map(|(south, east)| neighbour(at, south, east)));
        Ok(())
    }

    /// Changes a chunk's heights, weights, shadow or anything else. Only that is uploaded.
    pub fn edit_chunk(&mut self, at: ChunkId, edit: impl FnOnce(&mut Chunk)) -> Result<(), Error> {
        let mut chunk = self.chunk(at).ok_or(Error::Stale("chunk"))?.clone();
        edit(&mut chunk);
        self.set_chunk(at, chunk)
    }

    /// The height of the terrain at a world (x, y), holes included, if a chunk is there.
    pub fn ground_height(&self, point: Vec2) -> Option<f32> {
        self.terrain.under(point).map(|(chunk, uv)| terrain::height_at(&chunk.heights, uv))
    }

    /// The height of the terrain at a world (x, y), unless that is in a hole or has no chunk.
    pub(crate) fn solid_ground_height(&self, point: Vec2) -> Option<f32> {
        let (chunk, uv) = self.terrain.under(point)?;
        let cell = (uv * CELLS_PER_CHUNK as f32).as_uvec2().min(UVec2::splat(CELLS_PER_CHUNK - 1));
        (!chunk.holes.contains(cell.y, cell.x)).then(|| terrain::height_at(&chunk.heights, uv))
    }

    /// Whether the shadow bit under a world (x, y) is set.
    pub fn is_shadowed(&self, point: Vec2) -> bool {
        self.terrain.under(point).is_some_and(|(chunk, uv)| {
            let texel = (uv * MAP_SIZE as f32).as_uvec2();
            let bits = chunk.shadow.as_deref();
            bits.is_some_and(|bits| terrain::is_shadowed(bits, texel.y as usize, texel.x as usize))
        })
    }
}
