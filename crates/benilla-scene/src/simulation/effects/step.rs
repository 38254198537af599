//! What an instance's effects are told about one step of time.

use benilla_math::animation::Playhead;
use benilla_math::particle::{GROUND_REACH, distance_factor};
use glam::{Affine3A, Vec3};

use crate::animation::Playback;
use crate::instance::Instance;
use crate::model::Model;
use crate::pose::Poser;
use crate::scene::Scene;
use crate::sphere::Sphere;

/// What scales the rates of emitters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thinning {
    /// A factor on every rate.
    pub density: f32,
    /// The eye in the world, if the distance from it counts too.
    pub eye: Option<Vec3>,
}

impl Thinning {
    /// Every emitter has its full rate.
    pub const NONE: Self = Self { density: 1.0, eye: None };

    /// The thinning of emitters within `sphere`, in a form that changes as seldom as it can while
    /// the eye moves: from the nearest whole yard, or with no eye if all of the sphere is alike.
    pub fn steadied(self, sphere: Sphere) -> Self {
        let Some(eye) = self.eye.map(Vec3::round) else { return self };
        let distance = eye.distance(sphere.center);
        let nearest = distance_factor(distance - sphere.radius);
        if nearest == distance_factor(distance + sphere.radius) {
            return Self { density: self.density * nearest, eye: None };
        }
        Self { eye: Some(eye), ..self }
    }
}

/// One step of one instance's effects. Positions are in the world, less the `anchor`.
pub(super) struct EffectStep<'a> {
    pub scene: &'a Scene,
    /// Poses the scene at the end of the step.
    pub poser: Poser<'a>,
    pub instance: &'a Instance,
    pub anchor: Vec3,
    /// The instance's transform at the end of the step.
    pub transform: Affine3A,
    pub playhead: Playhead,
    pub thinning: Thinning,
    /// The length of the step.
    pub seconds: f32,
    /// The instance's age at the end of the step. It is negative for scenery before time 0.
    pub age: f64,
    /// Whether the effects have just been emptied. Such a step takes no time.
    pub is_first: bool,
    /// False once the instance has stopped emitting.
    pub emits: bool,
}

impl EffectStep<'_> {
    /// Whether the step is one of scenery's before time 0, or the one that ends there.
    pub fn is_before_birth(&self) -> bool {
        self.age < 0.0 || (self.age == 0.0 && self.seconds > 0.0)
    }

    /// The transform from the space of a point that a bone carries.
    #[inline]
    pub fn frame(&self, bone: Option<usize>, position: Vec3) -> Affine3A {
        let mut frame = self.transform;
        let is_posed = self.instance.model.data().has_moving_bones || self.instance.rig.is_some();
        if let Some(bone) = bone.filter(|_| is_posed) {
            frame *= self.poser.bone(self.instance, &frame.matrix3, bone);
        }
        Affine3A { translation: frame.transform_point3a(position.into()), ..frame }
    }

    /// The factor on the rate of an emitter at `position`.
    #[inline]
    pub fn density(&self, position: Vec3) -> f32 {
        let Thinning { density, eye } = self.thinning;
        density * eye.map_or(1.0, |eye| distance_factor(position.distance(eye - self.anchor)))
    }

    /// The height of the terrain or the building that is not far below `position`.
    pub fn ground_below(&self, position: Vec3) -> Option<f32> {
        let height = self.scene.floor_height(position + self.anchor)? - self.anchor.z;
        (position.z - height <= GROUND_REACH).then_some(height)
    }

    /// The playhead of a model whose emitters are children. It began with the instance's sequence.
    pub fn child_playhead(&self, model: &Model) -> Playhead {
        model.playhead(&Playback { sequence: None, ..self.instance.playback }, self.poser.time)
    }
}
