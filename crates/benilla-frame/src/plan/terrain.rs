//! Culls chunks one by one, uploads those in view, and draws them as instances, near to far.

use benilla_math::grid::{CHUNK_SIZE, CHUNKS_PER_MAP, ChunkId};
use benilla_math::light;
use benilla_math::terrain::{self, Holes, MAX_LAYERS, VERTICES};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::heap::Span;
use super::liquids::{self, Liquids, WetChunk};
use super::memo::Memo;
use super::painter::Painter;
use super::queue::{Item, solid};
use super::shot::Shot;
use super::store::Pattern;
use super::surfaces::{Surface, Surfaces};
use crate::frame::{GroupId, Program};
use crate::layout::{Chosen, ChunkRecord, NONE, Space, TerrainVertex, chosen};
use crate::scene::{Placed, Revisions, Summary};
use crate::{Chunk, Scene};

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
struct Resident {
    /// What the parts below were made from.
    revisions: Revisions,
    vertices: Span,
    surface: Option<Surface>,
    /// The mesh revision and the placement of lights for which `lights` were chosen.
    chosen_for: [u64; 2],
    lights: Chosen,
    liquids: Vec<(Span, Pattern)>,
}

/// A chunk in view.
#[derive(Debug)]
struct Seen {
    record: ChunkRecord,
    program: Program,
    material: Option<GroupId>,
    holes: Holes,
    /// Roughly how much of the picture it takes, if it is near.
    share: Option<f32>,
}

impl Seen {
    /// Orders by band, then brings together what can be batched, then goes near to far. Only the
    /// `place` at its end has to be exact.
    fn key(&self, band: u32, depth: f32, place: usize) -> u64 {
        let material = self.material.map_or(0, |group| group.index() as u16);
        let batch = (band << 16 | u32::from(material)) << 1 | u32::from(self.holes != Holes::NONE);
        (u64::from(batch) << 16 | u64::from(depth.to_bits() >> 16)) << PLACE_BITS | place as u64
    }
}

#[derive(Debug, Default)]
pub(super) struct Terrain {
    /// By tile identity, then by chunk number.
    tiles: FxHashMap<u64, Vec<Resident>>,
    surfaces: Surfaces,
    vertex_bytes: usize,
    seen: Vec<Seen>,
    /// The key of each of `seen`.
    order: Vec<u64>,
    wet: Vec<WetChunk>,
    /// The revisions of terrain and lights, the fog's end, anisotropy, and whether water shows.
    memo: Memo<([u64; 2], f32, u8, bool)>,
}

