//! Instances: models placed in a scene.

use std::sync::Arc;
use std::time::Duration;

use benilla_frame::unique;
use benilla_math::color::Rgb8;
use benilla_math::model::{Directional, Receiver};
use glam::{Affine3A, Vec3, Vec3A};

use crate::animation::Playback;
use crate::animator::Animator;
use crate::appearance::Appearance;
use crate::bounds::scale_of;
use crate::error::Error;
use crate::model::{AttachmentId, Model, rank};
use crate::placed_building::BuildingId;
use crate::rig::RigId;
use crate::slots::{Handle, SceneObject, Slots};
use crate::sphere::Sphere;
use crate::{check, limits};

/// Names an instance in a scene.
pub type InstanceId = Handle<Instance>;

/// A model at a place in the world, or attached to another instance.
///
/// ```
/// use benilla_scene::{Instance, Model, ModelDesc, Scene};
/// use glam::{Affine3A, Vec3};
///
/// let model = Model::new(ModelDesc::default())?;
/// let mut scene = Scene::new();
/// let id = scene.add_instance(Instance::new(model, Affine3A::from_translation(Vec3::X)))?;
/// scene.edit_instance(id, |instance| instance.highlighted = true)?;
/// assert_eq!(scene.instance(id)?.position(), Vec3::X);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// The model that the instance draws.
    pub model: Model,
    /// What the instance is to rays and walkers. It changes nothing that is drawn.
    pub kind: InstanceKind,
    /// Which parts of the model show, and the textures in its replaceable slots.
    pub appearance: Appearance,
    /// The transform from model space to the world or, with a `parent`, to the attachment point.
    pub transform: Affine3A,
    /// The instance that this one is attached to.
    pub parent: Option<Parent>,
    /// The groups of a building that the instance is a doodad of.
    pub in_building: Option<InBuilding>,
    /// The opacity, from 0 to 1. Below 1 the instance is translucent, and shows only its front.
    pub alpha: f32,
    /// Where the instance's ambient and directional light come from.
    pub light: InstanceLight,
    /// Whether the instance is hovered or targeted.
    pub highlighted: bool,
    /// Whether the instance fades with distance, as doodads do.
    pub fades: bool,
    /// The rig that gives the instance a tint, and perhaps a pose.
    pub rig: Option<RigId>,
    /// The animation that the instance plays, unless it has an animator or its rig has a pose.
    pub playback: Playback,
    /// The animations that the scene has been told to play on the instance. They take the place of
    /// the playback's sequence. An instance that gets another model loses its animator.
    pub animator: Option<Animator>,
    /// The scene's time at which the instance's emitters stop, if they ever do. The particles that
    /// they have by then live on.
    pub emits_until: Option<Duration>,
}

/// What an instance is to rays and walkers. See [`HitRules`](crate::HitRules).
///
/// An attachment stops no walker or camera, whatever its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InstanceKind {
    /// Scenery, or as an attachment a part of whatever carries it.
    #[default]
    Doodad,
    /// A thing that can be used, such as a chest or a door.
    GameObject,
    /// A creature or a character.
    Unit,
    /// A creature or a character that is dead.
    DeadUnit,
}

/// Where an instance is attached: to which other instance, and at which point of its model.
///
/// An attachment follows the posed bone of that point, and keeps its own bones and playback. It
/// takes its parent's tint, light, distance fade and place in the draw order in place of its own.
/// Its alpha is multiplied by its parent's, and it is highlighted whenever its parent is.
///
/// An attachment can be posed through a rig of its own. If it names a rig that an instance above it
/// has too, the pose is that instance's, and the attachment plays its own animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent {
    /// The instance that carries the attachment.
    pub instance: InstanceId,
    /// An attachment point of that instance's model.
    pub point: AttachmentId,
}

/// The groups of a placed building that a doodad stands in.
///
/// The doodad moves with the building. It and its lights show while portals leave any of the groups.
/// Once the building is removed, the doodad is an ordinary instance. An attachment goes with its parent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InBuilding {
    /// The placed building.
    pub building: BuildingId,
    /// Places in the building's list of groups. There is at least one.
    pub groups: Arc<[usize]>,
}

/// Where an instance's light comes from.
///
/// Point lights are added to it, except on an indoor doodad, whose room's lights are already among
/// its `lamps`.
#[derive(Clone, Debug, PartialEq)]
pub enum InstanceLight {
    /// The light of the sun, times a [`Receiver::intensity`].
    Outdoors(f32),
    /// The light of a room.
    Indoors {
        /// A doodad's own colour, or that of the floor under a unit.
        color: Rgb8,
        /// Whether the instance is a doodad or a unit.
        receiver: Receiver,
        /// The floor's alpha, which moves the light towards the sun's.
        daylight: u8,
        /// The room's further lights.
        lamps: Arc<[Directional]>,
    },
}

