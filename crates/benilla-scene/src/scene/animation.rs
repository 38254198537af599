//! The methods of a scene that animate units, and that ask where their bones are.

use std::time::Duration;

use benilla_frame::unique;
use benilla_math::animation::{AnimationId, BodyPart};
use benilla_math::movement::Mover;
use glam::{Affine3A, Vec3};

use crate::animator::{Animator, Footing, PassedEvent, visit_passed_events};
use crate::bounds::scale_of;
use crate::check;
use crate::error::Error;
use crate::instance::{Instance, InstanceId};
use crate::model::AttachmentId;
use crate::pose::Poser;
use crate::scene::Scene;

/// An event that an instance's animation has passed, such as a footfall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The event's four letters, such as `*b"$FSD"`.
    pub name: [u8; 4],
    /// The number that the model gives with it, such as the id of a sound.
    pub data: u32,
    /// The scene's time at which the animation passed it.
    pub time: Duration,
    /// The event's place in the world: on the pose of that time, where the instance is now.
    pub position: Vec3,
    /// The part of the body whose animation passed it.
    pub part: BodyPart,
}

/// Animation as the game plays it. Each change takes effect at the [scene's time](Self::set_time).
impl Scene {
    /// Lets a mover decide what an instance's body plays, and how fast.
    ///
    /// Call it in every frame, after placing the instance. It covers standing, turning, the gaits,
    /// swimming, falling, landing, strafing, sitting and dying. With `mover.mounted` the instance
    /// is the rider; give the mount a copy that is not `mounted`.
    ///
    /// ```
    /// use benilla_math::animation::{AnimationId, BodyPart};
    /// use benilla_math::movement::{MoveFlags, Mover};
    /// # use benilla_scene::{Instance, Model, ModelDesc, Scene};
    /// # let mut scene = Scene::new();
    /// # let model = Model::new(ModelDesc::default())?;
    /// # let unit = scene.add_instance(Instance::new(model, glam::Affine3A::IDENTITY))?;
    ///
    /// scene.follow_mover(unit, &Mover { flags: MoveFlags::FORWARD, ..Mover::default() })?;
    /// assert_eq!(scene.playing_animation(unit, BodyPart::Whole)?, Some(AnimationId::RUN));
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the instance is not in the scene.
    /// - [`Error::Invalid`] if the mover's speed is negative or not finite.
    pub fn follow_mover(&mut self, id: InstanceId, mover: &Mover) -> Result<(), Error> {
        let has_speed = (0.0..f32::INFINITY).contains(&mover.speed());
        check::require(has_speed, "mover", "its speed is negative or not finite")?;
        let footing = self.footing(id)?;
        self.animate(id, |animator, now| animator.follow(now, mover, footing))
    }