impl Resident {
    /// The place of its vertices. `bytes` counts those of all chunks.
    #[inline]
    fn vertices<'a>(
        &mut self,
        placed: impl Fn() -> &'a Placed,
        revision: u64,
        painter: &mut Painter,
        bytes: &mut usize,
    ) -> u32 {
        if self.revisions.mesh != revision {
            self.revisions.mesh = revision;
            self.upload_vertices(placed(), painter, bytes);
        }
        self.vertices.first
    }

    #[cold]
    fn upload_vertices(&mut self, placed: &Placed, painter: &mut Painter, bytes: &mut usize) {
        let vertices: [_; VERTICES] = std::array::from_fn(|at| {
            let [x, y, z] = placed.chunk.normals[at];
            TerrainVertex { height: placed.welded[at], normal: [x, y, z, 0] }
        });
        *bytes += size_of_val(&vertices) - self.vertices.bytes();
        painter.store.vertices.free(&mut self.vertices);
        self.vertices = painter.store.add_vertices(&mut painter.recorder, &vertices);
    }

    #[inline]
    fn surface<'a>(
        &mut self,
        (placed, revision): (impl Fn() -> &'a Placed, u64),
        anisotropy: u8,
        surfaces: &mut Surfaces,
        painter: &mut Painter,
    ) -> Surface {
        if self.revisions.surface != revision {
            self.revisions.surface = revision;
            surfaces.free(self.surface.take());
        }
        match self.surface {
            Some(surface) if surface.anisotropy == anisotropy => surface,
            kept => *self.surface.insert(surfaces.make(&placed().chunk, kept, anisotropy, painter)),
        }
    }

    #[inline]
    fn lights(&mut self, at: ChunkId, summary: &Summary, scene: &Scene) -> Chosen {
        let now = [summary.revisions.mesh, scene.lights.placement];
        if self.chosen_for != now {
            let (low, high) = (summary.ground.min.z, summary.ground.max.z);
            let nearest = scene.lights.for_chunk(at.anchor(low, high), light::reach(high - low));
            (self.chosen_for, self.lights) = (now, chosen(&nearest));
        }
        self.lights
    }

    fn liquids(
        &mut self,
        chunk: &Chunk,
        revision: u64,
        painter: &mut Painter,
    ) -> &[(Span, Pattern)] {
        if std::mem::replace(&mut self.revisions.liquids, revision) != revision {
            self.free_liquids(painter);
            self.liquids.extend(chunk.liquids.iter().map(|liquid| {
                let vertices = liquids::vertices(liquid, benilla_math::water::UV_PER_CELL);
                let wet = liquid.wet.iter().rfold(0, |bits, &wet| bits << 1 | u64::from(wet));
                (painter.store.add_vertices(&mut painter.recorder, &vertices), Pattern::Wet(wet))
            }));
        }
        &self.liquids
    }

    fn free_liquids(&mut self, painter: &mut Painter) {
        self.liquids.drain(..).for_each(|(mut span, _)| painter.store.vertices.free(&mut span));
    }
}

/// Adds what the general program needs to a chunk's record.
fn animate(record: &mut ChunkRecord, chunk: &Chunk, shot: &Shot, painter: &mut Painter) {
    let mut offsets = [Vec2::ZERO; MAX_LAYERS];
    for (at, layer) in chunk.showing_layers().enumerate() {
        offsets[at] = terrain::layer_scroll(layer.scroll, shot.scene.time().as_secs_f64());
        record.unlit |= u32::from(layer.unlit) << at;
    }
    record.scroll = painter.stream.extend(bytemuck::cast::<_, [Vec4; 2]>(offsets)).start;
}

impl Terrain {
    /// Queues the chunks in view, and hands their liquids over.
    pub fn paint(&mut self, shot: &Shot, painter: &mut Painter, liquids: &mut Liquids) {
        let Shot { scene, view, .. } = shot;
        let revisions = [scene.terrain.revision, scene.lights.placement];
        if self.memo.is_stale(shot, (revisions, shot.fog().end, view.anisotropy, view.show.water)) {
            self.cull(shot, painter);
        }
        painter.stats.chunks = self.seen.len();
        self.queue(painter);
        self.wet.iter().for_each(|wet| liquids.add_chunk(shot, wet));
    }

