//! The methods of a scene for terrain.

use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId, TileId};
use benilla_math::terrain;
use benilla_math::terrain::MAP_SIZE;
use glam::{UVec2, Vec2};

use crate::chunk::Chunk;
use crate::error::Error;
use crate::scene::Scene;
use crate::tile::{Tile, neighbour};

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
    pub fn solid_ground_height(&self, point: Vec2) -> Option<f32> {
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
