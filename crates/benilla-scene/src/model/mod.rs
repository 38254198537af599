//! Models: a mesh in batches, with its bones, lights and attachment points.

mod animation_index;
mod animations;
mod batch;
mod camera;
mod collision;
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
use glam::Vec3;

pub(crate) use self::animation_index::{AnimationIndex, BoneSet};
pub use self::batch::{Batch, BatchSorting, Material, PartId, Stage, TextureSlot};
pub use self::camera::{CameraRole, ModelCamera};
pub use self::collision::CollisionMesh;
pub use self::desc::{AttachmentId, AttachmentPoint, ModelDesc, ModelEvent, ModelLight, Vertex};
pub use self::directional_light::DirectionalLight;
pub(crate) use self::effects::{EffectExtent, MeasuredEmitter};
pub use self::emitter::{Emitter, EmitterShape};
pub use self::rank::rank;
pub(crate) use self::rank::sample_color;
pub(crate) use self::reach::Reach;
use self::reach::SkeletonReach;
pub use self::ribbon::{Ribbon, RibbonLayer};
use self::trees::ModelTrees;
pub(crate) use self::validate::check_mesh;
use self::validate::check_model;
use crate::animation::{Playback, Sequence, pose_skeleton};
use crate::bounds::Bounds;
use crate::error::Error;
use crate::limits;
use crate::shared::Shared;
use crate::sphere::Sphere;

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

/// A model's description, with what was measured when the model was made.
#[derive(Debug)]
pub struct ModelData {
    /// What the model was made from.
    pub desc: ModelDesc,
    /// The box around the vertices at rest.
    pub bounds: Bounds,
    /// The sphere that decides the model's distance fade and its side of the water.
    pub sphere: Sphere,
    /// A sphere that holds the vertices in any pose of the model's own animations.
    pub culling_sphere: Sphere,
    /// The distance from the origin to the farthest vertex, at rest.
    pub rest_radius: f32,
    /// How many bones of a pose the vertices and the centres of the batches read.
    pub palette_len: usize,
    /// Whether any bone is animated or faces the camera.
    pub has_moving_bones: bool,
    /// Whether any bone faces the camera.
    pub has_billboards: bool,
    /// Whether any light changes with time.
    pub has_changing_lights: bool,
    /// The [`rank`] of the model's positions and textures.
    pub rank: u32,
    /// The measurements of the model's effects, if it has any.
    pub(crate) effects: Option<EffectExtent>,
    /// Whether anything of the model changes with time.
    is_animated: bool,
    pub(crate) animations: AnimationIndex,
    pub(crate) trees: ModelTrees,
    /// The attachment points in the order of their ids.
    points: Vec<MeasuredPoint>,
}

/// An attachment point, with its reach under the model's own animations.
#[derive(Clone, Debug)]
pub(crate) struct MeasuredPoint {
    pub point: AttachmentPoint,
    pub reach: Reach,
}

impl ModelData {
    fn measure(desc: ModelDesc) -> Self {
        let positions = || desc.vertices.iter().map(|vertex| vertex.position);
        let radius_around = |center| positions().map(|at| at.distance(center)).fold(0.0, f32::max);
        let bounds = Bounds::of(positions());
        let rest_sphere =
            Sphere { center: bounds.center(), radius: radius_around(bounds.center()) };

        let has_billboards = desc.bones.iter().any(|bone| bone.flags.is_billboard());
        let has_moving_bones =
            has_billboards || desc.bones.iter().any(|bone| bone.motion.has_keys());
        let has_changing_lights = desc.lights.iter().any(|light| {
            (has_moving_bones && light.bone.is_some())
                || light.color.changes()
                || light.intensity.changes()
                || light.visible.changes()
        });
        let has_changing_directionals =
            desc.directional_lights.iter().any(DirectionalLight::changes);
        let has_moving_cameras = desc.cameras.iter().any(ModelCamera::changes);
        let has_changing_batches = desc.batches.iter().any(Batch::changes);
        let has_changing_points = desc.attachment_points.iter().any(|it| it.visible.changes());

        let skeleton = SkeletonReach::new(&desc.bones);
        let culling_sphere = if has_moving_bones {
            Sphere { center: Vec3::ZERO, radius: skeleton.of_vertices(&desc.vertices) }
        } else {
            rest_sphere
        };
        let effects = EffectExtent::measure(&desc, &skeleton);
        let has_changing_effects = effects.as_ref().is_some_and(|effects| effects.changes);
        let mut default_sphere = rest_sphere;
        if let Some(effects) = effects.as_ref().filter(|_| bounds.is_empty()) {
            default_sphere = Sphere { center: Vec3::ZERO, radius: effects.reach.radius(1.0) };
        }
        let mut points = Vec::with_capacity(desc.attachment_points.len());
        for point in desc.attachment_points.iter().cloned() {
            let reach = skeleton.of_point(point.position, point.bone);
            points.push(MeasuredPoint { point, reach });
        }
        points.sort_unstable_by_key(|measured| measured.point.id);

        // The colours tell apart models that differ only in their textures.
        let colors = desc.batches.iter().map(|batch| sample_color(&batch.stage.texture));
        let layers = desc.ribbons.iter().flat_map(|ribbon| &ribbon.layers);
        let ribbons = desc.ribbons.iter().map(|ribbon| ribbon.position);
        let ribbons = ribbons.chain(layers.map(|layer| sample_color(&layer.texture)));
        let emitters = desc.emitters.iter().flat_map(|it| [it.position, sample_color(&it.texture)]);
        Self {
            bounds,
            sphere: desc
                .sphere
                .map_or(default_sphere, |(center, radius)| Sphere { center, radius }),
            culling_sphere,
            rest_radius: radius_around(Vec3::ZERO),
            palette_len: palette_len(&desc),
            has_moving_bones,
            has_billboards,
            has_changing_lights,
            rank: rank(positions().chain(colors).chain(emitters).chain(ribbons)),
            is_animated: has_moving_bones
                || has_changing_lights
                || has_changing_batches
                || has_changing_points
                || has_changing_directionals
                || has_moving_cameras
                || has_changing_effects,
            effects,
            animations: AnimationIndex::new(&desc),
            trees: ModelTrees::new(&desc),
            points,
            desc,
        }
    }

    pub(crate) fn point(&self, id: AttachmentId) -> Option<&MeasuredPoint> {
        let index = self.points.binary_search_by_key(&id, |measured| measured.point.id).ok()?;
        Some(&self.points[index])
    }
}

/// One more than the highest bone that a vertex, or the centre of a batch, follows.
fn palette_len(desc: &ModelDesc) -> usize {
    let vertex_bones = desc.vertices.iter().flat_map(Vertex::influences).map(|(bone, _)| bone);
    let center_bones = desc.batches.iter().map(|batch| usize::from(batch.sorting.center_bone));
    let center_bones = center_bones.filter(|&bone| bone < desc.bones.len());
    vertex_bones.chain(center_bones).max().map_or(0, |highest| highest + 1)
}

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
