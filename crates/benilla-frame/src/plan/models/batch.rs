//! One batch of a model, for one instance after another.

use benilla_math::animation::Playhead;
use benilla_math::model::BlendMode;
use glam::Vec3;

use super::Ready;
use crate::frame::{Depth, Program};
use crate::layout::{BatchRecord, ItemRecord, ModelVertex, Space, StageRecord};
use crate::plan::painter::Painter;
use crate::plan::queue::{Item, cull, solid};
use crate::plan::shot::Shot;
use crate::{Batch, Model, Stage, Vertex};

pub(super) struct Drawer<'a> {
    batch: &'a Batch,
    item: Item,
    /// The last sample of its tracks: when, the place of its record, and its alpha. Doodads of one
    /// model all play in step, so one serves them all.
    sampled: Option<(Playhead, u32, f32)>,
}

fn stage_record(stage: &Stage, playhead: Playhead) -> StageRecord {
    let transform = stage.motion.uv_transform(playhead);
    let (x, y, offset) = (transform.x_axis, transform.y_axis, transform.translation);
    StageRecord { x, y, offset, source: stage.coordinates as u32, _pad: 0 }
}

fn stages(batch: &Batch) -> [&Stage; 2] {
    [&batch.stage, batch.second.as_ref().unwrap_or(&batch.stage)]
}

impl<'a> Drawer<'a> {
    pub fn new(
        shot: &Shot,
        painter: &mut Painter,
        model: &Model,
        batch: &'a Batch,
        space: Space,
    ) -> Self {
        let Painter { recorder, store, .. } = painter;
        let mesh =
            store.mesh(recorder, (&model.0, 0), || {
                let vertex = |&Vertex { position, normal, uv, bones, weights }: &Vertex| {
                    ModelVertex { position, bones, normal, weights, uv }
                };
                (model.desc().vertices.iter().map(vertex).collect(), &model.desc().indices)
            });
        let (textures, wraps) =
            (stages(batch).map(|it| &it.texture), stages(batch).map(|it| it.wrap));
        let material = batch.material;
        let plain = material.blend == BlendMode::Opaque && batch.second.is_none();
        let mut pipeline = solid(if plain { Program::Model } else { Program::ModelKeyed });
        pipeline.depth = Depth { test: !material.no_depth_test, write: !material.no_depth_write };
        pipeline.cull = cull(material.two_sided);
        let item = Item {
            pipeline,
            material: Some(store.stages(recorder, textures, wraps, shot.view.anisotropy)),
            space,
            indexed: Some(mesh.vertices),
            elements: mesh.elements(&batch.indices),
            instances: 0..0,
        };
        Self { batch, item, sampled: None }
    }

    /// The draw of the batch for one instance, with its alpha, unless that hides it.
    #[inline]
    pub fn item(&mut self, painter: &mut Painter, ready: &Ready) -> Option<(Item, f32)> {
        let (batch, alpha) = self.sample(painter, ready.playhead);
        let alpha = Some(alpha * ready.alpha).filter(|&alpha| alpha > 0.0)?.min(1.0);
        let mode = self.batch.material.blend;
        let threshold = mode.alpha_threshold(alpha);
        let place =
            painter.stream.push(&ItemRecord { instance: ready.place, batch, alpha, threshold });
        let mut item = Item { instances: place..place + 1, ..self.item.clone() };
        item.pipeline.blend = mode.blend(alpha);
        Some((item, alpha))
    }

    fn sample(&mut self, painter: &mut Painter, playhead: Playhead) -> (u32, f32) {
        let batch = self.batch;
        self.sampled.take_if(|(at, ..)| *at != playhead && batch.changes());
        let (_, place, alpha) = *self.sampled.get_or_insert_with(|| {
            let record = BatchRecord {
                color: batch.color.sample(playhead, Vec3::ONE),
                mode: batch.material.blend as u32,
                stages: stages(batch).map(|stage| stage_record(stage, playhead)),
                textures: 1 + u32::from(batch.second.is_some()),
                unlit: batch.material.unlit.into(),
                unfogged: batch.material.unfogged.into(),
                _pad: 0,
            };
            (playhead, painter.stream.push(&record), batch.alpha_at(playhead))
        });
        (place, alpha)
    }
}
