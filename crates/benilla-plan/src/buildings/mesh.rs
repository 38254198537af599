//! A group's mesh as the device holds it, and the runs of batches that are drawn from it.

use std::ops::Range;

use benilla_frame::codes::{UNFOGGED_FLAG, WINDOW_FLAG};
use benilla_frame::layout::BuildingVertex;
use benilla_frame::{Pipeline, Program, Wrap};
use benilla_math::wmo::BlendMode;
use benilla_scene::{Group, GroupBatch, GroupVertex, Reflection};

use super::arrays::TextureArrays;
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
#[derive(Debug)]
pub(super) struct GroupRuns {
    pub runs: Vec<BatchRun>,
    /// Where each batch starts in the indices of [`device_mesh`], and then where the last ends.
    starts: Vec<u32>,
}

impl GroupRuns {
    pub fn new(group: &Group, arrays: &TextureArrays) -> Self {
        let mut runs: Vec<BatchRun> = Vec::new();
        let mut starts = vec![0];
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
            starts.push(starts[index] + batch.indices.len() as u32);
        }
        Self { runs, starts }
    }

    /// Where a range of batches is in the indices of [`device_mesh`].
    pub fn indices(&self, batches: Range<usize>) -> Range<u32> {
        self.starts[batches.start]..self.starts[batches.end]
    }
}

/// The vertices and indices of a group's batches, one batch after another. Batches that share a
/// vertex each get a copy of it.
pub(super) fn device_mesh(
    group: &Group,
    arrays: &TextureArrays,
) -> (Vec<BuildingVertex>, Vec<u32>) {
    let mut vertices = Vec::with_capacity(group.vertices.len());
    let mut indices = Vec::with_capacity(group.indices.len());
    // For each of the group's vertices, the index of its latest copy.
    let mut copies: Vec<Option<u32>> = vec![None; group.vertices.len()];
    for batch in &group.batches {
        let template = vertex_template(group, batch, arrays);
        let first_of_batch = vertices.len() as u32;
        for &index in &group.indices[batch.indices.start as usize..batch.indices.end as usize] {
            let latest = &mut copies[index as usize];
            let copy = latest.filter(|&copy| copy >= first_of_batch).unwrap_or_else(|| {
                let GroupVertex { position, normal, uv, color } = group.vertices[index as usize];
                vertices.push(BuildingVertex { position, color, normal, uv, ..template });
                vertices.len() as u32 - 1
            });
            *latest = Some(copy);
            indices.push(copy);
        }
    }
    (vertices, indices)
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
