//! Turns an M2 into a scene's model.

mod animation;
mod attachments;
mod batch;
mod cameras;
mod collision;
mod emitters;
mod events;
mod lookups;
mod mesh;
mod ribbons;
mod track;

use benilla_math::unit::GroundTilt;
use benilla_scene::limits::is_position;
use benilla_scene::{Model, ModelDesc, Texture};
use emitters::EmitterConverter;
use glam::Vec3;
use mesh::ViewMesh;

use super::numbers::is_coordinate;
use crate::{
    Error, Name, Result,
    formats::m2::{M2File, M2Texture, records::M2Bounds},
};

/// The whole model. `load` is asked for each texture that is used, and `load_model` for each model
/// that an emitter names.
///
/// A fault in a part that the mesh can do without is noted in [`M2File::flaws`].
pub(crate) fn model(
    m2: &M2File,
    mut load: impl FnMut(&M2Texture) -> Texture,
    load_model: impl FnMut(&Name) -> Option<Model>,
) -> Result<Model> {
    let ViewMesh { vertices, indices, batches } = ViewMesh::read(m2, &mut load)?;
    let bones = animation::bones(m2)?;
    let lights = m2.flaws.note(animation::lights(m2, bones.len())).unwrap_or_default();
    let attachment_points =
        m2.flaws.note(attachments::attachment_points(m2, bones.len())).unwrap_or_default();
    let mut converter =
        EmitterConverter { m2, bone_count: bones.len(), load_texture: &mut load, load_model };
    let emitters = m2.flaws.note(converter.emitters()).unwrap_or_default();
    let ribbons = m2.flaws.note(ribbons::ribbons(m2, bones.len(), &mut load)).unwrap_or_default();
    let sequences = animation::sequences(m2)?;
    let first_sequences =
        m2.flaws.note(lookups::first_sequences(m2, sequences.len())).unwrap_or_default();
    let fallbacks = m2.flaws.note(lookups::fallbacks(m2)).unwrap_or_default();
    let key_bones = m2.flaws.note(lookups::key_bones(m2, bones.len())).unwrap_or_default();
    let events = m2.flaws.note(events::events(m2, bones.len())).unwrap_or_default();
    let sphere = bounding_sphere(m2.header.bounds);
    let desc = ModelDesc {
        vertices,
        indices,
        batches,
        collision: m2.flaws.note(collision::collision_mesh(m2)).unwrap_or_default(),
        lights: lights.points,
        directional_lights: lights.directionals,
        cameras: m2.flaws.note(cameras::cameras(m2)).unwrap_or_default(),
        bones,
        sequences,
        first_sequences,
        fallbacks,
        key_bones,
        events,
        emitters,
        ribbons,
        attachment_points,
        ground_tilt: GroundTilt::from_flags(m2.header.flags),
        sphere,
    };
    Model::new(desc).map_err(Error::refused(m2.file.file))
}

/// A model with nothing to draw.
pub(crate) fn empty_model() -> Model {
    Model::new(ModelDesc::default()).expect("a model of nothing is valid")
}

/// The centre and the radius that the header states. Mods often leave them unset.
fn bounding_sphere(bounds: M2Bounds) -> Option<(Vec3, f32)> {
    let center = bounds.min.midpoint(bounds.max);
    let is_set = is_position(center) && is_coordinate(bounds.radius) && bounds.radius > 0.0;
    is_set.then_some((center, bounds.radius))
}