impl Instance {
    /// An instance that is lit as a doodad in the sun, and does not fade.
    pub fn new(model: Model, transform: Affine3A) -> Self {
        // Doodads in different places play different variations. The origin has the seed 0.
        let seed = rank([transform.translation.into()]) ^ rank([Vec3::ZERO]);
        Self {
            model,
            kind: InstanceKind::Doodad,
            appearance: Appearance::default(),
            transform,
            parent: None,
            in_building: None,
            alpha: 1.0,
            light: InstanceLight::Outdoors(Receiver::Doodad.intensity(false)),
            highlighted: false,
            fades: false,
            rig: None,
            playback: Playback { seed, ..Playback::default() },
            animator: None,
            emits_until: None,
        }
    }

    /// An instance whose origin is at an attachment point of `parent`. See [`Parent`].
    pub fn attached(model: Model, parent: InstanceId, point: AttachmentId) -> Self {
        let parent = Some(Parent { instance: parent, point });
        Self { parent, ..Self::new(model, Affine3A::IDENTITY) }
    }

    /// The position of the instance's origin: in the world, or relative to its attachment point.
    ///
    /// [`Scene::world_transform`](crate::Scene::world_transform) places an attachment in the world.
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// The instance's parent, that one's parent, and so on.
    #[inline]
    pub(crate) fn ancestors<'a>(
        &self,
        instances: &'a Slots<Self, PlacedInstance>,
    ) -> impl Iterator<Item = &'a PlacedInstance> + use<'a> {
        let mut next = self.parent;
        std::iter::from_fn(move || {
            let parent = instances.get(next?.instance).ok()?;
            next = parent.instance.parent;
            Some(parent)
        })
    }

    /// The instance itself, and then its [ancestors](Self::ancestors).
    #[inline]
    pub(crate) fn with_ancestors<'a>(
        &'a self,
        instances: &'a Slots<Self, PlacedInstance>,
    ) -> impl Iterator<Item = &'a Self> {
        std::iter::once(self).chain(self.ancestors(instances).map(|placed| &placed.instance))
    }

    /// The transform of an instance with no parent, from model space to offsets from `origin`.
    #[inline]
    pub(crate) fn transform_from(&self, origin: Vec3) -> Affine3A {
        let translation = self.transform.translation - Vec3A::from(origin);
        Affine3A { translation, ..self.transform }
    }

    /// Checks all that does not depend on a scene.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "instance", why);
        require(limits::is_transform(&self.transform), "its transform is out of bounds")?;
        require((0.0..=1.0).contains(&self.alpha), "its alpha is not from 0 to 1")?;
        let sequences = self.model.desc().sequences.len();
        let has_sequence = self.playback.sequence.is_none_or(|sequence| sequence < sequences);
        require(has_sequence, "its model has no such sequence")?;
        let light_is_finite = match &self.light {
            InstanceLight::Outdoors(intensity) => intensity.is_finite(),
            InstanceLight::Indoors { lamps, .. } => {
                lamps.iter().all(|lamp| (lamp.direction + lamp.color).is_finite())
            }
        };
        require(light_is_finite, "its light is not finite")
    }
}

impl SceneObject for Instance {
    const NAME: &'static str = "instance";
    const PLURAL: &'static str = "instances";
}

/// An instance in a scene, with what is derived from it.
#[derive(Debug)]
pub struct PlacedInstance {
    /// The instance as the host gave it.
    pub instance: Instance,
    /// A new number whenever the instance is edited.
    pub revision: u64,
    /// A new number whenever the scene changes the instance's animator, which leaves `revision` alone.
    pub(crate) animator_revision: u64,
    /// The greatest factor by which the instance's transform lengthens a vector.
    pub scale: f32,
    /// The model's sphere after the instance's transform.
    pub sphere: Sphere,
    /// The [`rank`] of the instance's model and position.
    pub rank: u32,
    /// A number that is the same for instances with equal appearances, and rarely for others.
    pub appearance_key: u32,
}

impl PlacedInstance {
    pub(crate) fn new(mut instance: Instance) -> Self {
        instance.animator.take_if(|animator| *animator.model() != instance.model);
        let model = instance.model.data();
        let scale = scale_of(&instance.transform);
        Self {
            revision: unique(),
            animator_revision: 0,
            scale,
            sphere: model.sphere.transformed(&instance.transform, scale),
            rank: rank([instance.position()]) ^ model.rank,
            appearance_key: instance.appearance.sort_key(),
            instance,
        }
    }
}
