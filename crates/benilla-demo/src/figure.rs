//! A figure that a host can put in any scene, and move about.

use benilla_math::animation::{AnimationId, BodyPart};
use benilla_math::movement::Mover;
use benilla_math::walk::Walker;
use benilla_math::{color::Rgb8, decal::Standing, tint::Tint};
use benilla_scene::{Error, Instance, InstanceId, Mark, Name, RigId, Scene, Wader};
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{Action, wanderer};

const TINT: Tint = Tint::new(Rgb8::new(0xD0, 0xE0, 0xFF));
const GHOST_TINT: Tint = Tint::new(Rgb8::new(0x8C, 0xB9, 0xFD));
const GHOST_ALPHA: f32 = 0.6;
/// The figure stands this tall without its hat.
const WADER: Wader = Wader { is_player: true, ..Wader::new(1.9) };

/// A tinted, skinned figure in a scene, with a staff, a blob shadow, a selection ring and a name.
/// In water it makes ripples.
///
/// ```
/// use benilla_demo::{Action, Figure};
///
/// let mut scene = benilla_scene::Scene::new();
/// let figure = Figure::add(&mut scene, glam::Vec3::ZERO, 0.0)?;
/// figure.play(&mut scene, Action::Run)?;
/// figure.place(&mut scene, glam::vec3(7.0, 0.0, 0.0), 0.0)?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    /// The instance of the figure's model.
    pub instance: InstanceId,
    /// The rig that holds the figure's tint.
    pub rig: RigId,
}

impl Figure {
    /// Adds a standing figure. `facing` is in radians, from north towards west.
    ///
    /// # Errors
    ///
    /// If the scene has no rig left, or if the position is not finite or is out of range. The
    /// scene then holds no part of the figure.
    pub fn add(scene: &mut Scene, feet: Vec3, facing: f32) -> Result<Self, Error> {
        let rig = scene.add_rig()?;
        let instance =
            Instance { rig: Some(rig), ..Instance::new(wanderer::model()?, Affine3A::IDENTITY) };
        let figure = Self { instance: scene.add_instance(instance)?, rig };
        if let Err(error) = figure.place(scene, feet, facing) {
            scene.remove_instance(figure.instance)?;
            scene.remove_rig(rig)?;
            return Err(error);
        }
        let staff = Instance::attached(wanderer::staff()?, figure.instance, wanderer::RIGHT_HAND);
        scene.add_instance(staff)?;
        let color = Standing::Friendly.color();
        scene.add_mark(Mark::Shadow(figure.instance))?;
        scene.add_mark(Mark::Ring(figure.instance, color))?;
        scene.add_mark(Name::over(figure.instance, "Wanderer", color))?;
        figure.set_motion(scene, Vec2::ZERO, false)?;
        figure.set_ghost(scene, false)?;
        Ok(figure)
    }

    /// Moves the figure, and gives it the light of its new place.
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`, or if the position is not finite or is out of range.
    pub fn place(self, scene: &mut Scene, feet: Vec3, facing: f32) -> Result<(), Error> {
        let light = scene.unit_light(feet);
        let transform = Affine3A::from_rotation_translation(Quat::from_rotation_z(facing), feet);
        scene.edit_instance(self.instance, |instance| {
            instance.transform = transform;
            instance.light = light;
        })
    }

    /// Fades into an action at the scene's time, unless it is already under way.
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`.
    pub fn play(self, scene: &mut Scene, action: Action) -> Result<(), Error> {
        scene.hold_animation(self.instance, BodyPart::Whole, Some(AnimationId(action as u16)))
    }

    /// Lets a mover animate the figure, in place of any action. Call it after [`Self::place`].
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`, or if the mover's speed is negative or not finite.
    pub fn follow(self, scene: &mut Scene, mover: &Mover) -> Result<(), Error> {
        scene.follow_mover(self.instance, mover)?;
        scene.hold_animation(self.instance, BodyPart::Whole, None)
    }

    /// Has the figure show a walker, in place of any action. See [`Scene::follow_walker`].
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`, or if the walker is not valid.
    pub fn follow_walker(self, scene: &mut Scene, walker: &Walker) -> Result<(), Error> {
        scene.follow_walker(self.instance, walker)?;
        scene.hold_animation(self.instance, BodyPart::Whole, None)
    }

    /// Says how the figure moves, in yards a second, so that in water it leaves the right ripples.
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`, or if the velocity is not finite.
    pub fn set_motion(
        self,
        scene: &mut Scene,
        velocity: Vec2,
        is_turning: bool,
    ) -> Result<(), Error> {
        scene.set_wader(self.instance, Wader { velocity, is_turning, ..WADER })
    }

    /// Makes the figure blue and translucent, or solid again.
    ///
    /// # Errors
    ///
    /// If the figure is not in `scene`.
    pub fn set_ghost(self, scene: &mut Scene, ghost: bool) -> Result<(), Error> {
        let tint = if ghost { GHOST_TINT } else { TINT };
        let alpha = if ghost { GHOST_ALPHA } else { 1.0 };
        scene.set_tint(self.rig, tint)?;
        scene.edit_instance(self.instance, |instance| instance.alpha = alpha)
    }
}
