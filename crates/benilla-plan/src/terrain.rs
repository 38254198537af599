//! Culls chunks one by one, uploads those in view, and draws them as instances, near to far.

use benilla_frame::codes::{FIRST_UNLIT_BIT, NONE, Space};
use benilla_frame::layout::ChunkRecord;
use benilla_frame::{GroupId, Program};
use benilla_math::grid::{CHUNK_SIZE, CHUNKS_PER_MAP};
use benilla_math::terrain;
use benilla_math::terrain::{Holes, MAX_LAYERS};
use benilla_scene::low_level::ChunkSummary;
use benilla_scene::{Chunk, Tile};
use glam::{Vec2, Vec4};

use crate::builder::FrameBuilder;
use crate::chunk_cache::ChunkCache;
use crate::context::FrameContext;
use crate::heap::HeapPageId;
use crate::liquids::{ChunkLiquid, LiquidPainter};
use crate::mesh_cache::IndexPattern;
use crate::overlays::ground::{self, DrawnChunk};
use crate::queue::{DrawItem, solid};
use crate::view_cache::ViewCache;

/// Chunks are batched within bands of depth, each twice as deep as the last. This is the depth of
/// the first, in yards.
const NEAREST_BAND: f32 = 64.0;
/// In this many of the nearest bands, each chunk is a draw of its own.
const NEAR_BANDS: u32 = 2;
/// Chunks that are all fog come after every band.
const FOGGED_BAND: u32 = u32::BITS + 1;

/// What chunks must share to be instances of one draw.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ChunkBatch {
    program: Program,
    material: Option<GroupId>,
    holes: Holes,
    vertex_page: HeapPageId,
}

#[derive(Debug)]
struct VisibleChunk {
    record: ChunkRecord,
    batch: ChunkBatch,
    /// Roughly how much of the picture the chunk takes, if it is near.
    share: Option<f32>,
}

/// A chunk's place in the order of drawing: by band, then by batch, then near to far.
///
/// Only the chunk's index is exact. The other parts are cut short, which at worst splits a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ChunkOrder(u64);

impl ChunkOrder {
    /// Enough for every chunk of a map.
    const INDEX_BITS: u32 = 2 * CHUNKS_PER_MAP.ilog2();

    #[inline]
    fn new(band: u32, batch: &ChunkBatch, material: u16, depth: f32, index: usize) -> Self {
        Self(band.into())
            .then(5, batch.vertex_page.index() as u64)
            .then(16, material.into())
            .then(1, (batch.holes != Holes::NONE).into())
            .then(16, (depth.to_bits() >> 16).into())
            .then(Self::INDEX_BITS, index as u64)
    }

    /// Appends the low `bits` of `part`, which breaks ties of the parts before it.
    #[inline]
    fn then(self, bits: u32, part: u64) -> Self {
        Self(self.0 << bits | (part % (1 << bits)))
    }

    /// The chunk's index in the list of visible chunks.
    #[inline]
    fn index(self) -> usize {
        (self.0 % (1 << Self::INDEX_BITS)) as usize
    }
}

/// Numbers the materials of a cull in the order in which it meets them. Their ids would make the
/// order of drawing depend on earlier frames, and with four samples some drivers show that order.
#[derive(Debug, Default)]
struct MaterialNumbers {
    /// By the index of a material's group. It is 0 for one that has not been met.
    numbers: Vec<u16>,
    last: u16,
}

impl MaterialNumbers {
    fn clear(&mut self) {
        self.numbers.fill(0);
        self.last = 0;
    }

    #[inline]
    fn of(&mut self, material: GroupId) -> u16 {
        let index = material.index();
        if index >= self.numbers.len() {
            self.numbers.resize(index + 1, 0);
        }
        if self.numbers[index] == 0 {
            self.last = self.last.saturating_add(1);
            self.numbers[index] = self.last;
        }
        self.numbers[index]
    }
}

