//! Draws particles that are models.

use std::time::Duration;

use benilla_frame::codes::{NONE, Space};
use benilla_frame::{Blend, Pipeline};
use benilla_math::color::from_bytes;
use benilla_math::order::SortKey;
use benilla_scene::low_level::{ShownParticle, VisibleEffects};
use benilla_scene::{Instance, Model};
use glam::Vec3A;

use super::ModelPainter;
use super::batch::{BatchDraw, ItemWriter};
use super::instance::{InstanceToWrite, frame_poser};
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::queue::DrawItem;

impl ModelPainter {
    /// Draws `model` for each particle, lit as its `owner` is, and returns how many there were.
    /// Translucent batches all go under `key`, in the order of the particles.
    pub fn paint_particles<'a>(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        owner: &VisibleEffects,
        model: &Model,
        key: SortKey,
        particles: impl Iterator<Item = ShownParticle<'a>>,
    ) -> usize {
        let poser = frame_poser(context);
        let root = poser.root(owner.placed);
        let point_lights = self.point_lights(context, owner.slot, root);
        let batches = &model.desc().batches;
        let mut instance = Instance::new(model.clone(), Default::default());
        let mut count = 0;
        self.writer.begin_model();
        for particle in particles {
            if !builder.has_room_for(batches.len()) {
                break;
            }
            count += 1;
            instance.transform = particle.transform();
            instance.transform.translation += Vec3A::from(context.origin);
            let age = Duration::try_from_secs_f32(particle.age).unwrap_or_default();
            instance.playback.born = context.scene.time().saturating_sub(age);
            instance.playback.started = instance.playback.born;
            let color = from_bytes(particle.color);
            let input = InstanceToWrite {
                instance: &instance,
                slot: NONE,
                alpha: color.w,
                light: &root.instance.light,
                point_lights,
                fog: context.fog_kind(owner.indoors),
                space: Space::World,
            };
            let recorded = self.writer.write(context, &poser, &mut builder.stream, input);
            for batch in batches {
                let mut items = ItemWriter::tinted(batch, color.truncate());
                let Some(item) = items.write(&mut builder.stream, &recorded) else { continue };
                let appearance = &instance.appearance;
                let draw = BatchDraw::new(context, builder, model, batch, appearance, Space::World);
                let single = draw.of_items(item.record..item.record + 1, item.alpha);
                if draw.is_solid(item.alpha) {
                    builder.queue.solid(single);
                    continue;
                }
                if single.pipeline.depth.write {
                    let pipeline = Pipeline { blend: Blend::Keep, ..single.pipeline };
                    builder.queue.ladder(key, DrawItem { pipeline, ..single.clone() });
                }
                builder.queue.ladder(key, single);
            }
        }
        count
    }
}
