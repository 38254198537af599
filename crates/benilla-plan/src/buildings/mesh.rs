//! A group's mesh as the device holds it, and the runs of batches that are drawn from it.

use std::ops::Range;

use benilla_frame::codes::{UNFOGGED_FLAG, WINDOW_FLAG};
use benilla_frame::layout::BuildingVertex;
use benilla_frame::{Pipeline, Program, Wrap};
use benilla_math::wmo::BlendMode;
use benilla_scene::{Bounds, Group, GroupBatch, GroupVertex, Reflection};

use super::arrays::TextureArrays;
use super::facing::faces_away;
use crate::queue::{cull, solid};

/// What batches must have in common to share a draw. Their vertices hold the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RunState {
    pub pipeline: Pipeline,
    pub blend: BlendMode,
    /// The arrays of the textures and of the environment maps.
    pub arrays: [u32; 2],
    pub wrap: [Wrap; 2],
}

/// Neighbouring batches of a group that share a draw.
#[derive(Debug)]
pub(super) struct BatchRun {
    pub state: RunState,
    pub batches: Range<usize>,
}

/// A group's batches, in file order, as runs.
pub(super) fn batch_runs(group: &Group, arrays: &TextureArrays) -> Vec<BatchRun> {
    let mut runs: Vec<BatchRun> = Vec::new();
    for (index, batch) in group.batches.iter().enumerate() {
        let state = RunState {
            pipeline: pipeline(batch),
            blend: batch.blend,
            arrays: arrays.places(batch).map(|place| place.array),
            wrap: batch.wrap,
        };
        match runs.last_mut() {
            Some(run) if run.state == state => run.batches.end += 1,
            _ => runs.push(BatchRun { state, batches: index..index + 1 }),
        }
    }
    runs
}

/// Numbers the vertices as the device holds them: one batch's after another, each when it is first
/// used. Batches that share a vertex each get a copy of it.
struct VertexCopies {
    /// For each of the group's vertices, the number of its latest copy.
    latest: Vec<Option<u32>>,
    first_of_batch: u32,
    count: u32,
}

impl VertexCopies {
    fn new(group: &Group) -> Self {
        Self { latest: vec![None; group.vertices.len()], first_of_batch: 0, count: 0 }
    }

    /// Starts on the next batch, and returns its indices.
    fn begin<'a>(&mut self, group: &'a Group, batch: &GroupBatch) -> &'a [u32] {
        self.first_of_batch = self.count;
        &group.indices[batch.indices.start as usize..batch.indices.end as usize]
    }

    /// The number of the batch's copy of a vertex.
    #[inline]
    fn number(&mut self, index: u32) -> u32 {
        let latest = &mut self.latest[index as usize];
        latest.take_if(|copy| *copy < self.first_of_batch);
        *latest.get_or_insert_with(|| {
            self.count += 1;
            self.count - 1
        })
    }
}

/// The vertices of a group's batches.
pub(super) fn device_vertices(group: &Group, arrays: &TextureArrays) -> Vec<BuildingVertex> {
    let mut vertices = Vec::with_capacity(group.vertices.len());
    let mut copies = VertexCopies::new(group);
    for batch in &group.batches {
        let template = vertex_template(group, batch, arrays);
        for &index in copies.begin(group, batch) {
            if copies.number(index) as usize == vertices.len() {
                let GroupVertex { position, normal, uv, color } = group.vertices[index as usize];
                vertices.push(BuildingVertex { position, color, normal, uv, ..template });
            }
        }
    }
    vertices
}

/// The indices into [`device_vertices`] of a group's triangles, less those that none of `eyes` can
/// see. `starts` gets where each batch starts in them, and then where the last ends.
pub(super) fn device_indices(
    group: &Group,
    eyes: Option<Bounds>,
    starts: &mut Vec<u32>,
) -> Vec<u32> {
    let mut indices = Vec::with_capacity(group.indices.len());
    let mut copies = VertexCopies::new(group);
    starts.clear();
    starts.push(0);
    for batch in &group.batches {
        let eyes = eyes.filter(|_| !batch.two_sided);
        for triangle in copies.begin(group, batch).as_chunks::<3>().0 {
            let numbers = triangle.map(|index| copies.number(index));
            let corners = triangle.map(|index| group.vertices[index as usize].position);
            if !eyes.is_some_and(|eyes| faces_away(corners, eyes)) {
                indices.extend(numbers);
            }
        }
        starts.push(indices.len() as u32);
    }
    indices
}

/// A vertex with the fields that all those of a batch share.
fn vertex_template(group: &Group, batch: &GroupBatch, arrays: &TextureArrays) -> BuildingVertex {
    let [texture, environment_map] = arrays.places(batch);
    let window = if batch.window && group.interior { WINDOW_FLAG } else { 0 };
    let unfogged = if batch.unfogged { UNFOGGED_FLAG } else { 0 };
    BuildingVertex {
        night_glow: batch.night_glow.with_alpha(0),
        material: [batch.surface as u8, texture.layer, environment_map.layer, 0],
        flags: window | unfogged,
        ..BuildingVertex::default()
    }
}

fn pipeline(batch: &GroupBatch) -> Pipeline {
    let is_opaque = batch.blend == BlendMode::Opaque;
    let program = match batch.reflection.as_ref().map(Reflection::gloss) {
        None if is_opaque => Program::Building,
        None => Program::BuildingKeyed,
        Some(gloss) if is_opaque => Program::GlossyBuilding(gloss),
        Some(gloss) => Program::GlossyBuildingKeyed(gloss),
    };
    Pipeline { blend: batch.blend.blend(), cull: cull(batch.two_sided), ..solid(program) }
}
