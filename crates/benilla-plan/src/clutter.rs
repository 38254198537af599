//! Draws the ground clutter of the chunks near the eye, as instances of its models.
//!
//! A draw binds one page of the heap, and that is the page of its tufts. So the vertices of the
//! models, which are few, go into each frame's stream.

use benilla_frame::codes::Space;
use benilla_frame::layout::TuftVertex;
use benilla_frame::{Blend, Cull, Depth, Pipeline, Program};
use benilla_math::clutter;
use benilla_math::grid::{CHUNK_SIZE, ChunkId};
use benilla_math::order::KeyDepth;
use benilla_scene::{Model, Vertex, limits};
use rustc_hash::FxHashMap;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::mesh_cache::{MeshBinding, MeshOffsets};
use crate::queue::DrawItem;
use crate::tuft_cache::TuftCache;

/// A chunk out of view keeps its tufts while its middle is this near the eye along the ground, so
/// that a camera which turns scatters nothing again.
const KEEP_DISTANCE: f64 = 5.0 * CHUNK_SIZE;

/// The part under which a model's indices alone are resident. Part 0 is its whole mesh.
const INDICES_PART: usize = 1;

const PIPELINE: Pipeline = Pipeline {
    program: Program::Clutter,
    blend: Blend::Alpha,
    depth: Depth::SOLID,
    cull: Cull::None,
};

/// A chunk whose tufts may show. These sort far to near, and then in map order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct NearChunk {
    depth: KeyDepth,
    id: ChunkId,
}

/// The meshes of the models that this frame has drawn tufts of, by the ids of the models.
#[derive(Debug, Default)]
struct TuftMeshes(FxHashMap<u64, MeshOffsets>);

impl TuftMeshes {
    /// A model's resident indices, with the place of its vertices in this frame's stream.
    fn get(&mut self, builder: &mut FrameBuilder, model: &Model) -> MeshOffsets {
        *self.0.entry(model.data().id()).or_insert_with(|| {
            let desc = model.desc();
            let indices_alone = || (Vec::<TuftVertex>::new(), &desc.indices);
            let mut mesh = builder.mesh(model.data(), INDICES_PART, indices_alone);
            let vertices = builder.stream.extend(desc.vertices.iter().map(tuft_vertex));
            mesh.binding.base_vertex = vertices.start;
            mesh
        })
    }
}

fn tuft_vertex(vertex: &Vertex) -> TuftVertex {
    TuftVertex { position: vertex.position, uv: vertex.uv[0], ..TuftVertex::default() }
}

#[derive(Debug, Default)]
pub(crate) struct ClutterPainter {
    pub tufts: TuftCache,
    near_chunks: Vec<NearChunk>,
    meshes: TuftMeshes,
}

impl ClutterPainter {
    /// Queues the clutter in view, and frees the tufts of chunks that the eye has left behind.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        if context.view.show.clutter && !context.view.camera.is_parallel() {
            self.cull(context);
            self.meshes.0.clear();
            for index in 0..self.near_chunks.len() {
                if builder.is_within_limits() {
                    self.queue_chunk(context, builder, self.near_chunks[index].id);
                }
            }
        }
        let eye = context.view.camera.eye.truncate();
        let is_near = |id: ChunkId| {
            id.center().distance(eye) < KEEP_DISTANCE && context.scene.chunk(id).is_some()
        };
        let heap = &mut builder.resources.meshes.vertices;
        self.tufts.free_distant(heap, builder.uploader.frame, is_near);
    }

    /// Finds the chunks whose tufts may show. A tuft can be in view when its ground is not.
    fn cull(&mut self, context: &FrameContext) {
        let camera = &context.view.camera;
        let far = camera.far_clip.min(clutter::LAST_VISIBLE_DEPTH);
        let frustum = camera.frustum(context.view.size, camera.near(), far);
        self.near_chunks.clear();
        for tile in context.scene.tiles() {
            for (number, tuft_bounds) in tile.visible_clutter(&frustum) {
                let ground = tile.summaries()[usize::from(number)].ground;
                let depth = context.depth(ground.center());
                let is_near = clutter::is_chunk_near(depth, ground.half_size().length());
                if is_near && context.visibility.sees_outdoors(tuft_bounds) {
                    let id = tile.id().chunk(number);
                    self.near_chunks.push(NearChunk { depth: KeyDepth::new(depth), id });
                }
            }
        }
        self.near_chunks.sort_unstable();
    }

    /// Queues one draw for each batch of each model that grows on a chunk.
    fn queue_chunk(&mut self, context: &FrameContext, builder: &mut FrameBuilder, id: ChunkId) {
        let Some(tile) = context.scene.tile(id.tile()) else { return };
        let Some(chunk) = context.scene.chunk(id) else { return };
        let Some(clutter) = &chunk.clutter else { return };
        let summary = &tile.summaries()[usize::from(id.number())];
        let tufts = self.tufts.tufts(context, builder, id, chunk, summary);

        for run in &tufts.runs {
            let Some(model) = clutter.models().nth(run.model) else { continue };
            builder.stats.tufts += run.records.len();
            let count = builder.stats.tufts as u64;
            builder.uploader.check_limit("tufts in view", count, limits::TUFTS as u64);
            let batches = &model.desc().batches;
            if !builder.has_room_for(batches.len()) {
                return;
            }
            let mesh = self.meshes.get(builder, model);
            let binding = MeshBinding { vertex_page: tufts.records.page, ..mesh.binding };
            for batch in batches {
                let stage = &batch.stage;
                let material =
                    builder.material(&stage.texture, stage.wrap, context.view.anisotropy);
                builder.queue.clutter(DrawItem {
                    pipeline: PIPELINE,
                    material: Some(material),
                    space: Space::World,
                    indexed: Some(binding),
                    elements: mesh.elements(&batch.indices),
                    instances: run.records.clone(),
                });
            }
        }
    }
}
