//! Animation as the game plays it on units.
//!
//! A host's calls only write down what starts when. The pose and the events at any time follow from
//! that, so nothing is stepped.

mod blend;
mod channel;
mod channels;
mod clip;
mod events;
mod locomotion;
mod segment;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use benilla_math::animation::{AnimationId, BodyPart, Playhead};
use benilla_math::movement::Mover;

pub(crate) use self::blend::BlendedPose;
use self::channels::{BODY, Channels};
pub(crate) use self::events::PassedEvent;
use self::events::visit_events;
pub(crate) use self::locomotion::Footing;
use self::locomotion::Locomotion;
use self::segment::{Segment, from_ms, to_ms};
use crate::animation::Playback;
use crate::model::Model;

/// The animations that a host has started on an instance, and when. Cloning it is cheap.
///
/// [`Scene::follow_mover`](crate::Scene::follow_mover),
/// [`Scene::play_animation`](crate::Scene::play_animation) and their kin make and change it. An
/// instance's pose at any time follows from it, so a copy makes another instance of the same model
/// move in step.
///
/// ```
/// use benilla_math::animation::AnimationId;
/// use benilla_scene::{Instance, Model, ModelDesc, Scene};
///
/// let mut scene = Scene::new();
/// let model = Model::new(ModelDesc::default())?;
/// let id = scene.add_instance(Instance::new(model, glam::Affine3A::IDENTITY))?;
/// scene.play_animation(id, AnimationId::EMOTE_WAVE)?;
/// assert!(scene.instance(id)?.animator.is_some());
///
/// // Back to plain playback.
/// scene.edit_instance(id, |instance| instance.animator = None)?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Animator(Arc<AnimatorState>);

#[derive(Clone, Debug, PartialEq)]
struct AnimatorState {
    channels: Channels,
    locomotion: Locomotion,
}

/// The changes that a host can make. `now` is the scene's time.
impl Animator {
    /// An animator that goes on with a playback.
    pub(crate) fn new(model: &Model, playback: &Playback) -> Self {
        let channels = Channels::new(model, playback);
        Self(Arc::new(AnimatorState { channels, locomotion: Locomotion::default() }))
    }

    pub(crate) fn follow(&mut self, now: Duration, mover: &Mover, footing: Footing) {
        let AnimatorState { channels, locomotion } = Arc::make_mut(&mut self.0);
        locomotion.follow(channels, to_ms(now), mover, footing)
    }

    pub(crate) fn jump(&mut self, now: Duration, footing: Footing) {
        let AnimatorState { channels, locomotion } = Arc::make_mut(&mut self.0);
        locomotion.jump(channels, to_ms(now), footing.height)
    }

    /// Plays an animation on `part`, or else where the game would. Returns its length, if it ends.
    pub(crate) fn play(
        &mut self,
        now: Duration,
        part: Option<BodyPart>,
        animation: AnimationId,
    ) -> Option<Duration> {
        let now = to_ms(now);
        let end = match part {
            Some(part) => self.channels_mut().play_on(now, part, animation),
            None => self.channels_mut().play(now, animation),
        };
        end.map(|end| from_ms(end - now))
    }

    pub(crate) fn hold(&mut self, now: Duration, part: BodyPart, animation: Option<AnimationId>) {
        self.channels_mut().hold(to_ms(now), part, animation)
    }

    pub(crate) fn stop(&mut self, now: Duration) {
        self.channels_mut().stop_actions(to_ms(now));
    }

    pub(crate) fn set_fighting(&mut self, now: Duration, is_fighting: bool) {
        let channels = self.channels_mut();
        let fidgeted = channels.fidgets();
        channels.is_fighting = is_fighting;
        if fidgeted != channels.fidgets() {
            channels.match_fidgeting(to_ms(now));
        }
    }

    fn channels_mut(&mut self) -> &mut Channels {
        &mut Arc::make_mut(&mut self.0).channels
    }
}

/// What follows from the changes. `age` is the instance's at `time`, in milliseconds.
impl Animator {
    /// The model whose sequences the animator names.
    pub(crate) fn model(&self) -> &Model {
        &self.0.channels.model
    }

    /// Where on the model's timeline the body is. Colours, lights and textures follow this.
    pub(crate) fn playhead(&self, time: Duration, age: u64) -> Playhead {
        let time = to_ms(time);
        let playhead = self.0.channels.list[BODY].at(time).playhead(self.model(), time);
        Playhead { age, ..playhead.unwrap_or_default() }
    }

    pub(crate) fn pose(&self, time: Duration, age: u64) -> BlendedPose<'_> {
        let time = to_ms(time);
        BlendedPose::new(&self.0.channels, self.0.locomotion.strafe_angle(time), time, age)
    }

    /// The wanted id of a part's own animation.
    pub(crate) fn playing(&self, time: Duration, part: BodyPart) -> Option<AnimationId> {
        let channels = &self.0.channels;
        Some(channels.list[channels.find(part)?].at(to_ms(time)).clip?.wanted)
    }
}

/// Visits the events that an animator, or else a playback, passes within `window`.
pub(crate) fn visit_passed_events<'a>(
    model: &'a Model,
    playback: &Playback,
    animator: Option<&Animator>,
    window: Range<Duration>,
    mut visit: impl FnMut(PassedEvent<'a>),
) {
    let window = to_ms(window.start)..to_ms(window.end);
    let Some(Animator(state)) = animator else {
        let segment = Segment::of_playback(model, playback);
        return visit_events(model, BodyPart::Whole, &[segment], &window, &mut visit);
    };
    for channel in &state.channels.list {
        visit_events(model, channel.part, channel.segments(), &window, &mut visit);
    }
    if let Some(wound) = &state.channels.wound {
        visit_events(model, wound.part, &[wound.segment], &window, &mut visit);
    }
}