    /// Starts the animations of a jump, from where the instance now is.
    ///
    /// The jump lasts until [`Self::follow_mover`] is given a mover that is not falling.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn start_jump(&mut self, id: InstanceId) -> Result<(), Error> {
        let footing = self.footing(id)?;
        self.animate(id, |animator, now| animator.jump(now, footing))
    }

    /// Plays an animation, or its fallback, where the game would.
    ///
    /// An attack, a cast or an emote takes the upper body of a unit whose legs are busy, and a wound
    /// is mixed over the pose. Afterwards the unit goes back to its gait. A loop goes on until it is
    /// [stopped](Self::stop_animation) or replaced, and the dead stay down.
    ///
    /// Returns the animation's length, or `None` if it does not end or a dead unit ignores it.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn play_animation(
        &mut self,
        id: InstanceId,
        animation: impl Into<AnimationId>,
    ) -> Result<Option<Duration>, Error> {
        self.animate(id, |animator, now| animator.play(now, None, animation.into()))
    }

    /// Plays an animation, or its fallback, on one part of the body.
    ///
    /// Returns the animation's length, or `None` if it does not end or the model lacks the part.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn play_animation_on(
        &mut self,
        id: InstanceId,
        part: BodyPart,
        animation: impl Into<AnimationId>,
    ) -> Result<Option<Duration>, Error> {
        self.animate(id, |animator, now| animator.play(now, Some(part), animation.into()))
    }

    /// Keeps a part of the body in an animation, or with `None` lets it go.
    ///
    /// On the whole body it takes the place of the gait. Other animations can still be played, and
    /// come back to it. Holding what is already held changes nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn hold_animation(
        &mut self,
        id: InstanceId,
        part: BodyPart,
        animation: Option<AnimationId>,
    ) -> Result<(), Error> {
        self.animate(id, |animator, now| animator.hold(now, part, animation))
    }

    /// Ends what [`Self::play_animation`] and [`Self::play_animation_on`] began, but for a wound.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn stop_animation(&mut self, id: InstanceId) -> Result<(), Error> {
        self.animate(id, Animator::stop)
    }

    /// Says whether a unit is fighting or casting. If so, its loops keep to their first variation.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn set_fighting(&mut self, id: InstanceId, is_fighting: bool) -> Result<(), Error> {
        self.animate(id, |animator, now| animator.set_fighting(now, is_fighting))
    }

    /// The animation that a part of the body is playing, by the id that was asked for.
    ///
    /// It is `None` for a part that has no animation of its own, and never for the whole body.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn playing_animation(
        &self,
        id: InstanceId,
        part: BodyPart,
    ) -> Result<Option<AnimationId>, Error> {
        let Instance { model, playback, animator, .. } = self.instance(id)?;
        Ok(match animator {
            Some(animator) => animator.playing(self.time, part),
            None => (part == BodyPart::Whole).then(|| playback.animation(&model.desc().sequences)),
        })
    }

    /// Appends the events that an instance has passed from `since` up to the scene's time, in order.
    ///
    /// Give the time of the previous frame as `since`, and each event is reported once. The search
    /// goes back ten seconds at most, and over the last two changes of each part's animation.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn animation_events(
        &self,
        id: InstanceId,
        since: Duration,
        events: &mut Vec<AnimationEvent>,
    ) -> Result<(), Error> {
        let instance = self.instance(id)?;
        let Instance { model, playback, animator, .. } = instance;
        let first = events.len();
        visit_passed_events(model, playback, animator.as_ref(), since..self.time, |passed| {
            let PassedEvent { event, time, part } = passed;
            let poser = Poser { time, ..self.poser(None) };
            let bone = poser.bone_in_world(instance, event.bone, Vec3::ZERO);
            let position = bone.transform_point3(event.position);
            events.push(AnimationEvent {
                name: event.name,
                data: event.data,
                time,
                position,
                part,
            });
        });
        events[first..].sort_unstable_by_key(|event| (event.time, event.name));
        Ok(())
    }

    /// The transform that takes a point of the model at rest to the world, if a bone carries it.
    ///
    /// The bone itself is at its [pivot](crate::Bone::pivot). Billboard bones count as at rest.
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the instance is not in the scene.
    /// - [`Error::Invalid`] if its model has no such bone.
    pub fn bone_transform(&self, id: InstanceId, bone: usize) -> Result<Affine3A, Error> {
        let instance = self.instance(id)?;
        let count = instance.model.desc().bones.len();
        if bone >= count {
            return Err(Error::invalid(
                "bone",
                format!("{bone} is past the model's {count} bones"),
            ));
        }
        Ok(self.poser(None).bone_in_world(instance, Some(bone), Vec3::ZERO))
    }

    /// The transform from the space of an attachment point to the world. Its translation is the point.
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the instance is not in the scene.
    /// - [`Error::Invalid`] if its model has no such point.
    pub fn attachment_transform(
        &self,
        id: InstanceId,
        point: AttachmentId,
    ) -> Result<Affine3A, Error> {
        let instance = self.instance(id)?;
        let Some(point) = instance.model.attachment_point(point) else {
            return Err(Error::invalid("attachment point", format!("the model lacks {}", point.0)));
        };
        Ok(self.poser(None).point_transform(instance, point, Vec3::ZERO))
    }

    fn footing(&self, id: InstanceId) -> Result<Footing, Error> {
        let transform = self.world_transform(id)?;
        Ok(Footing { height: transform.translation.z, scale: scale_of(&transform) })
    }

    /// Changes an instance's animator in place. Culling allows for any pose, so no index changes.
    fn animate<T>(
        &mut self,
        id: InstanceId,
        change: impl FnOnce(&mut Animator, Duration) -> T,
    ) -> Result<T, Error> {
        let placed = self.instances.slots.get_mut(id)?;
        placed.animator_revision = unique();
        let Instance { model, playback, animator, .. } = &mut placed.instance;
        let animator = animator.get_or_insert_with(|| Animator::new(model, playback));
        let result = change(animator, self.time);
        self.update_model_lights(id);
        Ok(result)
    }
}
