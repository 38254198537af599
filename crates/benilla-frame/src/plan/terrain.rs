//! Culls chunks one by one, uploads those in view, and draws them as instances, near to far.

use benilla_math::grid::{CHUNK_SIZE, ChunkId};
use benilla_math::light;
use benilla_math::terrain::{self, Holes, MAX_LAYERS, VERTICES};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::heap::Span;
use super::liquids::{self, Liquids};
use super::painter::Painter;
use super::queue::{Item, solid};
use super::shot::Shot;
use super::store::Pattern;
use super::surfaces::{Surface, Surfaces};
use crate::frame::{GroupId, Program};
use crate::layout::{Chosen, ChunkRecord, NONE, Space, TerrainVertex, chosen};
use crate::scene::{Placed, Revisions};
use crate::{Bounds, Chunk, Scene};

/// Chunks are batched within bands of depth, each twice as deep as the last. This is the first.
const NEAREST_BAND: f32 = 64.0;

/// In so many bands, each chunk is a draw of its own.
const NEAR_BANDS: u32 = 2;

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

#[derive(Debug, Default)]
pub(super) struct Terrain {
    /// By tile identity, then by chunk number.
    tiles: FxHashMap<u64, Vec<Resident>>,
    surfaces: Surfaces,
    vertex_bytes: usize,
    seen: Vec<Seen>,
    /// Keys that end in a place in `seen`. Chunks that are all fog sort last.
    order: Vec<u128>,
}

impl Resident {
    fn vertices(&mut self, placed: &Placed, painter: &mut Painter, bytes: &mut usize) -> u32 {
        if std::mem::replace(&mut self.revisions.mesh, placed.revisions.mesh)
            != placed.revisions.mesh
        {
            let vertices: [_; VERTICES] = std::array::from_fn(|at| {
                let [x, y, z] = placed.chunk.normals[at];
                TerrainVertex { height: placed.welded[at], normal: [x, y, z, 0] }
            });
            *bytes += size_of_val(&vertices) - self.vertices.bytes();
            painter.store.vertices.free(&mut self.vertices);
            self.vertices = painter.store.add_vertices(&mut painter.recorder, &vertices);
        }
        self.vertices.first
    }

    fn surface(
        &mut self,
        placed: &Placed,
        anisotropy: u8,
        surfaces: &mut Surfaces,
        painter: &mut Painter,
    ) -> Surface {
        let revision = placed.revisions.surface;
        if std::mem::replace(&mut self.revisions.surface, revision) != revision {
            surfaces.free(self.surface.take());
        }
        match self.surface {
            Some(surface) if surface.anisotropy == anisotropy => surface,
            kept => *self.surface.insert(surfaces.make(&placed.chunk, kept, anisotropy, painter)),
        }
    }

    fn lights(&mut self, at: ChunkId, placed: &Placed, ground: Bounds, scene: &Scene) -> Chosen {
        let now = [placed.revisions.mesh, scene.lights.placement];
        if std::mem::replace(&mut self.chosen_for, now) != now {
            let (anchor, range) =
                (at.anchor(ground.min.z, ground.max.z), ground.max.z - ground.min.z);
            self.lights = chosen(&scene.lights.for_chunk(anchor, light::reach(range)));
        }
        self.lights
    }

    fn liquids(&mut self, placed: &Placed, painter: &mut Painter) -> &[(Span, Pattern)] {
        let revision = placed.revisions.liquids;
        if std::mem::replace(&mut self.revisions.liquids, revision) != revision {
            self.free_liquids(painter);
            self.liquids.extend(placed.chunk.liquids.iter().map(|liquid| {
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
        self.seen.clear();
        self.order.clear();
        let fog = shot.fog();
        for tile in shot.scene.tiles().filter(|tile| shot.frustum.sees(tile.bounds())) {
            let residents = self.tiles.entry(tile.identity).or_default();
            residents.resize_with(tile.chunks.len(), Resident::default);
            let boxes = tile.id().chunks().zip(&tile.boxes);
            for (at, &ground) in boxes.filter(|(_, ground)| shot.frustum.sees(**ground)) {
                let number = usize::from(at.number());
                let (Some(placed), resident) = (&tile.chunks[number], &mut residents[number])
                else {
                    continue;
                };
                let record = ChunkRecord {
                    corner: shot.corner(at) * 2,
                    vertices: resident.vertices(placed, painter, &mut self.vertex_bytes),
                    lights: [NONE; 3],
                    space: Space::World as u32,
                    ..ChunkRecord::default()
                };
                let (holes, depth) = (placed.chunk.holes, shot.nearest(ground).max(0.0));
                let mut seen = Seen {
                    record,
                    program: Program::Silhouette,
                    material: None,
                    holes,
                    share: None,
                };
                let mut batch = u64::MAX << 16;
                if fog.visibility(depth) > 0.0 {
                    let anisotropy = shot.view.anisotropy;
                    let surface = resident.surface(placed, anisotropy, &mut self.surfaces, painter);
                    (seen.program, seen.material) = (surface.program, Some(surface.material));
                    seen.record.map = surface.slot.index;
                    seen.record.lights = resident.lights(at, placed, ground, shot.scene);
                    if surface.program == Program::TerrainGeneral {
                        animate(&mut seen.record, &placed.chunk, shot, painter);
                    }
                    let band = u32::BITS - ((depth / NEAREST_BAND) as u32).leading_zeros();
                    seen.share = (band < NEAR_BANDS).then(|| (depth + CHUNK_SIZE as f32).powi(-2));
                    batch = u64::from(band) << 48 | (surface.material.index() as u64) << 16;
                }
                let near = u64::from(depth.to_bits()) << 32 | self.seen.len() as u64;
                self.order.push(u128::from(batch | u64::from(holes.0)) << 64 | u128::from(near));
                self.seen.push(seen);
            }
            let wet =
                tile.wet.iter().filter(|(_, it)| shot.view.show.water && shot.frustum.sees(*it));
            for &(number, _) in wet {
                let (at, number) = (tile.id().chunk(number), usize::from(number));
                let Some(placed) = &tile.chunks[number] else { continue };
                let lights = residents[number].lights(at, placed, tile.boxes[number], shot.scene);
                let held = residents[number].liquids(placed, painter);
                for (liquid, (vertices, pattern)) in placed.chunk.liquids.iter().zip(held) {
                    liquids.add_chunk(shot, at, liquid, (vertices.first, *pattern), lights);
                }
            }
        }
        self.order.sort_unstable();
        painter.stats.chunks = self.seen.len();
        self.queue(painter);
    }

    fn queue(&self, painter: &mut Painter) {
        let seen = |key: &u128| &self.seen[*key as u32 as usize];
        let alike = |a: &u128, b: &u128| {
            a >> 64 == b >> 64 && seen(a).program == seen(b).program && seen(a).share.is_none()
        };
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
