//! Batches that are projected on the ground below their model.

use benilla_math::color::to_bytes;
use benilla_math::decal::DecalBox;
use benilla_math::model::{material_color, skin};
use benilla_scene::{Batch, Bounds, Instance};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::decals;
use crate::decals::Decal;
use crate::models::RecordedInstance;
use crate::models::instance::{Recorded, rig_slot};

/// Draws a batch as a ground effect over its posed bounds.
///
/// Returns false if there is no ground at any depth below it, as in a scene of one model.
pub(super) fn paint(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    instance: &Instance,
    ready: &RecordedInstance,
    batch: &Batch,
) -> bool {
    let Recorded { palette, playhead, .. } = ready.record;
    let model = &instance.model;
    let indices = &model.desc().indices[batch.indices.start as usize..batch.indices.end as usize];
    let posed = Bounds::of(indices.iter().map(|&index| {
        let vertex = &model.desc().vertices[index as usize];
        let bone = |at: usize| palette.bone(&builder.stream, model, vertex.bones[at].into());
        instance.transform.transform_point3(skin(vertex.weights, bone).point(vertex.position))
    }));
    if posed.is_empty() {
        return false;
    }
    let tint = context.scene.tints().words()[rig_slot(context, instance).index()];
    let color = material_color(tint, batch.color.sample(playhead, Vec3::ONE));
    let color = to_bytes(color.extend(ready.alpha * batch.alpha_at(playhead)));
    let area = DecalBox::ground_effect(posed.min, posed.max);
    let decal = Decal::effect(area, &batch.stage.texture, color, batch.material.blend);
    decals::paint(context, builder, &decal) || context.scene.floor_height(area.center).is_some()
}
