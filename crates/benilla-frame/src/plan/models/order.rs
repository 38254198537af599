//! The keys of an instance's draws, where their place in the frame matters.

use benilla_math::order::{BatchPlace, KeyDepth, Offset, Place, Rung, SortKey, StageMapping};
use glam::Vec3;

use super::instance::Palette;
use crate::frame::{Blend, Pipeline};
use crate::plan::painter::Painter;
use crate::plan::queue::Item;
use crate::plan::shot::Shot;
use crate::scene::Standing;
use crate::{Batch, Coordinates, Stage};

/// The depth by which a model's point sorts: its distance from the eye, or in a parallel view its
/// depth along the view axis.
fn depth_of(shot: &Shot, point: Vec3) -> KeyDepth {
    if shot.view.camera.is_parallel() {
        KeyDepth::new(shot.depth(point))
    } else {
        KeyDepth::new(point.distance(shot.origin))
    }
}

/// The key of one of an instance's translucent draws.
pub(in crate::plan) fn instance_key(
    shot: &Shot,
    standing: &Standing,
    rung: Rung,
    place: Place,
) -> SortKey {
    let depth = depth_of(shot, standing.instance.position());
    SortKey::of_instance(rung, depth, standing.rank, place)
}

/// Queues an opaque batch that does not both test and write depth. It sorts among the blended
/// batches of buildings. Those of one instance share a key, and so stay in file order.
pub(super) fn queue_opaque(shot: &Shot, painter: &mut Painter, standing: &Standing, item: Item) {
    let view_z = -shot.depth(standing.instance.position());
    painter.queue.veiling(SortKey::new(Rung::World, view_z, Offset::NONE, standing.rank), item);
}

/// Queues the translucent batch with this `index` in its model, and its depth-fill twin.
pub(super) fn queue_translucent(
    shot: &Shot,
    painter: &mut Painter,
    standing: &Standing,
    palette: Palette,
    index: u32,
    item: Item,
) {
    let instance = &standing.instance;
    let batch = &instance.model.desc().batches[index as usize];
    let rung = shot.rung(instance.position(), standing.sphere);
    let key = |place| instance_key(shot, standing, rung, Place::Batch(place));
    let mut place = place_of(batch, index);
    if batch.material.no_depth_write {
        let bone = palette.bone(&painter.stream, &instance.model, batch.sorting.center_bone.into());
        let center = instance.transform.transform_point3(bone.point(batch.sorting.center));
        place.center_depth = Some(depth_of(shot, center));
    } else if !batch.projected {
        let pipeline = Pipeline { blend: Blend::Keep, ..item.pipeline };
        let twin = Item { pipeline, ..item.clone() };
        painter.queue.ladder(key(BatchPlace { writes_color: false, ..place }), twin);
    }
    painter.queue.ladder(key(place), item);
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
