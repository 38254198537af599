//! Makes the draws of one batch of a model, for one instance after another.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::layout::{BatchRecord, ItemRecord, ModelVertex, StageRecord};
use benilla_frame::{Depth, Pipeline, Program};
use benilla_math::animation::Playhead;
use benilla_math::model::{BlendMode, StageOperation};
use benilla_scene::{Appearance, Batch, Model, Stage, Vertex};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::models::instance::RecordedInstance;
use crate::queue::{DrawItem, cull, solid};
use crate::stream::RecordStream;

/// The draw of one batch in one appearance.
pub(super) struct BatchDraw<'a> {
    batch: &'a Batch,
    /// The draw of no instances.
    template: DrawItem,
}

impl<'a> BatchDraw<'a> {
    /// Prepares the draw, and uploads the mesh and the textures if the device lacks them.
    pub fn new(
        context: &FrameContext,
        builder: &mut FrameBuilder,
        model: &Model,
        batch: &'a Batch,
        appearance: &Appearance,
        space: Space,
    ) -> Self {
        let mesh = builder.mesh(model.data(), 0, || {
            let desc = model.desc();
            (desc.vertices.iter().map(device_vertex).collect(), &desc.indices)
        });
        let textures = stages(batch).map(|stage| appearance.texture_of(stage));
        let wraps = stages(batch).map(|stage| stage.wrap);
        let template = DrawItem {
            pipeline: pipeline(batch),
            material: Some(builder.stages(textures, wraps, context.view.anisotropy)),
            space,
            indexed: Some(mesh.binding),
            elements: mesh.elements(&batch.indices),
            instances: 0..0,
        };
        Self { batch, template }
    }

    /// Whether the batch, at `alpha`, can be drawn in any order.
    #[inline]
    pub fn is_solid(&self, alpha: f32) -> bool {
        self.batch.material.blend.is_opaque(alpha) && self.template.pipeline.depth == Depth::SOLID
    }

    /// The draw of a range of item records, blended as the batch is at `alpha`.
    pub fn of_items(&self, items: Range<u32>, alpha: f32) -> DrawItem {
        let mut draw = DrawItem { instances: items, ..self.template.clone() };
        draw.pipeline.blend = self.batch.material.blend.blend(alpha);
        draw
    }
}

/// Writes the item records of one batch. An item is one batch of one instance.
pub(super) struct ItemWriter<'a> {
    batch: &'a Batch,
    is_animated: bool,
    /// Multiplies the batch's colour.
    tint: Vec3,
    /// The last sample, which serves every instance at the same playhead.
    last_sample: Option<BatchSample>,
}

/// A batch's tracks, sampled at one playhead.
#[derive(Clone, Copy)]
struct BatchSample {
    playhead: Playhead,
    /// The index of the batch's record in the stream.
    record: u32,
    alpha: f32,
}

/// An item whose record is in the stream.
#[derive(Clone, Copy)]
pub(super) struct RecordedItem {
    /// The index of the item's record in the stream.
    pub record: u32,
    /// The batch's alpha times the instance's.
    pub alpha: f32,
}

impl<'a> ItemWriter<'a> {
    pub fn new(batch: &'a Batch) -> Self {
        Self::tinted(batch, Vec3::ONE)
    }

    pub fn tinted(batch: &'a Batch, tint: Vec3) -> Self {
        Self { batch, is_animated: batch.changes(), tint, last_sample: None }
    }

    /// Adds the item record for one instance, unless an alpha of zero hides it.
    #[inline]
    pub fn write(
        &mut self,
        stream: &mut RecordStream,
        instance: &RecordedInstance,
    ) -> Option<RecordedItem> {
        let sample = match self.last_sample {
            Some(sample) if !self.is_animated || sample.playhead == instance.playhead => sample,
            _ => self.sample(stream, instance.playhead),
        };
        let alpha = sample.alpha * instance.alpha;
        if alpha <= 0.0 || alpha.is_nan() {
            return None;
        }
        let alpha = alpha.min(1.0);
        let threshold = self.batch.material.blend.alpha_threshold(alpha);
        let item = ItemRecord { instance: instance.record, batch: sample.record, alpha, threshold };
        Some(RecordedItem { record: stream.push(&item), alpha })
    }

    fn sample(&mut self, stream: &mut RecordStream, playhead: Playhead) -> BatchSample {
        let batch = self.batch;
        let record = stream.push(&BatchRecord {
            color: batch.color.sample(playhead, Vec3::ONE) * self.tint,
            mode: batch.material.blend as u32,
            stages: stages(batch).map(|stage| stage_record(stage, batch.material.blend, playhead)),
            textures: 1 + u32::from(batch.second.is_some()),
            unlit: batch.material.unlit.into(),
            unfogged: batch.material.unfogged.into(),
            _pad: 0,
        });
        *self.last_sample.insert(BatchSample { playhead, record, alpha: batch.alpha_at(playhead) })
    }
}

fn device_vertex(vertex: &Vertex) -> ModelVertex {
    let Vertex { position, normal, uv, bones, weights } = *vertex;
    ModelVertex { position, bones, normal, weights, uv }
}

/// A batch's two stages. A batch with one stage binds it twice.
fn stages(batch: &Batch) -> [&Stage; 2] {
    [&batch.stage, batch.second.as_ref().unwrap_or(&batch.stage)]
}

fn operation(stage: &Stage, mode: BlendMode) -> StageOperation {
    stage.operation.unwrap_or(mode.stage_operation())
}

/// A batch's pipeline, apart from its blend, which depends on each item's alpha.
fn pipeline(batch: &Batch) -> Pipeline {
    let material = batch.material;
    let is_plain = material.blend == BlendMode::Opaque
        && batch.second.is_none()
        && operation(&batch.stage, material.blend) == StageOperation::ModulateColor;
    let mut pipeline = solid(if is_plain { Program::Model } else { Program::ModelKeyed });
    pipeline.depth = Depth { test: !material.no_depth_test, write: !material.no_depth_write };
    pipeline.cull = cull(material.two_sided);
    pipeline
}

fn stage_record(stage: &Stage, mode: BlendMode, playhead: Playhead) -> StageRecord {
    let transform = stage.motion.uv_transform(playhead);
    StageRecord {
        x: transform.x_axis,
        y: transform.y_axis,
        offset: transform.translation,
        source: stage.coordinates as u32,
        operation: operation(stage, mode) as u32,
    }
}