/// What a cull of the terrain depends on, besides the camera.
#[derive(Debug, PartialEq)]
struct TerrainCullInputs {
    terrain_revision: u64,
    light_revision: u64,
    fog_end: f32,
    anisotropy: u8,
    shows_water: bool,
}

#[derive(Debug, Default)]
pub(crate) struct TerrainPainter {
    pub chunks: ChunkCache,
    /// The frame whose cull made the three lists below.
    culled_in: u64,
    visible: Vec<VisibleChunk>,
    order: Vec<ChunkOrder>,
    liquids: Vec<ChunkLiquid>,
    material_numbers: MaterialNumbers,
    view_cache: ViewCache<TerrainCullInputs>,
}

/// Adds what the general program needs to a chunk's record: unlit layers, and their scrolling.
fn add_layer_effects(
    record: &mut ChunkRecord,
    chunk: &Chunk,
    context: &FrameContext,
    builder: &mut FrameBuilder,
) {
    let mut offsets = [Vec2::ZERO; MAX_LAYERS];
    for (index, layer) in chunk.showing_layers().enumerate() {
        offsets[index] = terrain::layer_scroll(layer.scroll, context.scene.time().as_secs_f64());
        record.layer_flags |= u32::from(layer.unlit) << (FIRST_UNLIT_BIT as usize + index);
    }
    record.scroll = builder.stream.extend(bytemuck::cast::<_, [Vec4; 2]>(offsets)).start;
}

