//! The coarse ground that shows behind the far clip.

use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId, TILE_SIZE, TileId};
use benilla_math::terrain;
use benilla_math::terrain::VERTICES;
use glam::UVec2;

use crate::bounds::Bounds;
use crate::shared::Shared;

/// One tile of the horizon, as the game's WDL file has it: heights in yards, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HorizonTile {
    /// The heights at the corners of the tile's 16 × 16 chunks.
    pub corners: [i16; 17 * 17],
    /// The heights at the chunks' centres.
    pub centers: [i16; 16 * 16],
}

/// A quarter of a horizon tile, which has the vertices of a chunk.
#[derive(Debug)]
pub struct HorizonPatch {
    /// The chunk in the patch's north-west corner.
    pub first: ChunkId,
    /// The heights in yards, in the order of a chunk's vertices.
    pub heights: [i16; VERTICES],
    /// The box around the patch, in the world.
    pub bounds: Bounds,
}

/// The four patches of one horizon tile.
pub type HorizonPatches = Shared<[HorizonPatch; 4]>;

impl HorizonTile {
    pub(crate) fn patch(&self, tile: TileId, quarter: u32) -> HorizonPatch {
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
        HorizonPatch { first, heights, bounds }
    }
}
