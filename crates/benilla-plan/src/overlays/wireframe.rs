//! Draws the wireframes of models and buildings.

use std::ops::Range;

use benilla_frame::Program;
use benilla_frame::codes::{NONE, Space};
use benilla_frame::layout::{WireRecord, WireVertex, rows};
use benilla_scene::low_level::{PlacedBuilding, Shared};
use benilla_scene::{LineStyle, Model, Vertex};
use glam::Affine3A;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::mesh_cache::MeshOffsets;
use crate::queue::{DrawItem, cull};

/// A copy of a mesh on the device, in which no two triangles share a vertex. The program tells the
/// corners of a triangle apart by their places in it.
#[derive(Clone, Copy)]
pub(crate) struct WireMesh(MeshOffsets);

impl WireMesh {
    pub fn of_model(builder: &mut FrameBuilder, model: &Model) -> Self {
        let desc = model.desc();
        Self::new(builder, model.data(), 0, &desc.indices, |index| {
            let Vertex { position, bones, weights, .. } = desc.vertices[index];
            WireVertex { position, bones, weights, _pad: [0; 3] }
        })
    }

    /// The copy of mesh `part` of `owner`. Copies count down from the highest number of a part.
    fn new<O: Send + Sync + 'static>(
        builder: &mut FrameBuilder,
        owner: &Shared<O>,
        part: usize,
        indices: &[u32],
        vertex: impl Fn(usize) -> WireVertex,
    ) -> Self {
        Self(builder.mesh(owner, usize::MAX - part, || {
            let vertices = indices.iter().map(|&index| vertex(index as usize)).collect();
            (vertices, Vec::from_iter(0..indices.len() as u32))
        }))
    }

    /// Queues the triangles at `indices` of the original mesh, for the record at `place`.
    pub fn queue(
        self,
        builder: &mut FrameBuilder,
        indices: &Range<u32>,
        two_sided: bool,
        place: u32,
    ) {
        builder.queue.overlay(DrawItem {
            pipeline: super::pipeline(Program::Wireframe, true, cull(two_sided)),
            material: None,
            space: Space::World,
            indexed: Some(self.0.binding),
            elements: self.0.elements(indices),
            instances: place..place + 1,
        });
    }
}

/// The record of a mesh that `transform` places, relative to the origin, after the bones of `palette`.
pub(crate) fn record(style: LineStyle, transform: Affine3A, palette: u32) -> WireRecord {
    let half_width = style.width / 2.0;
    WireRecord { transform: rows(transform), palette, color: style.color, half_width, _pad: 0 }
}

/// Queues the wireframe of group `index` of a building.
pub(crate) fn paint_group(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    style: LineStyle,
    placed: &PlacedBuilding,
    index: usize,
) {
    let group = &placed.building.desc().groups[index];
    let mesh = WireMesh::new(builder, placed.building.data(), index, &group.indices, |index| {
        WireVertex { position: group.vertices[index].position, ..WireVertex::default() }
    });
    let place = builder.stream.push(&record(style, context.relative(placed.transform), NONE));
    for batch in &group.batches {
        mesh.queue(builder, &batch.indices, batch.two_sided, place);
    }
}