impl TerrainPainter {
    /// Queues the chunks in view, and hands their liquids to `liquids`.
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        liquids: &mut LiquidPainter,
    ) {
        let inputs = TerrainCullInputs {
            terrain_revision: context.scene.tables().terrain.revision,
            light_revision: context.lights().revision,
            fog_end: context.fog().end,
            anisotropy: context.view.anisotropy,
            shows_water: context.view.show.water,
        };
        if self.view_cache.is_stale(context, inputs) {
            self.cull(context, builder);
        }
        builder.stats.chunks = self.visible.len();
        self.queue(builder);
        ground::paint(context, builder, self.chunks_before_fog());
        for liquid in &self.liquids {
            liquids.add_chunk(context, liquid);
        }
    }

    /// The chunks in view that are not all fog.
    fn chunks_before_fog(&self) -> impl Iterator<Item = DrawnChunk> + Clone {
        let clear = self.visible.iter().filter(|chunk| chunk.batch.program != Program::Silhouette);
        clear.map(|&VisibleChunk { record, batch, .. }| DrawnChunk {
            record,
            holes: batch.holes,
            vertex_page: batch.vertex_page,
        })
    }

    /// Marks what the last cull found as seen in this frame, which may have skipped its own.
    pub fn mark_seen(&mut self, builder: &mut FrameBuilder) {
        let textures = &mut builder.resources.textures;
        self.chunks.mark_seen(self.culled_in, builder.uploader.frame, textures);
    }

    fn cull(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.culled_in = builder.uploader.frame;
        self.visible.clear();
        self.order.clear();
        self.liquids.clear();
        self.material_numbers.clear();
        for tile in context.scene.tiles() {
            if context.sees_outdoors(tile.bounds()) && !builder.uploader.has_failed() {
                self.cull_ground(context, builder, tile);
                if context.view.show.water && !tile.wet_chunks().is_empty() {
                    self.cull_liquids(context, builder, tile);
                }
            }
        }
        self.order.sort_unstable();
    }

    fn cull_ground(&mut self, context: &FrameContext, builder: &mut FrameBuilder, tile: &Tile) {
        let fog = context.fog();
        let anisotropy = context.view.anisotropy;
        let (residents, storage) = self.chunks.tile(tile, self.culled_in);
        tile.visible(&context.frustum, |at, summary| {
            let ChunkSummary { ground, holes, revisions } = *summary;
            if !context.visibility.sees_outdoors(ground) {
                return;
            }
            let number = usize::from(at.number());
            let chunk = || tile.welded_chunks()[number].as_ref().expect("its ground is in view");
            let resident = &mut residents[number];
            resident.last_seen = self.culled_in;

            let vertices = resident.vertices(chunk, revisions.mesh, storage, builder);
            let mut record = ChunkRecord {
                corner: context.corner(at) * 2,
                vertices: vertices.first,
                lights: [NONE; 3],
                space: Space::World as u32,
                ..ChunkRecord::default()
            };
            let mut batch = ChunkBatch {
                program: Program::Silhouette,
                material: None,
                holes,
                vertex_page: vertices.page,
            };
            let mut band = FOGGED_BAND;
            let mut share = None;
            let depth = context.nearest_depth(ground).max(0.0);
            if fog.visibility(depth) > 0.0 {
                let material =
                    resident.material(chunk, revisions.surface, anisotropy, storage, builder);
                batch.program = material.program;
                batch.material = Some(material.group);
                record.map = material.slot.index;
                record.sizes = material.sizes;
                record.layer_flags = material.matte.into();
                record.colors = resident.colors();
                record.lights = resident.lights(at, summary, context.lights());
                if material.program == Program::TerrainGeneral {
                    add_layer_effects(&mut record, &chunk().chunk, context, builder);
                    // The record now points into this frame's stream, so no later frame can use it.
                    self.view_cache.forget();
                }
                band = u32::BITS - ((depth / NEAREST_BAND) as u32).leading_zeros();
                let far_depth = depth + CHUNK_SIZE as f32;
                share = (band < NEAR_BANDS).then(|| 1.0 / (far_depth * far_depth));
            }
            let material = batch.material.map_or(0, |group| self.material_numbers.of(group));
            self.order.push(ChunkOrder::new(band, &batch, material, depth, self.visible.len()));
            self.visible.push(VisibleChunk { record, batch, share });
        });
    }

    fn cull_liquids(&mut self, context: &FrameContext, builder: &mut FrameBuilder, tile: &Tile) {
        let (residents, _) = self.chunks.tile(tile, self.culled_in);
        for &(number, bounds) in tile.wet_chunks() {
            if !context.sees_outdoors(bounds) {
                continue;
            }
            let at = tile.id().chunk(number);
            let number = usize::from(number);
            let Some(welded) = &tile.welded_chunks()[number] else { continue };
            let summary = &tile.summaries()[number];
            let resident = &mut residents[number];
            resident.last_seen = self.culled_in;
            let lights = resident.lights(at, summary, context.lights());
            let uploaded = resident.liquids(&welded.chunk, summary.revisions.liquids, builder);
            for (layer, (liquid, uploaded)) in (0..).zip(welded.chunk.liquids.iter().zip(uploaded))
            {
                self.liquids.push(ChunkLiquid {
                    at,
                    layer,
                    kind: liquid.kind,
                    vertex_page: uploaded.vertices.page,
                    first_vertex: uploaded.vertices.first,
                    cells: uploaded.cells,
                    lights,
                });
            }
        }
    }

    fn queue(&self, builder: &mut FrameBuilder) {
        let chunk = |order: &ChunkOrder| &self.visible[order.index()];
        let share_a_draw = |a: &ChunkOrder, b: &ChunkOrder| {
            chunk(a).share.is_none() && chunk(a).batch == chunk(b).batch
        };
        for run in self.order.chunk_by(share_a_draw) {
            let VisibleChunk { batch, share, .. } = *chunk(&run[0]);
            let indices = builder.pattern(IndexPattern::Ground(batch.holes));
            let item = DrawItem {
                pipeline: solid(batch.program),
                material: batch.material,
                space: Space::World,
                indexed: Some(indices.binding(batch.vertex_page)),
                elements: indices.elements,
                instances: builder.stream.extend(run.iter().map(|order| chunk(order).record)),
            };
            match share {
                Some(share) => builder.queue.near(item, share),
                None => builder.queue.far(item),
            }
        }
    }
}
