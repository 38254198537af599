//! The methods of a scene for terrain.

use benilla_math::grid::{ChunkId, TileId};
use glam::Vec2;

use crate::chunk::Chunk;
use crate::error::Error;
use crate::scene::Scene;
use crate::tile::Tile;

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

    /// The chunk `id`, if the scene has it.
    pub fn chunk(&self, id: ChunkId) -> Option<&Chunk> {
        self.terrain.get(id).map(|welded| &welded.chunk)
    }

    /// Adds or replaces one chunk. Only the parts that differ are uploaded again.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] or [`Error::Limit`] if the chunk's heights, layers, liquids or clutter
    /// are malformed or too many.
    pub fn set_chunk(&mut self, id: ChunkId, chunk: Chunk) -> Result<(), Error> {
        chunk.check()?;
        let tile = self.terrain.tiles.entry(id.tile()).or_insert_with(|| Tile::empty(id.tile()));
        tile.put(id, chunk);
        self.terrain.reweld_around(id);
        Ok(())
    }

    /// Changes a chunk's heights, weights, shadow or anything else. Only that is uploaded.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the scene has no such chunk, and those of [`Self::set_chunk`] for the
    /// edited chunk. The chunk then stays as it was.
    pub fn edit_chunk(&mut self, id: ChunkId, edit: impl FnOnce(&mut Chunk)) -> Result<(), Error> {
        let mut chunk = self.chunk(id).ok_or(Error::Stale("chunk"))?.clone();
        edit(&mut chunk);
        self.set_chunk(id, chunk)
    }

    /// The height of the terrain at a world (x, y), holes included, if a chunk is there.
    pub fn ground_height(&self, point: Vec2) -> Option<f32> {
        Some(self.terrain.locate(point)?.height())
    }

    /// The height of the terrain at a world (x, y), unless that is in a hole or has no chunk.
    pub fn solid_ground_height(&self, point: Vec2) -> Option<f32> {
        self.terrain.locate(point)?.solid_height()
    }

    /// Whether the terrain's shadow map is set at a world (x, y).
    pub fn is_shadowed(&self, point: Vec2) -> bool {
        self.terrain.locate(point).is_some_and(|place| place.chunk.is_shadowed(place.uv))
    }
}
