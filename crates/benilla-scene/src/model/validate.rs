//! The checks that a model, or any other mesh, goes through.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::model::desc::ModelDesc;
use crate::{check, limits};

pub(super) fn check_model(desc: &ModelDesc) -> Result<(), Error> {
    let require = |holds, why| check::require(holds, "model", why);
    let has_bone = |bone: Option<usize>| bone.is_none_or(|bone| bone < desc.bones.len());

    let positions = desc.vertices.iter().map(|vertex| vertex.position);
    let ranges = desc.batches.iter().map(|batch| &batch.indices);
    check_mesh("model", positions, &desc.indices, ranges)?;
    let drawn = desc.batches.iter().map(|batch| batch.indices.len() as u64).sum();
    check::limit("indices in a model's batches", drawn, limits::MESH_ELEMENTS as u64)?;
    desc.collision.check()?;

    check::limit("bones", desc.bones.len() as u64, limits::BONES as u64)?;
    for (index, bone) in desc.bones.iter().enumerate() {
        let follows_parent = bone.parent.is_none_or(|parent| parent < index);
        require(follows_parent, "a bone does not come after its parent")?;
    }
    for light in &desc.lights {
        require(has_bone(light.bone), "a light is on a bone that it lacks")?;
    }
    let directionals = desc.directional_lights.len() as u64;
    check::limit("directional lights in a model", directionals, limits::DIRECTIONAL_LIGHTS as u64)?;
    for light in &desc.directional_lights {
        require(has_bone(light.bone), "a directional light is on a bone that it lacks")?;
    }
    check::limit("ribbons in a model", desc.ribbons.len() as u64, limits::RIBBONS as u64)?;
    for ribbon in &desc.ribbons {
        ribbon.check(desc.bones.len())?;
    }
    for camera in &desc.cameras {
        camera.check()?;
    }
    require(desc.key_bones.iter().copied().all(has_bone), "a key bone is a bone that it lacks")?;
    for event in &desc.events {
        require(has_bone(event.bone), "an event is on a bone that it lacks")?;
        require(limits::is_position(event.position), "an event is not at a position")?;
    }
    check::limit("particle emitters", desc.emitters.len() as u64, limits::EMITTERS as u64)?;
    for emitter in &desc.emitters {
        emitter.check(desc.bones.len())?;
    }
    if let Some((center, radius)) = desc.sphere {
        require(limits::is_position(center) && radius >= 0.0, "its bounding sphere is not one")?;
    }
    for batch in &desc.batches {
        require(limits::is_position(batch.sorting.center), "a batch's centre is not a position")?;
    }
    let mut ids = FxHashSet::default();
    for point in &desc.attachment_points {
        require(has_bone(point.bone), "an attachment point is on a bone that it lacks")?;
        require(limits::is_position(point.position), "an attachment point is not at a position")?;
        require(ids.insert(point.id), "two attachment points have the same id")?;
    }
    Ok(())
}

/// Checks that a mesh is within the limits, and that its batches are whole triangles of it.
pub(crate) fn check_mesh<'a>(
    what: &'static str,
    mut positions: impl ExactSizeIterator<Item = Vec3>,
    indices: &[u32],
    mut batches: impl Iterator<Item = &'a Range<u32>>,
) -> Result<(), Error> {
    let count = positions.len();
    let largest = count.max(indices.len()) as u64;
    check::limit("vertices or indices in a mesh", largest, limits::MESH_ELEMENTS as u64)?;
    check::require(positions.all(limits::is_position), what, "a vertex is not at a position")?;
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(Error::invalid(what, format!("index {index} is past its {count} vertices")));
    }
    let is_whole = |range: &Range<u32>| {
        range.start <= range.end
            && range.end as usize <= indices.len()
            && range.len().is_multiple_of(3)
    };
    check::require(batches.all(is_whole), what, "a batch is not whole triangles of its indices")
}