    fn cull(&mut self, shot: &Shot, painter: &mut Painter) {
        self.seen.clear();
        self.order.clear();
        self.wet.clear();
        let fog = shot.fog();
        for tile in shot.scene.tiles().filter(|tile| shot.frustum.sees(tile.bounds())) {
            let residents = self.tiles.entry(tile.identity).or_default();
            residents.resize_with(tile.chunks.len(), Resident::default);
            tile.visible(&shot.frustum, |at, summary| {
                let (number, Summary { ground, holes, revisions }) =
                    (usize::from(at.number()), *summary);
                // A chunk in view is there. Not looking keeps its memory out of the cache.
                let placed = || tile.chunks[number].as_ref().expect("its ground is not empty");
                let resident = &mut residents[number];
                let record = ChunkRecord {
                    corner: shot.corner(at) * 2,
                    vertices: resident.vertices(
                        placed,
                        revisions.mesh,
                        painter,
                        &mut self.vertex_bytes,
                    ),
                    lights: [NONE; 3],
                    space: Space::World as u32,
                    ..ChunkRecord::default()
                };
                let mut seen = Seen {
                    record,
                    program: Program::Silhouette,
                    material: None,
                    holes,
                    share: None,
                };
                let depth = shot.nearest(ground).max(0.0);
                let mut band = FOGGED_BAND;
                if fog.visibility(depth) > 0.0 {
                    let (source, anisotropy) = ((placed, revisions.surface), shot.view.anisotropy);
                    let surface = resident.surface(source, anisotropy, &mut self.surfaces, painter);
                    (seen.program, seen.material) = (surface.program, Some(surface.material));
                    (seen.record.map, seen.record.sizes) = (surface.slot.index, surface.sizes);
                    seen.record.lights = resident.lights(at, summary, shot.scene);
                    if surface.program == Program::TerrainGeneral {
                        animate(&mut seen.record, &placed().chunk, shot, painter);
                        // Its record names a place in this frame's stream.
                        self.memo.forget();
                    }
                    band = u32::BITS - ((depth / NEAREST_BAND) as u32).leading_zeros();
                    let spread = depth + CHUNK_SIZE as f32;
                    seen.share = (band < NEAR_BANDS).then(|| 1.0 / (spread * spread));
                }
                self.order.push(seen.key(band, depth, self.seen.len()));
                self.seen.push(seen);
            });
            let wet =
                tile.wet.iter().filter(|(_, it)| shot.view.show.water && shot.frustum.sees(*it));
            for &(number, _) in wet {
                let (at, number) = (tile.id().chunk(number), usize::from(number));
                let (Some(placed), summary) = (&tile.chunks[number], &tile.summaries[number])
                else {
                    continue;
                };
                let lights = residents[number].lights(at, summary, shot.scene);
                let held =
                    residents[number].liquids(&placed.chunk, summary.revisions.liquids, painter);
                for (liquid, (vertices, pattern)) in placed.chunk.liquids.iter().zip(held) {
                    let (kind, vertices) = (liquid.kind, vertices.first);
                    self.wet.push(WetChunk { at, kind, vertices, pattern: *pattern, lights });
                }
            }
        }
        self.order.sort_unstable();
    }

    fn queue(&self, painter: &mut Painter) {
        let seen = |key: &u64| &self.seen[(key % (1 << PLACE_BITS)) as usize];
        let batch = |key: &u64| (seen(key).program, seen(key).material, seen(key).holes);
        let alike = |a: &u64, b: &u64| seen(a).share.is_none() && batch(a) == batch(b);
        for run in self.order.chunk_by(alike) {
            let Seen { program, material, holes, share, .. } = *seen(&run[0]);
            let Painter { recorder, store, stream, queue, frame, .. } = painter;
            let item = Item {
                pipeline: solid(program),
                material,
                space: Space::World,
                indexed: Some(0),
                elements: store.pattern(recorder, Pattern::Ground(holes), *frame),
                instances: stream.extend(run.iter().map(|key| seen(key).record)),
            };
            match share {
                Some(share) => queue.near(item, share),
                None => queue.far(item),
            }
        }
    }

    /// Frees the chunks of tiles that have left the scene.
    pub fn sweep(&mut self, scene: &Scene, painter: &mut Painter) {
        let gone = |identity: &u64, _: &mut _| scene.tiles().all(|tile| tile.identity != *identity);
        for mut resident in self.tiles.extract_if(gone).flat_map(|(_, residents)| residents) {
            self.vertex_bytes -= resident.vertices.bytes();
            painter.store.vertices.free(&mut resident.vertices);
            resident.free_liquids(painter);
            self.surfaces.free(resident.surface);
        }
    }

    /// The bytes that chunks take on the device.
    pub fn bytes(&self) -> usize {
        self.vertex_bytes + self.surfaces.bytes()
    }
}
