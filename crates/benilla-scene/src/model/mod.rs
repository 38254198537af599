//! Models: a mesh in batches, with its bones, lights and attachment points.

mod animation_index;
mod animations;
mod batch;
mod camera;
mod collision;
mod data;
mod desc;
mod directional_light;
mod effects;
mod emitter;
mod rank;
mod reach;
mod ribbon;
mod trees;
mod validate;

use std::time::Duration;

use benilla_math::animation::{CameraAxes, Playhead};

pub(crate) use self::animation_index::{AnimationIndex, BoneSet};
pub use self::batch::{Batch, BatchSorting, Material, PartId, Stage, TextureSlot};
pub use self::camera::{CameraRole, ModelCamera};
pub use self::collision::CollisionMesh;
pub(crate) use self::data::MeasuredPoint;
pub use self::data::ModelData;
pub use self::desc::{AttachmentId, AttachmentPoint, ModelDesc, ModelEvent, ModelLight, Vertex};
pub use self::directional_light::DirectionalLight;
pub(crate) use self::effects::{EffectExtent, MeasuredEmitter};
pub use self::emitter::{Emitter, EmitterShape};
pub use self::rank::rank;
pub(crate) use self::rank::sample_color;
pub(crate) use self::reach::Reach;
pub use self::ribbon::{Ribbon, RibbonLayer};
pub(crate) use self::validate::check_mesh;
use self::validate::check_model;
use crate::animation::{Playback, Sequence, pose_skeleton};
use crate::bounds::Bounds;
use crate::error::Error;
use crate::limits;
use crate::shared::Shared;

/// A checked model, for any number of instances in any scene. Cloning it is cheap.
///
/// A renderer uploads its mesh once, whatever the appearances and poses of its instances.
///
/// ```
/// use benilla_scene::{Batch, Model, ModelDesc, Texture, Vertex};
/// use glam::{Vec2, Vec3};
///
/// let corners = [Vec3::NEG_Y, Vec3::Y, Vec3::Z];
/// let model = Model::new(ModelDesc {
///     vertices: corners.map(|corner| Vertex::new(corner, Vec3::X, Vec2::ZERO)).into(),
///     indices: vec![0, 1, 2],
///     batches: vec![Batch::new(0..3, Texture::solid([255; 4]))],
///     ..ModelDesc::default()
/// })?;
/// assert_eq!(model.bounds().max, Vec3::new(0.0, 1.0, 1.0));
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Model(pub(crate) Shared<ModelData>);

impl Model {
    /// Checks and measures a model. It needs no scene, so a loader can do it on another thread.
    ///
    /// # Errors
    ///
    /// - [`Error::Limit`] if the model passes a [limit](limits).
    /// - [`Error::Invalid`] if it has a position that is not finite, names a vertex, an index or a
    ///   bone that it lacks, has two attachment points with one id, or has a camera that shows nothing.
    pub fn new(desc: ModelDesc) -> Result<Self, Error> {
        check_model(&desc)?;
        Ok(Self(Shared::new(ModelData::measure(desc))))
    }

    /// Gives the model, and so all its clones, a name. A model that has one keeps it.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.0.set_name(name.into());
        self
    }

    /// The name of the file that the model was loaded from, or the one that a host gave it.
    pub fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The description that the model was made from.
    pub fn desc(&self) -> &ModelDesc {
        &self.0.desc
    }

    /// The box around the model's vertices at rest.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The box of the model's Stand sequence, or else that of its vertices.
    pub fn stand_bounds(&self) -> Bounds {
        match self.desc().sequences.get(self.0.animations.stand.first) {
            Some(stand) if !stand.bounds.is_empty() => stand.bounds,
            _ => self.bounds(),
        }
    }

    /// The box around the model's vertices through a sequence, which a camera should frame.
    ///
    /// The default sequence is Stand. Each call poses every vertex at 17 moments.
    pub fn posed_bounds(&self, sequence: Option<usize>) -> Bounds {
        const STEPS: u64 = 16;
        let desc = self.desc();
        let (first_played, _) = self.0.animations.stand.playing(0, 0);
        let sequence = sequence.unwrap_or(first_played);
        let playing = self.sequence_at(sequence);
        let mut palette = Vec::new();
        let mut bounds = Bounds::EMPTY;
        for step in 0..=STEPS {
            let age = playing.length_ms() * step / STEPS;
            let playhead = Playhead { sequence, time: playing.span.time(age), age };
            pose_skeleton(&desc.bones, playhead, &CameraAxes::default(), &mut palette);
            let posed = desc.vertices.iter().map(|vertex| vertex.posed_position(&palette));
            bounds = bounds.union(Bounds::of(posed.filter(|&at| limits::is_position(at))));
        }
        bounds
    }

    /// Whether the model has any particle emitter or ribbon.
    pub fn has_effects(&self) -> bool {
        self.0.effects.is_some()
    }

    /// The index of the model's first sequence with this animation id.
    pub fn sequence(&self, id: u16) -> Option<usize> {
        self.0.animations.first_sequence(id)
    }

    /// The index of the model's first camera with this role.
    pub fn camera(&self, role: CameraRole) -> Option<usize> {
        self.desc().cameras.iter().position(|camera| camera.role == role)
    }

    /// The model's attachment point with this id.
    pub fn attachment_point(&self, id: AttachmentId) -> Option<&AttachmentPoint> {
        self.0.point(id).map(|measured| &measured.point)
    }

    /// Whether any batch takes a texture from this slot.
    pub fn has_slot(&self, slot: TextureSlot) -> bool {
        self.desc().batches.iter().any(|batch| batch.slots().any(|own| own == slot))
    }

    /// The model's identity and measurements, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<ModelData> {
        &self.0
    }

    /// Whether another clone of the model exists. A cache may drop a model that is not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }

    /// Where on the model's timeline a playback is at the scene's time `now`.
    #[inline]
    pub fn playhead(&self, playback: &Playback, now: Duration) -> Playhead {
        if !self.0.is_animated {
            return Playhead::default();
        }
        let elapsed = now.saturating_sub(playback.started).as_millis() as u64;
        let (sequence, played) = match playback.sequence {
            Some(sequence) => (sequence, elapsed),
            None => self.0.animations.stand.playing(playback.seed, elapsed),
        };
        let mut span = self.sequence_at(sequence).span;
        span.looping &= !playback.once;
        // A doodad repeats even a sequence that is meant to play once.
        span.looping |= playback.sequence.is_none();
        Playhead { sequence, time: span.time(played), age: playback.age(now) }
    }

    /// The sequence with this index, or else an empty one.
    #[inline]
    pub(crate) fn sequence_at(&self, index: usize) -> Sequence {
        self.desc().sequences.get(index).copied().unwrap_or_default()
    }
}
