//! Draws the horizon's patches with the pattern of a chunk.

use std::ops::Range;

use benilla_frame::Program;
use benilla_frame::codes::Space;
use benilla_frame::layout::{ChunkRecord, TerrainVertex};
use benilla_math::grid::{HALF_EXTENT, TILE_SIZE, TileId};
use benilla_math::horizon::TILES;
use benilla_math::terrain::{Holes, VERTICES};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::queue::{DrawItem, solid};
use crate::resources::IndexPattern;
use crate::view_cache::ViewCache;

#[derive(Debug, Default)]
pub(crate) struct HorizonPainter {
    seen: Vec<ChunkRecord>,
    /// The revision of the terrain.
    view_cache: ViewCache<u64>,
}

impl HorizonPainter {
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let Some(depths) = context.horizon.clone() else { return };
        if self.view_cache.is_stale(context, context.scene.tables().terrain.revision) {
            self.cull(context, builder, depths);
        }
        let FrameBuilder { recorder, resources, stream, queue, frame, .. } = builder;
        if !self.seen.is_empty() {
            queue.far(DrawItem {
                pipeline: solid(Program::Silhouette),
                material: None,
                space: Space::Horizon,
                indexed: Some(0),
                elements: resources.pattern(recorder, IndexPattern::Ground(Holes::NONE), *frame),
                instances: stream.extend(self.seen.iter().copied()),
            });
        }
    }

    fn cull(&mut self, context: &FrameContext, builder: &mut FrameBuilder, depths: Range<f32>) {
        self.seen.clear();
        let frustum = context.view.camera.frustum(context.view.size, depths.start, depths.end);
        let eye =
            ((HALF_EXTENT - context.view.camera.eye.truncate()) / TILE_SIZE).floor().as_ivec2();
        let around =
            |center: i32| (center - TILES as i32..=center + TILES as i32).map(|at| at as u32);
        let tiles =
            around(eye.x).flat_map(|row| around(eye.y).filter_map(move |c| TileId::new(c, row)));
        for patches in tiles.filter_map(|tile| context.scene.tables().horizon.get(&tile)) {
            for (patch, at) in
                patches.iter().zip(0..).filter(|(patch, _)| frustum.sees(patch.bounds))
            {
                let mesh = builder.resources.mesh(&mut builder.recorder, (patches, 0), || {
                    let vertex = |&z: &i16| TerrainVertex { height: z.into(), normal: [0; 4] };
                    (patches.iter().flat_map(|patch| &patch.heights).map(vertex).collect(), [])
                });
                self.seen.push(ChunkRecord {
                    corner: context.corner(patch.first) * 2,
                    vertices: mesh.vertices + at * VERTICES as u32,
                    space: Space::Horizon as u32,
                    ..ChunkRecord::default()
                });
            }
        }
    }
}
