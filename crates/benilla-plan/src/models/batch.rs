//! One batch of a model, for one instance after another.

use std::ops::Range;

use benilla_frame::codes::Space;
use benilla_frame::layout::{BatchRecord, ItemRecord, ModelVertex, StageRecord};
use benilla_frame::{Depth, Program};
use benilla_math::animation::Playhead;
use benilla_math::model::{BlendMode, StageOperation};
use benilla_scene::{Batch, Model, Stage, Vertex};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::models::RecordedInstance;
use crate::queue::{DrawItem, cull, solid};

pub(super) struct BatchPainter<'a> {
    batch: &'a Batch,
    changes: bool,
    item: DrawItem,
    /// The last sample of its tracks: when, the place of its record, and its alpha. Doodads of one
    /// model all play in step, so one serves them all.
    sampled: Option<(Playhead, u32, f32)>,
}

fn operation(stage: &Stage, mode: BlendMode) -> StageOperation {
    stage.operation.unwrap_or(mode.stage_operation())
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

fn stages(batch: &Batch) -> [&Stage; 2] {
    [&batch.stage, batch.second.as_ref().unwrap_or(&batch.stage)]
}

impl<'a> BatchPainter<'a> {
    pub fn new(
        context: &FrameContext,
        builder: &mut FrameBuilder,
        model: &Model,
        batch: &'a Batch,
        space: Space,
    ) -> Self {
        let FrameBuilder { recorder, resources, .. } = builder;
        let mesh =
            resources.mesh(recorder, (model.data(), 0), || {
                let vertex = |&Vertex { position, normal, uv, bones, weights }: &Vertex| {
                    ModelVertex { position, bones, normal, weights, uv }
                };
                (model.desc().vertices.iter().map(vertex).collect(), &model.desc().indices)
            });
        let (textures, wraps) =
            (stages(batch).map(|it| &it.texture), stages(batch).map(|it| it.wrap));
        let material = batch.material;
        let plain = material.blend == BlendMode::Opaque
            && batch.second.is_none()
            && operation(&batch.stage, material.blend) == StageOperation::ModulateColor;
        let mut pipeline = solid(if plain { Program::Model } else { Program::ModelKeyed });
        pipeline.depth = Depth { test: !material.no_depth_test, write: !material.no_depth_write };
        pipeline.cull = cull(material.two_sided);
        let item = DrawItem {
            pipeline,
            material: Some(resources.stages(recorder, textures, wraps, context.view.anisotropy)),
            space,
            indexed: Some(mesh.vertices),
            elements: mesh.elements(&batch.indices),
            instances: 0..0,
        };
        Self { batch, changes: batch.changes(), item, sampled: None }
    }

    /// Adds the batch's record for one instance, and returns its place and its alpha, unless that
    /// hides it.
    #[inline]
    pub fn push(
        &mut self,
        builder: &mut FrameBuilder,
        ready: &RecordedInstance,
    ) -> Option<(u32, f32)> {
        let (batch, alpha) = match self.sampled {
            Some((at, place, alpha)) if !self.changes || at == ready.record.playhead => {
                (place, alpha)
            }
            _ => self.sample(builder, ready.record.playhead),
        };
        let alpha = Some(alpha * ready.alpha).filter(|&alpha| alpha > 0.0)?.min(1.0);
        let threshold = self.batch.material.blend.alpha_threshold(alpha);
        let record = ItemRecord { instance: ready.record.place, batch, alpha, threshold };
        Some((builder.stream.push(&record), alpha))
    }

    /// Whether the batch, at `alpha`, can be drawn in any order.
    #[inline]
    pub fn is_solid(&self, alpha: f32) -> bool {
        self.batch.material.blend.is_opaque(alpha) && self.item.pipeline.depth == Depth::SOLID
    }

    /// The draw of the records at `instances`, which blend as `alpha` does.
    pub fn item(&self, instances: Range<u32>, alpha: f32) -> DrawItem {
        let mut item = DrawItem { instances, ..self.item.clone() };
        item.pipeline.blend = self.batch.material.blend.blend(alpha);
        item
    }

    fn sample(&mut self, builder: &mut FrameBuilder, playhead: Playhead) -> (u32, f32) {
        let batch = self.batch;
        let place = builder.stream.push(&BatchRecord {
            color: batch.color.sample(playhead, Vec3::ONE),
            mode: batch.material.blend as u32,
            stages: stages(batch).map(|stage| stage_record(stage, batch.material.blend, playhead)),
            textures: 1 + u32::from(batch.second.is_some()),
            unlit: batch.material.unlit.into(),
            unfogged: batch.material.unfogged.into(),
            _pad: 0,
        });
        let (_, place, alpha) = *self.sampled.insert((playhead, place, batch.alpha_at(playhead)));
        (place, alpha)
    }
}
