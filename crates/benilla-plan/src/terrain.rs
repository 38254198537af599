//! Culls chunks one by one, uploads those in view, and draws them as instances, near to far.

use benilla_frame::codes::{NONE, Space};
use benilla_frame::layout::{Chosen, ChunkRecord, TerrainVertex, chosen};
use benilla_frame::{GroupId, Program};
use benilla_math::grid::{CHUNK_SIZE, CHUNKS_PER_MAP, ChunkId};
use benilla_math::terrain::{Holes, MAX_LAYERS, VERTICES};
use benilla_math::{light, terrain};
use benilla_scene::Chunk;
use benilla_scene::low_level::{ChunkRevisions, ChunkSummary, Scene, WeldedChunk};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::builder::FrameBuilder;
use crate::chunk_materials::{ChunkMaterial, ChunkMaterials};
use crate::context::FrameContext;
use crate::heap::HeapRange;
use crate::liquids;
use crate::liquids::{LiquidPainter, WetChunk};
use crate::queue::{DrawItem, solid};
use crate::resources::IndexPattern;
use crate::view_cache::ViewCache;

/// Chunks are batched within bands of depth, each twice as deep as the last. This is the first.
const NEAREST_BAND: f32 = 64.0;
/// In so many bands, each chunk is a draw of its own.
const NEAR_BANDS: u32 = 2;
/// Chunks that are all fog come after every band.
const FOGGED_BAND: u32 = u32::BITS + 1;
/// Enough for every chunk of a map.
const PLACE_BITS: u32 = 2 * CHUNKS_PER_MAP.ilog2();

/// What the device holds of one chunk.
#[derive(Debug, Default)]
struct ResidentChunk {
    /// What the parts below were made from.
    revisions: ChunkRevisions,
    vertices: HeapRange,
    surface: Option<ChunkMaterial>,
    /// The mesh revision and the placement of lights for which `lights` were chosen.
    chosen_for: [u64; 2],
    lights: Chosen,
    liquids: Vec<(HeapRange, IndexPattern)>,
}

/// A chunk in view.
#[derive(Debug)]
struct VisibleChunk {
    record: ChunkRecord,
    program: Program,
    material: Option<GroupId>,
    holes: Holes,
    /// Roughly how much of the picture it takes, if it is near.
    share: Option<f32>,
}

impl VisibleChunk {
    /// Orders by band, then brings together what can be batched, then goes near to far. Only the
    /// `place` at its end has to be exact.
    fn key(&self, band: u32, depth: f32, place: usize) -> u64 {
        let material = self.material.map_or(0, |group| group.index() as u16);
        let batch = (band << 16 | u32::from(material)) << 1 | u32::from(self.holes != Holes::NONE);
        (u64::from(batch) << 16 | u64::from(depth.to_bits() >> 16)) << PLACE_BITS | place as u64
    }
}

#[derive(Debug, Default)]
pub(crate) struct TerrainPainter {
    /// By tile identity, then by chunk number.
    tiles: FxHashMap<u64, Vec<ResidentChunk>>,
    surfaces: ChunkMaterials,
    vertex_bytes: usize,
    seen: Vec<VisibleChunk>,
    /// The key of each of `seen`.
    order: Vec<u64>,
    wet: Vec<WetChunk>,
    /// The revisions of terrain and lights, the fog's end, anisotropy, and whether water shows.
    view_cache: ViewCache<([u64; 2], f32, u8, bool)>,
}

