//! Batches that are projected on the ground below their model.

use benilla_math::color::to_bytes;
use benilla_math::decal::DecalBox;
use benilla_math::model::{material_color, skin};
use glam::Vec3;

use super::Ready;
use super::instance::{Recorded, rig_slot};
use crate::plan::decals::{self, Decal};
use crate::plan::painter::Painter;
use crate::plan::shot::Shot;
use crate::{Batch, Bounds, Instance};

/// Draws a batch as a ground effect over its posed bounds.
///
/// Returns false if there is no ground at any depth below it, as in a scene of one model.
pub(super) fn paint(
    shot: &Shot,
    painter: &mut Painter,
    instance: &Instance,
    ready: &Ready,
    batch: &Batch,
) -> bool {
    let Recorded { palette, playhead, .. } = ready.record;
    let model = &instance.model;
    let indices = &model.desc().indices[batch.indices.start as usize..batch.indices.end as usize];
    let posed = Bounds::of(indices.iter().map(|&index| {
        let vertex = &model.desc().vertices[index as usize];
        let bone = |at: usize| palette.bone(&painter.stream, model, vertex.bones[at].into());
        instance.transform.transform_point3(skin(vertex.weights, bone).point(vertex.position))
    }));
    if posed.is_empty() {
        return false;
    }
    let tint = shot.scene.tints().words()[rig_slot(shot, instance).index()];
    let color = material_color(tint, batch.color.sample(playhead, Vec3::ONE));
    let color = to_bytes(color.extend(ready.alpha * batch.alpha_at(playhead)));
    let area = DecalBox::ground_effect(posed.min, posed.max);
    let decal = Decal::effect(area, &batch.stage.texture, color, batch.material.blend);
    decals::paint(shot, painter, &decal) || shot.scene.floor_height(area.center).is_some()
}
