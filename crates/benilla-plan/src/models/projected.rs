//! Batches that are projected on the ground below their model.

use benilla_math::color::to_bytes;
use benilla_math::decal::DecalBox;
use benilla_math::model::{material_color, skin};
use benilla_scene::low_level::Poser;
use benilla_scene::{Batch, Bounds, Instance};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::decals;
use crate::decals::Decal;
use crate::models::instance::RecordedInstance;

/// Draws a batch as a ground effect over its posed bounds.
///
/// Returns false if there is no ground at any depth below it, as in a scene of one model.
pub(super) fn paint(
    context: &FrameContext,
    poser: &Poser,
    builder: &mut FrameBuilder,
    instance: &Instance,
    recorded: &RecordedInstance,
    batch: &Batch,
) -> bool {
    let RecordedInstance { alpha, palette, playhead, .. } = *recorded;
    let Some(to_world) = poser.world_transform(instance) else { return false };
    let model = &instance.model;
    let posed_position = |&index: &u32| {
        let vertex = &model.desc().vertices[index as usize];
        let bone =
            |influence: usize| palette.bone(&builder.stream, model, vertex.bones[influence].into());
        to_world.transform_point3(skin(vertex.weights, bone).point(vertex.position))
    };
    let indices = &model.desc().indices[batch.indices.start as usize..batch.indices.end as usize];
    let bounds = Bounds::of(indices.iter().map(posed_position));
    if bounds.is_empty() {
        return false;
    }
    let tint = context.scene.tints().words()[poser.tint_slot(instance).index()];
    let color = material_color(tint, batch.color.sample(playhead, Vec3::ONE));
    let color = to_bytes(color.extend(alpha * batch.alpha_at(playhead)));
    let area = DecalBox::ground_effect(bounds.min, bounds.max);
    let texture = instance.appearance.texture_of(&batch.stage);
    let decal = Decal::effect(area, texture, color, batch.material.blend);
    decals::paint(context, builder, &decal) || context.scene.floor_height(area.center).is_some()
}
