//! Draws the wireframes of instances, and adds those that are selected to the selection's mask.

use benilla_frame::Blend;
use benilla_frame::codes::Space;
use benilla_scene::low_level::Poser;
use benilla_scene::{Batch, Bounds, Instance, LineStyle, Model};

use super::batch::{BatchDraw, ItemWriter};
use super::instance::RecordedInstance;
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::overlays::selection::SelectionPainter;
use crate::overlays::wireframe::{self, WireMesh};

/// Whether a batch's own triangles are drawn. Those of a projected batch give way to the ground's.
fn is_drawn(batch: &Batch, instance: &Instance, recorded: &RecordedInstance) -> bool {
    instance.appearance.shows(batch.part)
        && !batch.projected
        && batch.alpha_at(recorded.playhead) > 0.0
}

/// Queues the wireframes of instances of `model`, one batch after another so that they share draws.
pub(super) fn paint_wireframes(
    context: &FrameContext,
    poser: &Poser,
    builder: &mut FrameBuilder,
    style: LineStyle,
    model: &Model,
    instances: &[RecordedInstance],
) {
    let slots = &context.scene.tables().instances.slots;
    let mesh = WireMesh::of_model(builder, model);
    for batch in &model.desc().batches {
        for recorded in instances {
            if let Some(placed) = slots.at(recorded.slot as usize)
                && is_drawn(batch, &placed.instance, recorded)
                && builder.is_within_limits()
            {
                let transform = poser.transform(&placed.instance, context.origin);
                let record = wireframe::record(style, transform, recorded.palette.place());
                let place = builder.stream.push(&record);
                mesh.queue(builder, &batch.indices, batch.material.two_sided, place);
            }
        }
    }
}

/// Adds those of `instances` that are selected to the mask.
pub(super) fn add_selected(
    context: &FrameContext,
    poser: &Poser,
    builder: &mut FrameBuilder,
    selection: &mut SelectionPainter,
    instances: &[RecordedInstance],
) {
    let slots = &context.scene.tables().instances.slots;
    for recorded in instances {
        let slot = recorded.slot as usize;
        let Some(placed) = slots.at(slot) else { continue };
        let instance @ Instance { model, appearance, .. } = &placed.instance;
        if !selection.has_instance(context.scene, slot, instance) || !builder.is_within_limits() {
            continue;
        }
        let sphere = poser.culling_sphere(placed);
        let bounds = Bounds::around(sphere.center, sphere.radius);
        let drawn = model.desc().batches.iter().filter(|batch| is_drawn(batch, instance, recorded));
        // A halo is no part of a lamp's shape. But a model that is nothing else needs an outline too.
        let is_only_light = !drawn.clone().any(has_coverage);
        for batch in drawn {
            let Some(item) = ItemWriter::new(batch).write(&mut builder.stream, recorded) else {
                continue;
            };
            let draw = BatchDraw::new(context, builder, model, batch, appearance, Space::World);
            let mut draw = draw.of_items(item.record..item.record + 1, item.alpha);
            if is_only_light {
                draw.pipeline.blend = Blend::Alpha;
            }
            selection.add(builder, draw, bounds);
        }
    }
}

/// Whether a batch hides what is behind it, and so shows in the mask. The others add or multiply.
fn has_coverage(batch: &Batch) -> bool {
    matches!(batch.material.blend.blend(1.0), Blend::Replace | Blend::Alpha)
}
