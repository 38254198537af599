//! Queues the draws of an instance whose order matters, under their sort keys.

use benilla_frame::codes::Coordinates;
use benilla_frame::{Blend, Pipeline};
use benilla_math::order::{BatchPlace, KeyDepth, Offset, Place, Rung, SortKey, StageMapping};
use benilla_scene::low_level::{PlacedInstance, Poser};
use benilla_scene::{Batch, Instance, Stage};
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::models::instance::PaletteIndex;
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

/// The key of a translucent draw of `root`, or of anything that is attached to it.
pub(crate) fn instance_key(
    context: &FrameContext,
    root: &PlacedInstance,
    rung: Rung,
    place: Place,
) -> SortKey {
    let depth = depth_of(context, root.instance.position());
    SortKey::of_instance(rung, depth, root.rank, place)
}

/// An instance's place among its root and the attachments. Those go by their points, so the order in
/// which they were added does not matter.
pub(crate) fn attachment_number(instance: &Instance) -> u16 {
    instance.parent.map_or(0, |parent| parent.point.0.saturating_add(1))
}

/// Queues an opaque batch of `root`, or of an attachment, that does not both test and write depth.
///
/// It sorts among the blended batches of buildings. Those of one instance share a key, and so stay
/// in file order.
pub(super) fn queue_opaque(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    root: &PlacedInstance,
    draw: DrawItem,
) {
    let view_z = -context.depth(root.instance.position());
    builder.queue.after_sky(SortKey::new(Rung::World, view_z, Offset::NONE, root.rank), draw);
}

/// Queues the translucent batch with this `index` in its model.
///
/// A batch that writes depth is first drawn to depth alone, so that only its front shows. In a
/// frame of the interface it is not, and each batch sorts by its own centre.
pub(super) fn queue_translucent(
    context: &FrameContext,
    poser: &Poser,
    builder: &mut FrameBuilder,
    placed: &PlacedInstance,
    palette: PaletteIndex,
    index: u32,
    draw: DrawItem,
) {
    let instance = &placed.instance;
    let batch = &instance.model.desc().batches[index as usize];
    let root = poser.root(placed);
    let rung = context.rung_of(root);
    let key = |place| instance_key(context, root, rung, Place::Batch(place));
    let mut place = place_of(instance, batch, index);
    let center_depth = |builder: &FrameBuilder| {
        let bone = palette.bone(&builder.stream, &instance.model, batch.sorting.center_bone.into());
        let to_world = poser.transform(instance, Vec3::ZERO);
        depth_of(context, to_world.transform_point3(bone.point(batch.sorting.center)))
    };
    if batch.material.no_depth_write {
        place.center_depth = Some(center_depth(builder));
    }
    if context.view.interface {
        let key = SortKey { depth: center_depth(builder), ..key(place) };
        return builder.queue.ladder(key, draw);
    }
    let sphere = poser.culling_sphere(placed);
    if !batch.material.no_depth_write && !batch.projected {
        let pipeline = Pipeline { blend: Blend::Keep, ..draw.pipeline };
        let depth_only = DrawItem { pipeline, ..draw.clone() };
        let depth_key = key(BatchPlace { writes_color: false, ..place });
        builder.queue.ladder_item(depth_key, depth_only, sphere);
    }
    builder.queue.ladder_item(key(place), draw, sphere);
}

/// A batch's place among those of its root and the attachments, apart from its centre's depth.
fn place_of(instance: &Instance, batch: &Batch, index: u32) -> BatchPlace {
    let Batch { material, sorting, stage, second, .. } = batch;
    BatchPlace {
        writes_color: true,
        priority_plane: sorting.priority_plane,
        skinned: sorting.skinned,
        lit: !material.unlit && !material.blend.multiplies(),
        fogged: !material.unfogged,
        mappings: [mapping(stage), second.as_ref().map_or(StageMapping::Plain, mapping)],
        center_depth: None,
        attachment: attachment_number(instance),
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
