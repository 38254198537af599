//! The vertices of chunks and of the horizon's patches.

use benilla_frame::codes::Space;
use benilla_frame::layout::{ChunkRecord, TerrainVertex};
use benilla_math::{horizon, terrain};
use glam::Vec3;

use super::world::WorldInputs;

/// A chunk's vertices: from an index to a position and a stored normal.
pub fn vertices<'a>(
    world: &'a WorldInputs,
    chunk: &'a ChunkRecord,
) -> impl Fn(u32) -> (Vec3, [i8; 3]) {
    let vertices = &world.records::<TerrainVertex>(4)[chunk.vertices as usize..];
    let scale = if chunk.space == Space::Horizon as u32 { horizon::SCALE } else { 1 };
    move |index| {
        let TerrainVertex { height, bytes: [x, y, z, _] } = vertices[index as usize];
        let half_cells = chunk.corner + (terrain::vertex_half_cells(index) * scale).as_ivec2();
        let flat = terrain::half_cell_point(world.camera.grid, half_cells);
        (flat.extend(height - world.camera.origin.z), [x, y, z].map(u8::cast_signed))
    }
}