impl ResidentChunk {
    /// The place of its vertices. `bytes` counts those of all chunks.
    #[inline]
    fn vertices<'a>(
        &mut self,
        placed: impl Fn() -> &'a WeldedChunk,
        revision: u64,
        builder: &mut FrameBuilder,
        bytes: &mut usize,
    ) -> u32 {
        if self.revisions.mesh != revision {
            self.revisions.mesh = revision;
            self.upload_vertices(placed(), builder, bytes);
        }
        self.vertices.first
    }

    #[cold]
    fn upload_vertices(
        &mut self,
        placed: &WeldedChunk,
        builder: &mut FrameBuilder,
        bytes: &mut usize,
    ) {
        let vertices: [_; VERTICES] = std::array::from_fn(|at| {
            let [x, y, z] = placed.chunk.normals[at];
            TerrainVertex { height: placed.welded[at], normal: [x, y, z, 0] }
        });
        *bytes += size_of_val(&vertices) - self.vertices.bytes();
        builder.resources.vertices.free(&mut self.vertices);
        self.vertices = builder.resources.add_vertices(&mut builder.recorder, &vertices);
    }

    #[inline]
    fn surface<'a>(
        &mut self,
        (placed, revision): (impl Fn() -> &'a WeldedChunk, u64),
        anisotropy: u8,
        surfaces: &mut ChunkMaterials,
        builder: &mut FrameBuilder,
    ) -> ChunkMaterial {
        if self.revisions.surface != revision {
            self.revisions.surface = revision;
            surfaces.free(self.surface.take());
        }
        match self.surface {
            Some(surface) if surface.anisotropy == anisotropy => surface,
            kept => *self.surface.insert(surfaces.make(&placed().chunk, kept, anisotropy, builder)),
        }
    }

    #[inline]
    fn lights(&mut self, at: ChunkId, summary: &ChunkSummary, scene: &Scene) -> Chosen {
        let now = [summary.revisions.mesh, scene.tables().lights.placement];
        if self.chosen_for != now {
            let (low, high) = (summary.ground.min.z, summary.ground.max.z);
            let nearest =
                scene.tables().lights.for_chunk(at.anchor(low, high), light::reach(high - low));
            (self.chosen_for, self.lights) = (now, chosen(&nearest));
        }
        self.lights
    }

    fn liquids(
        &mut self,
        chunk: &Chunk,
        revision: u64,
        builder: &mut FrameBuilder,
    ) -> &[(HeapRange, IndexPattern)] {
        if std::mem::replace(&mut self.revisions.liquids, revision) != revision {
            self.free_liquids(builder);
            self.liquids.extend(chunk.liquids.iter().map(|liquid| {
                let vertices = liquids::vertices(liquid, benilla_math::water::UV_PER_CELL);
                let wet = liquid.wet.iter().rfold(0, |bits, &wet| bits << 1 | u64::from(wet));
                (
                    builder.resources.add_vertices(&mut builder.recorder, &vertices),
                    IndexPattern::Wet(wet),
                )
            }));
        }
        &self.liquids
    }

    fn free_liquids(&mut self, builder: &mut FrameBuilder) {
        self.liquids.drain(..).for_each(|(mut span, _)| builder.resources.vertices.free(&mut span));
    }
}

/// Adds what the general program needs to a chunk's record.
fn animate(
    record: &mut ChunkRecord,
    chunk: &Chunk,
    context: &FrameContext,
    builder: &mut FrameBuilder,
) {
    let mut offsets = [Vec2::ZERO; MAX_LAYERS];
    for (at, layer) in chunk.showing_layers().enumerate() {
        offsets[at] = terrain::layer_scroll(layer.scroll, context.scene.time().as_secs_f64());
        record.unlit |= u32::from(layer.unlit) << at;
    }
    record.scroll = builder.stream.extend(bytemuck::cast::<_, [Vec4; 2]>(offsets)).start;
}

