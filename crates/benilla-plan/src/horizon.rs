//! Draws the horizon's patches, each with the triangles of a chunk.

use std::ops::Range;

use benilla_frame::Program;
use benilla_frame::codes::Space;
use benilla_frame::layout::{ChunkRecord, TerrainVertex};
use benilla_math::grid::{HALF_EXTENT, TILE_SIZE, TileId};
use benilla_math::horizon::TILES;
use benilla_math::terrain::{Holes, VERTICES};
use benilla_scene::low_level::{Frustum, HorizonPatch, HorizonPatches};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::heap::HeapPageId;
use crate::mesh_cache::IndexPattern;
use crate::queue::{DrawItem, solid};
use crate::view_cache::ViewCache;

#[derive(Debug)]
struct VisiblePatch {
    record: ChunkRecord,
    /// The id of the tile's patches, which share one mesh.
    owner: u64,
    vertex_page: HeapPageId,
}

#[derive(Debug, Default)]
pub(crate) struct HorizonPainter {
    visible: Vec<VisiblePatch>,
    /// Its further input is the revision of the terrain.
    view_cache: ViewCache<u64>,
}

/// The vertices of a tile's patches, one patch after another.
fn vertices(patches: &[HorizonPatch]) -> Vec<TerrainVertex> {
    let heights = patches.iter().flat_map(|patch| &patch.heights);
    heights.map(|&height| TerrainVertex { height: height.into(), bytes: [0; 4] }).collect()
}

impl HorizonPainter {
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let Some(depths) = context.horizon.clone() else {
            self.visible.clear();
            self.view_cache.forget();
            return;
        };
        if self.view_cache.is_stale(context, context.scene.tables().terrain.revision) {
            self.cull(context, builder, depths);
        }
        for run in self.visible.chunk_by(|a, b| a.vertex_page == b.vertex_page) {
            let indices = builder.pattern(IndexPattern::Ground(Holes::NONE));
            builder.queue.far(DrawItem {
                pipeline: solid(Program::Silhouette),
                material: None,
                space: Space::Horizon,
                indexed: Some(indices.binding(run[0].vertex_page)),
                elements: indices.elements,
                instances: builder.stream.extend(run.iter().map(|patch| patch.record)),
            });
        }
    }

    /// Marks what the last cull found as seen in this frame, which may have skipped its own.
    pub fn mark_seen(&self, builder: &mut FrameBuilder) {
        for patch in &self.visible {
            builder.resources.meshes.mark_seen(patch.owner, 0, builder.uploader.frame);
        }
    }

    fn cull(&mut self, context: &FrameContext, builder: &mut FrameBuilder, depths: Range<f32>) {
        const REACH: i32 = TILES as i32;
        self.visible.clear();
        let camera = &context.view.camera;
        let frustum = camera.frustum(context.view.size, depths.start, depths.end);
        let eye_tile = ((HALF_EXTENT - camera.eye.truncate()) / TILE_SIZE).floor().as_ivec2();
        for row in eye_tile.x - REACH..=eye_tile.x + REACH {
            for column in eye_tile.y - REACH..=eye_tile.y + REACH {
                if let Some(tile) = TileId::new(column as u32, row as u32)
                    && let Some(patches) = context.scene.tables().horizon.get(&tile)
                {
                    self.cull_tile(context, builder, &frustum, patches);
                }
            }
        }
    }

    fn cull_tile(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        frustum: &Frustum,
        patches: &HorizonPatches,
    ) {
        for (patch, index) in patches.iter().zip(0..) {
            if !frustum.sees(patch.bounds) || !context.visibility.sees_outdoors(patch.bounds) {
                continue;
            }
            let mesh = builder.mesh(patches, 0, || (vertices(&patches[..]), [])).binding;
            let record = ChunkRecord {
                corner: context.corner(patch.first) * 2,
                vertices: mesh.base_vertex + index * VERTICES as u32,
                space: Space::Horizon as u32,
                ..ChunkRecord::default()
            };
            let vertex_page = mesh.vertex_page;
            self.visible.push(VisiblePatch { record, owner: patches.id(), vertex_page });
        }
    }
}
