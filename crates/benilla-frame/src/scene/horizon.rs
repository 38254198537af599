//! The coarse ground that shows behind the far clip.

use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId, TILE_SIZE, TileId};
use benilla_math::terrain::{self, VERTICES};
use glam::{UVec2, Vec2};

use super::Scene;
use super::shared::Shared;
use crate::{Bounds, unique};

/// One tile of a WDL: heights in yards, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HorizonTile {
    /// At the corners of its 16 × 16 chunks.
    pub corners: [i16; 17 * 17],
    /// At their centres.
    pub centers: [i16; 16 * 16],
}

/// A quarter of a horizon tile, which has the vertices of a chunk.
#[derive(Debug)]
pub(crate) struct Patch {
    /// The chunk in its north-west corner.
    pub first: ChunkId,
    pub heights: [i16; VERTICES],
    pub bounds: Bounds,
}

pub(crate) type Patches = Shared<[Patch; 4]>;

impl HorizonTile {
    fn patch(&self, tile: TileId, quarter: u32) -> Patch {
        let start = UVec2::new(quarter % 2, quarter / 2) * CELLS_PER_CHUNK;
        let heights: [i16; VERTICES] = std::array::from_fn(|vertex| {
            let halves = terrain::vertex_half_cells(vertex as u32);
            let UVec2 { x: column, y: row } = start + halves / 2;
            match halves.x % 2 {
                0 => self.corners[(17 * row + column) as usize],
                _ => self.centers[(16 * row + column) as usize],
            }
        });
        let first = tile.chunk((16 * start.y + start.x) as u8);
        let corner = first.corner().as_vec2();
        let span = [corner, corner - (TILE_SIZE / 2.0) as f32];
        let bounds = Bounds::of(heights.iter().flat_map(|&z| span.map(|at| at.extend(z.into()))));
        Patch { first, heights, bounds }
    }
}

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
