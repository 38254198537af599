//! The keys of an instance's draws, where their place in the frame matters.

use benilla_frame::codes::Coordinates;
use benilla_frame::{Blend, Pipeline};
use benilla_math::order::{BatchPlace, KeyDepth, Offset, Place, Rung, SortKey, StageMapping};
use benilla_scene::low_level::PlacedInstance;
use benilla_scene::{Batch, Stage};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::models::instance::Palette;
use crate::queue::DrawItem;

/// The depth by which a model's point sorts: its distance from the eye, or in a parallel view its
/// depth along the view axis.
fn depth_of(context: &FrameContext, point: Vec3) -> KeyDepth {
    if context.view.camera.is_parallel() {
        KeyDepth::new(context.depth(point))
    } else {
        KeyDepth::new(point.distance(context.origin))
    }
}

/// The key of one of an instance's translucent draws.
pub(crate) fn instance_key(
    context: &FrameContext,
    placed: &PlacedInstance,
    rung: Rung,
    place: Place,
) -> SortKey {
    let depth = depth_of(context, placed.instance.position());
    SortKey::of_instance(rung, depth, placed.rank, place)
}

/// Queues an opaque batch that does not both test and write depth. It sorts among the blended
/// batches of buildings. Those of one instance share a key, and so stay in file order.
pub(super) fn queue_opaque(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    placed: &PlacedInstance,
    item: DrawItem,
) {
    let view_z = -context.depth(placed.instance.position());
    builder.queue.after_sky(SortKey::new(Rung::World, view_z, Offset::NONE, placed.rank), item);
}

/// Queues the translucent batch with this `index` in its model, and its depth-fill twin.
pub(super) fn queue_translucent(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    placed: &PlacedInstance,
    palette: Palette,
    index: u32,
    item: DrawItem,
) {
    let instance = &placed.instance;
    let batch = &instance.model.desc().batches[index as usize];
    let rung = context.rung(instance.position(), placed.sphere);
    let key = |place| instance_key(context, placed, rung, Place::Batch(place));
    let mut place = place_of(batch, index);
    if batch.material.no_depth_write {
        let bone = palette.bone(&builder.stream, &instance.model, batch.sorting.center_bone.into());
        let center = instance.transform.transform_point3(bone.point(batch.sorting.center));
        place.center_depth = Some(depth_of(context, center));
    } else if !batch.projected {
        let pipeline = Pipeline { blend: Blend::Keep, ..item.pipeline };
        let twin = DrawItem { pipeline, ..item.clone() };
        builder.queue.ladder(key(BatchPlace { writes_color: false, ..place }), twin);
    }
    builder.queue.ladder(key(place), item);
}

/// A batch's place within its instance, apart from the depth of its centre.
fn place_of(batch: &Batch, index: u32) -> BatchPlace {
    let Batch { material, sorting, stage, second, .. } = batch;
    BatchPlace {
        writes_color: true,
        priority_plane: sorting.priority_plane,
        skinned: sorting.skinned,
        lit: !material.unlit && !material.blend.multiplies(),
        fogged: !material.unfogged,
        mappings: [mapping(stage), second.as_ref().map_or(StageMapping::Plain, mapping)],
        center_depth: None,
        attachment: 0,
        layer: sorting.layer,
        first_bone_lookup: sorting.first_bone_lookup,
        material_flags: material.flags(),
        blend: material.blend,
        texture: sorting.texture,
        index,
    }
}

fn mapping(stage: &Stage) -> StageMapping {
    if stage.coordinates == Coordinates::Sphere {
        StageMapping::Sphere
    } else if stage.motion.has_keys() {
        StageMapping::Animated
    } else {
        StageMapping::Plain
    }
}
