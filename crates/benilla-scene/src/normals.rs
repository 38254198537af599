//! The normals of the ground, worked out from its heights.

use benilla_math::grid::{CELLS_PER_CHUNK, ChunkId};
use benilla_math::terrain::{self, ROW_STRIDE, VERTICES};
use glam::{IVec2, Vec2, Vec3};

use crate::chunk::stored_normal;
use crate::terrain::Terrain;
use crate::tile::neighbour;

/// Cells along a chunk's side.
const SIDE: i32 = CELLS_PER_CHUNK as i32;

impl Terrain {
    /// The normal of each vertex of a chunk: the mean of the triangles around it, by their areas.
    ///
    /// The triangles of the neighbouring chunks count too. Chunks that share a vertex add the same
    /// numbers in the same order, and so agree on it exactly.
    pub(crate) fn smooth_normals(&self, id: ChunkId) -> [[i8; 3]; VERTICES] {
        let mut sums = [Vec3::ZERO; VERTICES];
        for row in -1..=SIDE {
            for column in -1..=SIDE {
                self.add_cell(id, row, column, &mut sums);
            }
        }
        sums.map(stored_normal)
    }

    /// Adds the triangles of a cell to those vertices of chunk `id` that they touch. The cell's row
    /// and column count from that chunk's corner, and may lie in a neighbour.
    fn add_cell(&self, id: ChunkId, row: i32, column: i32, sums: &mut [Vec3; VERTICES]) {
        let step = IVec2::new(column, row).div_euclid(IVec2::splat(SIDE));
        let Some(owner) = neighbour(id, step.y, step.x).and_then(|id| self.get(id)) else { return };
        let cell = (IVec2::new(column, row) - step * SIDE).as_uvec2();
        for triangle in terrain::cell_triangles(cell.y, cell.x) {
            let half_cells = triangle.map(|vertex| terrain::vertex_half_cells(vertex.into()));
            let [a, b, c] = std::array::from_fn(|corner| {
                let point = terrain::half_cell_point(Vec2::ZERO, half_cells[corner].as_ivec2());
                point.extend(owner.chunk.heights[usize::from(triangle[corner])])
            });
            let area = (b - a).cross(c - a);
            for corner in half_cells {
                if let Some(vertex) = vertex_at(corner.as_ivec2() + step * 2 * SIDE) {
                    sums[vertex] += area;
                }
            }
        }
    }
}

/// The vertex that lies so many half-cells (east, south) of a chunk's corner, unless that is outside
/// the chunk. The two numbers are both even or both odd.
fn vertex_at(half_cells: IVec2) -> Option<usize> {
    let is_inside = half_cells.min_element() >= 0 && half_cells.max_element() <= 2 * SIDE;
    is_inside.then(|| ((half_cells.y * ROW_STRIDE as i32 + half_cells.x) / 2) as usize)
}
