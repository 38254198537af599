//! The tufts that the device holds of the chunks near the eye.

use std::ops::Range;

use benilla_frame::layout::{Chosen, TuftRecord};
use benilla_math::grid::ChunkId;
use benilla_scene::low_level::ChunkSummary;
use benilla_scene::{Chunk, Model, PlacedTuft};
use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::budget::LastUse;
use crate::builder::FrameBuilder;
use crate::chunk_cache::ChunkLights;
use crate::context::FrameContext;
use crate::heap::{Heap, HeapRange};

/// What the records of a chunk's tufts depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TuftInputs {
    mesh_revision: u64,
    clutter_revision: u64,
    density: u16,
    lights: Chosen,
}

/// The tufts of one chunk that share a model, and so are instances of one draw.
#[derive(Debug)]
pub(crate) struct TuftRun {
    /// The model's first place among [`Clutter::models`](benilla_scene::Clutter::models).
    pub model: usize,
    /// The places of the run's records in their page of the heap.
    pub records: Range<u32>,
}

/// The tufts of one chunk on the device.
#[derive(Debug, Default)]
pub(crate) struct ResidentTufts {
    pub records: HeapRange,
    pub runs: Vec<TuftRun>,
    made_from: Option<TuftInputs>,
    lights: ChunkLights,
    last_seen: u64,
}

/// A tuft on its way into a run.
#[derive(Clone, Copy, Debug)]
struct UnsortedTuft {
    /// The id of the tuft's model.
    model: u64,
    record: TuftRecord,
}

/// Working memory for scattering a chunk.
#[derive(Debug, Default)]
struct ScatterBuffers {
    unsorted: Vec<UnsortedTuft>,
    sorted: Vec<TuftRecord>,
}

#[derive(Debug, Default)]
pub(crate) struct TuftCache {
    chunks: FxHashMap<ChunkId, ResidentTufts>,
    buffers: ScatterBuffers,
}

impl TuftCache {
    /// The tufts of a chunk, for use in this frame. They are scattered if the device lacks them.
    pub fn tufts(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        id: ChunkId,
        chunk: &Chunk,
        summary: &ChunkSummary,
    ) -> &ResidentTufts {
        let resident = self.chunks.entry(id).or_default();
        resident.last_seen = builder.uploader.frame;
        let inputs = TuftInputs {
            mesh_revision: summary.revisions.mesh,
            clutter_revision: summary.revisions.clutter,
            density: context.view.clutter_density,
            lights: resident.lights.get(id, summary, context.lights()),
        };
        if resident.made_from != Some(inputs) {
            resident.made_from = Some(inputs);
            self.buffers.scatter(id, chunk, inputs);
            resident.upload(chunk, &mut self.buffers, builder);
        }
        resident
    }

    /// Frees the tufts of the chunks that `frame` has not drawn, and that are not `is_near`.
    pub fn free_distant(&mut self, heap: &mut Heap, frame: u64, is_near: impl Fn(ChunkId) -> bool) {
        self.free(heap, |id, tufts| tufts.last_seen < frame && !is_near(id));
    }

    /// Frees the tufts that were last seen before frame `earliest`.
    pub fn evict(&mut self, heap: &mut Heap, earliest: u64) {
        self.free(heap, |_, tufts| tufts.last_seen < earliest);
    }

    /// Adds the tufts of each chunk to `uses`.
    pub fn list_uses(&self, uses: &mut Vec<LastUse>) {
        for tufts in self.chunks.values() {
            uses.push(LastUse { frame: tufts.last_seen, bytes: tufts.records.bytes() });
        }
    }

    fn free(&mut self, heap: &mut Heap, is_unwanted: impl Fn(ChunkId, &ResidentTufts) -> bool) {
        for (_, mut tufts) in self.chunks.extract_if(|&id, tufts| is_unwanted(id, tufts)) {
            heap.free(&mut tufts.records);
        }
    }
}

impl ScatterBuffers {
    /// Fills `unsorted` with the tufts of a chunk that have anything to draw.
    fn scatter(&mut self, id: ChunkId, chunk: &Chunk, inputs: TuftInputs) {
        self.unsorted.clear();
        chunk.visit_tufts(id, inputs.density, |tuft| {
            if !tuft.model.desc().batches.is_empty() {
                let record = tuft_record(&tuft, inputs.lights);
                self.unsorted.push(UnsortedTuft { model: tuft.model.data().id(), record });
            }
        });
    }

    /// Moves the tufts of one model from `unsorted` to `sorted`, and returns their places there.
    fn take_run(&mut self, model: &Model) -> Range<u32> {
        let first = self.sorted.len() as u32;
        let tufts = self.unsorted.extract_if(.., |tuft| tuft.model == model.data().id());
        self.sorted.extend(tufts.map(|tuft| tuft.record));
        first..self.sorted.len() as u32
    }
}

impl ResidentTufts {
    /// Replaces the records with the tufts that were just scattered, in the order of their slots.
    fn upload(&mut self, chunk: &Chunk, buffers: &mut ScatterBuffers, builder: &mut FrameBuilder) {
        self.runs.clear();
        buffers.sorted.clear();
        let models = chunk.clutter.iter().flat_map(|clutter| clutter.models());
        for (place, model) in models.enumerate() {
            let records = buffers.take_run(model);
            if !records.is_empty() {
                self.runs.push(TuftRun { model: place, records });
            }
        }
        let heap = &mut builder.resources.meshes.vertices;
        heap.free(&mut self.records);
        self.records = heap.add(&mut builder.uploader, &buffers.sorted);
        for run in &mut self.runs {
            run.records.start += self.records.first;
            run.records.end += self.records.first;
        }
    }
}

fn tuft_record(tuft: &PlacedTuft, lights: Chosen) -> TuftRecord {
    TuftRecord {
        position: tuft.position,
        scale: tuft.scale,
        normal: tuft.normal,
        lit: if tuft.shadowed { 0.0 } else { 1.0 },
        lights,
        facing: Vec2::from_angle(tuft.turn),
        ..TuftRecord::default()
    }
}
