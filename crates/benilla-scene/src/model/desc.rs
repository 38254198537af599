//! The plain data that a model is made from.

use std::sync::Arc;

use benilla_math::animation::Fallback;
use benilla_math::color::from_byte;
use benilla_math::model::{Rows, skin};
use benilla_math::unit::GroundTilt;
use glam::{Affine3A, Vec2, Vec3};

use crate::animation::{Bone, Sequence, Track};
use crate::model::batch::Batch;
use crate::model::camera::ModelCamera;
use crate::model::collision::CollisionMesh;
use crate::model::directional_light::DirectionalLight;
use crate::model::emitter::Emitter;
use crate::model::ribbon::Ribbon;

/// A model, described as plain data. Front faces are counter-clockwise, x is its front and z up.
#[derive(Clone, Debug, Default)]
pub struct ModelDesc {
    /// The vertices of the mesh.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`, three to a triangle.
    pub indices: Vec<u32>,
    /// The batches that draw the triangles.
    ///
    /// Opaque batches are drawn in this order. Translucent ones go by their
    /// [`BatchPlace`](benilla_math::order::BatchPlace), in which this order breaks the last ties.
    pub batches: Vec<Batch>,
    /// The triangles that stop walkers and cameras. By default there are none.
    pub collision: CollisionMesh,
    /// The skeleton, with each parent before its children.
    pub bones: Vec<Bone>,
    /// The animations that instances can play.
    pub sequences: Vec<Sequence>,
    /// By animation id, the index of the id's first variation. For an id with no entry, or with
    /// one that is not of that id, it is the earliest such sequence.
    pub first_sequences: Vec<Option<usize>>,
    /// By wanted id, what the model plays. For an id with no entry, or with one that the model
    /// cannot play, the game's own fallbacks decide.
    pub fallbacks: Vec<Fallback>,
    /// By [role](benilla_math::animation::KeyBone), the index of each key bone.
    pub key_bones: Vec<Option<usize>>,
    /// The moments of the animations that a host can be told of.
    pub events: Vec<ModelEvent>,
    /// Point lights that each instance adds to the scene.
    pub lights: Vec<ModelLight>,
    /// Directional lights, which reach only the instance and what is attached to it.
    pub directional_lights: Vec<DirectionalLight>,
    /// The cameras that [`Scene::model_view`](crate::Scene::model_view) can look through.
    pub cameras: Vec<ModelCamera>,
    /// The sources of particles, in the order of drawing.
    pub emitters: Vec<Emitter>,
    /// The strips that trail behind its bones. They are drawn in this order, before the emitters.
    pub ribbons: Vec<Ribbon>,
    /// The points at which other instances can be attached. No two may have the same id.
    pub attachment_points: Vec<AttachmentPoint>,
    /// How a unit with this model leans on a slope. The scene itself tilts no instance.
    pub ground_tilt: GroundTilt,
    /// The centre and radius that decide the model's distance fade and its side of the water. By
    /// default they are those of its vertices, or with none those of its effects.
    pub sphere: Option<(Vec3, f32)>,
}

impl ModelDesc {
    /// The corners, at rest, of the triangle that starts at a place in the indices.
    #[inline]
    pub(crate) fn triangle(&self, first_index: u32) -> [Vec3; 3] {
        let indices = &self.indices[first_index as usize..][..3];
        std::array::from_fn(|corner| self.vertices[indices[corner] as usize].position)
    }
}

/// A vertex of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// The position in model space.
    pub position: Vec3,
    /// The normal in model space, which may be zero.
    pub normal: Vec3,
    /// Both sets of texture coordinates.
    pub uv: [Vec2; 2],
    /// The bones that move the vertex. A bone that the model lacks stays at rest.
    pub bones: [u8; 4],
    /// Each bone's weight, in 255ths. The first 0 ends the list.
    pub weights: [u8; 4],
}

impl Vertex {
    /// A vertex that follows bone 0.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv: [uv; 2], bones: [0; 4], weights: [u8::MAX, 0, 0, 0] }
    }

    /// The vertex's position when skinned with a palette of bones.
    pub(crate) fn posed_position(&self, palette: &[Affine3A]) -> Vec3 {
        self.skin(palette).point(self.position)
    }

    /// The transform that a palette of bones gives the vertex.
    #[inline]
    pub(crate) fn skin(&self, palette: &[Affine3A]) -> Rows {
        let bone = |influence: usize| match palette.get(usize::from(self.bones[influence])) {
            Some(&transform) => transform.into(),
            None => Rows::IDENTITY,
        };
        skin(self.weights, bone)
    }

    /// Each bone that moves the vertex, with its weight from 0 to 1.
    pub(crate) fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.bones.into_iter().zip(self.weights);
        let used = pairs.take_while(|&(_, weight)| weight > 0);
        used.map(|(bone, weight)| (bone.into(), from_byte(weight)))
    }
}

/// A point light that moves with a model.
#[derive(Clone, Debug, Default)]
pub struct ModelLight {
    /// The bone that carries the light.
    pub bone: Option<usize>,
    /// The light's position in model space, at rest.
    pub position: Vec3,
    /// The light's colour.
    pub color: Track<Vec3>,
    /// Multiplies the colour.
    pub intensity: Track<f32>,
    /// The light is off while this track is 0.
    pub visible: Track<f32>,
}

/// Something that happens at certain moments of a model's animations, such as a footfall.
///
/// It draws nothing. [`Scene::animation_events`](crate::Scene::animation_events) reports it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelEvent {
    /// The event's four letters, such as `*b"$FSD"`.
    pub name: [u8; 4],
    /// A number for the host, such as the id of a sound.
    pub data: u32,
    /// The bone that carries the event.
    pub bone: Option<usize>,
    /// The event's position in model space, at rest.
    pub position: Vec3,
    /// When it happens, in milliseconds on the timeline. With no times it only marks a place.
    pub times: Arc<[u32]>,
    /// For each sequence, the first and last of the times that can be its own. With none, all can.
    pub ranges: Arc<[[u32; 2]]>,
}

/// Names an attachment point of a model.
///
/// On the game's characters 0 is the shield, 1 the right hand, 2 the left hand and 11 the helmet.
/// On a mount 0 is the saddle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AttachmentId(pub u16);

/// A point of a model at which another instance can be [attached](crate::Parent).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttachmentPoint {
    /// The id by which attachments name the point.
    pub id: AttachmentId,
    /// The bone that carries the point.
    pub bone: Option<usize>,
    /// The point's position in model space, at rest.
    pub position: Vec3,
    /// While this track is 0, whatever hangs on the point is hidden, and its lights are off.
    pub visible: Track<f32>,
}