impl TerrainPainter {
    /// Queues the chunks in view, and hands their liquids over.
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        liquids: &mut LiquidPainter,
    ) {
        let FrameContext { scene, view, .. } = context;
        let revisions = [scene.tables().terrain.revision, scene.tables().lights.placement];
        if self
            .view_cache
            .is_stale(context, (revisions, context.fog().end, view.anisotropy, view.show.water))
        {
            self.cull(context, builder);
        }
        builder.stats.chunks = self.seen.len();
        self.queue(builder);
        self.wet.iter().for_each(|wet| liquids.add_chunk(context, wet));
    }

    fn cull(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.seen.clear();
        self.order.clear();
        self.wet.clear();
        let fog = context.fog();
        for tile in context.scene.tiles().filter(|tile| context.frustum.sees(tile.bounds())) {
            let residents = self.tiles.entry(tile.identity()).or_default();
            residents.resize_with(tile.welded_chunks().len(), ResidentChunk::default);
            tile.visible(&context.frustum, |at, summary| {
                let (number, ChunkSummary { ground, holes, revisions }) =
                    (usize::from(at.number()), *summary);
                // A chunk in view is there. Not looking keeps its memory out of the cache.
                let placed =
                    || tile.welded_chunks()[number].as_ref().expect("its ground is not empty");
                let resident = &mut residents[number];
                let record = ChunkRecord {
                    corner: context.corner(at) * 2,
                    vertices: resident.vertices(
                        placed,
                        revisions.mesh,
                        builder,
                        &mut self.vertex_bytes,
                    ),
                    lights: [NONE; 3],
                    space: Space::World as u32,
                    ..ChunkRecord::default()
                };
                let mut seen = VisibleChunk {
                    record,
                    program: Program::Silhouette,
                    material: None,
                    holes,
                    share: None,
                };
                let depth = context.nearest(ground).max(0.0);
                let mut band = FOGGED_BAND;
                if fog.visibility(depth) > 0.0 {
                    let (source, anisotropy) =
                        ((placed, revisions.surface), context.view.anisotropy);
                    let surface = resident.surface(source, anisotropy, &mut self.surfaces, builder);
                    (seen.program, seen.material) = (surface.program, Some(surface.material));
                    (seen.record.map, seen.record.sizes) = (surface.slot.index, surface.sizes);
                    seen.record.lights = resident.lights(at, summary, context.scene);
                    if surface.program == Program::TerrainGeneral {
                        animate(&mut seen.record, &placed().chunk, context, builder);
                        // Its record names a place in this frame's stream.
                        self.view_cache.forget();
                    }
                    band = u32::BITS - ((depth / NEAREST_BAND) as u32).leading_zeros();
                    let spread = depth + CHUNK_SIZE as f32;
                    seen.share = (band < NEAR_BANDS).then(|| 1.0 / (spread * spread));
                }
                self.order.push(seen.key(band, depth, self.seen.len()));
                self.seen.push(seen);
            });
            let wet = tile
                .wet_chunks()
                .iter()
                .filter(|(_, it)| context.view.show.water && context.frustum.sees(*it));
            for &(number, _) in wet {
                let (at, number) = (tile.id().chunk(number), usize::from(number));
                let (Some(placed), summary) =
                    (&tile.welded_chunks()[number], &tile.summaries()[number])
                else {
                    continue;
                };
                let lights = residents[number].lights(at, summary, context.scene);
                let held =
                    residents[number].liquids(&placed.chunk, summary.revisions.liquids, builder);
                for (liquid, (vertices, pattern)) in placed.chunk.liquids.iter().zip(held) {
                    let (kind, vertices) = (liquid.kind, vertices.first);
                    self.wet.push(WetChunk { at, kind, vertices, pattern: *pattern, lights });
                }
            }
        }
        self.order.sort_unstable();
    }

    fn queue(&self, builder: &mut FrameBuilder) {
        let seen = |key: &u64| &self.seen[(key % (1 << PLACE_BITS)) as usize];
        let batch = |key: &u64| (seen(key).program, seen(key).material, seen(key).holes);
        let alike = |a: &u64, b: &u64| seen(a).share.is_none() && batch(a) == batch(b);
        for run in self.order.chunk_by(alike) {
            let VisibleChunk { program, material, holes, share, .. } = *seen(&run[0]);
            let FrameBuilder { recorder, resources, stream, queue, frame, .. } = builder;
            let item = DrawItem {
                pipeline: solid(program),
                material,
                space: Space::World,
                indexed: Some(0),
                elements: resources.pattern(recorder, IndexPattern::Ground(holes), *frame),
                instances: stream.extend(run.iter().map(|key| seen(key).record)),
            };
            match share {
                Some(share) => queue.near(item, share),
                None => queue.far(item),
            }
        }
    }

    /// Frees the chunks of tiles that have left the scene.
    pub fn sweep(&mut self, scene: &Scene, builder: &mut FrameBuilder) {
        let gone =
            |identity: &u64, _: &mut _| scene.tiles().all(|tile| tile.identity() != *identity);
        for mut resident in self.tiles.extract_if(gone).flat_map(|(_, residents)| residents) {
            self.vertex_bytes -= resident.vertices.bytes();
            builder.resources.vertices.free(&mut resident.vertices);
            resident.free_liquids(builder);
            self.surfaces.free(resident.surface);
        }
    }

    /// The bytes that chunks take on the device.
    pub fn bytes(&self) -> usize {
        self.vertex_bytes + self.surfaces.bytes()
    }
}
