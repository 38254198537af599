//! The methods of a scene for the horizon.

use benilla_frame::unique;
use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId, TileId};
use benilla_math::terrain;
use glam::Vec2;

use crate::horizon::HorizonTile;
use crate::scene::Scene;
use crate::shared::Shared;

/// The horizon.
impl Scene {
    /// Sets one tile of the horizon, or with `None` removes it.
    pub fn set_horizon(&mut self, id: TileId, tile: Option<&HorizonTile>) {
        let patches = tile.map(|tile| Shared::new([0, 1, 2, 3].map(|at| tile.patch(id, at))));
        self.terrain.revision = unique();
        match patches {
            Some(patches) => self.horizon.insert(id, patches),
            None => self.horizon.remove(&id),
        };
    }

    /// The height of the horizon's mesh at a world (x, y), if it has a tile there.
    pub fn horizon_height(&self, point: Vec2) -> Option<f32> {
        let at = ChunkId::containing(point.as_dvec2())?;
        let half = |index: u32| (index / CELLS_PER_CHUNK % 2) as usize;
        let patch = &self.horizon.get(&at.tile())?[2 * half(at.row()) + half(at.column())];
        let uv = patch.first.uv(point.as_dvec2()) / CELLS_PER_CHUNK as f32;
        Some(terrain::height_at(&patch.heights.map(f32::from), uv))
    }
}
