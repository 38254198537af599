//! A figure that a host can put in any scene, and move about.

use benilla_math::{color::Rgb8, decal::Standing, movement::Animation, tint::Tint};
use benilla_scene::Scene;
use benilla_scene::{Error, Instance, InstanceId, Mark, Name, RigId};
use glam::{Affine3A, Quat, Vec3};

use crate::wanderer;

const TINT: Tint = Tint::new(Rgb8::new(0xD0, 0xE0, 0xFF));
const GHOST_TINT: Tint = Tint::new(Rgb8::new(0x8C, 0xB9, 0xFD));
const GHOST_ALPHA: f32 = 0.6;

/// What the figure can do. The discriminant is the animation's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Action {
    /// Breathes and looks about.
    Stand = 0,
    /// Falls, and stays down.
    Death = 1,
    /// Strides, at about 2.5 yards a second.
    Walk = 4,
    /// Runs, at about 7.
    Run = 5,
}

impl From<Option<Animation>> for Action {
    /// The nearest action to a [mover's animation](benilla_math::movement::Mover::animation).
    fn from(animation: Option<Animation>) -> Self {
        match animation {
            None => Self::Stand,
            Some(Animation::Run | Animation::Sprint) => Self::Run,
            Some(_) => Self::Walk,
        }
    }
}

/// A tinted, skinned figure in a scene, with a blob shadow, a selection ring and a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    /// Its instance.
    pub instance: InstanceId,
    /// The rig that holds its tint.
    pub rig: RigId,
}

impl Figure {
    /// Adds a standing figure. `facing` is in radians, from north towards west.
    pub fn add(scene: &mut Scene, feet: Vec3, facing: f32) -> Result<Self, Error> {
        let rig = scene.add_rig()?;
        let instance =
            Instance { rig: Some(rig), ..Instance::new(wanderer::model()?, Affine3A::IDENTITY) };
        let figure = Self { instance: scene.add_instance(instance)?, rig };
        let color = Standing::Friendly.color();
        scene.add_mark(Mark::Shadow(figure.instance))?;
        scene.add_mark(Mark::Ring(figure.instance, color))?;
        scene.add_mark(Name::over(figure.instance, "Wanderer", color))?;
        figure.set_ghost(scene, false)?;
        figure.place(scene, feet, facing)?;
        Ok(figure)
    }

    /// Moves it, and gives it the light of its new place.
    pub fn place(self, scene: &mut Scene, feet: Vec3, facing: f32) -> Result<(), Error> {
        let light = scene.unit_light(feet);
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_z(facing), feet);
        scene.edit_instance(self.instance, |instance| {
            (instance.transform, instance.light) = (transform, light)
        })
    }

    /// Starts an action at the scene's time, unless it is already under way.
    pub fn play(self, scene: &mut Scene, action: Action) -> Result<(), Error> {
        let now = scene.time();
        scene.edit_instance(self.instance, |Instance { model, playback, .. }| {
            let sequence = model.sequence(action as u16);
            if playback.sequence != sequence {
                (playback.sequence, playback.started) = (sequence, now);
            }
        })
    }

    /// Makes it blue and translucent, or solid again.
    pub fn set_ghost(self, scene: &mut Scene, ghost: bool) -> Result<(), Error> {
        let (tint, alpha) = if ghost { (GHOST_TINT, GHOST_ALPHA) } else { (TINT, 1.0) };
        scene.set_tint(self.rig, tint)?;
        scene.edit_instance(self.instance, |instance| instance.alpha = alpha)
    }
}
