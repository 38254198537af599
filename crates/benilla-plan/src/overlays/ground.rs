//! Draws the wireframe of the ground, and the borders of its chunks and tiles.

use benilla_frame::codes::Space;
use benilla_frame::layout::{ChunkRecord, GridRecord};
use benilla_frame::{Cull, Program};
use benilla_math::grid::{CELLS_PER_CHUNK, CHUNKS_PER_TILE};
use benilla_math::terrain::Holes;
use glam::IVec2;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::heap::HeapPageId;
use crate::mesh_cache::IndexPattern;
use crate::queue::DrawItem;

/// A chunk that the frame draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawnChunk {
    pub record: ChunkRecord,
    pub holes: Holes,
    pub vertex_page: HeapPageId,
}

/// Queues each of the view's grids over `chunks`, the finest first.
pub(crate) fn paint(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    chunks: impl Iterator<Item = DrawnChunk> + Clone,
) {
    let overlays = &context.view.overlays;
    // Each grid, with the cells from one of its lines to the next.
    let grids = [
        (overlays.wireframe, 1),
        (overlays.chunk_grid, CELLS_PER_CHUNK as i32),
        (overlays.tile_grid, (CELLS_PER_CHUNK * CHUNKS_PER_TILE) as i32),
    ];
    for (style, spacing) in grids {
        let Some(style) = style else { continue };
        for chunk in chunks.clone() {
            let offset = context.cell_on_map(chunk.record.corner / 2) % spacing;
            let far_corner = offset + CELLS_PER_CHUNK as i32;
            if !offset.cmpeq(IVec2::ZERO).any() && far_corner.max_element() < spacing {
                continue;
            }
            let place = builder.stream.push(&GridRecord {
                chunk: chunk.record,
                offset: offset.as_vec2(),
                spacing: spacing as f32,
                diagonals: (spacing == 1).into(),
                color: style.color,
                half_width: style.width / 2.0,
                _pad: [0; 2],
            });
            let indices = builder.pattern(IndexPattern::Ground(chunk.holes));
            builder.queue.overlay(DrawItem {
                pipeline: super::pipeline(Program::GroundGrid, true, Cull::Back),
                material: None,
                space: Space::World,
                indexed: Some(indices.binding(chunk.vertex_page)),
                elements: indices.elements,
                instances: place..place + 1,
            });
        }
    }
}
