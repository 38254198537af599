//! The channels of one instance, and how animations start and end on them.

use benilla_math::animation::{AnimationId, AnimationKind, BodyPart, Dice};
use benilla_math::movement::Mover;
use smallvec::{SmallVec, smallvec};

use super::channel::Channel;
use super::clip::{Clip, ClipRequest};
use super::segment::Segment;
use crate::animation::Playback;
use crate::model::{BoneSet, Model};

/// The index of the whole body's channel.
pub(super) const BODY: usize = 0;
/// Keeps a rate finite, whatever speed a sequence states.
const FASTEST_RATE: f32 = 1e6;

/// What an instance plays. Times are the scene's, in milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Channels {
    pub model: Model,
    /// The whole body, and then its parts, each after any that carries it.
    pub list: SmallVec<[Channel; 1]>,
    /// The last wound, which is mixed over all the others.
    pub wound: Option<Wound>,
    /// What the body plays when it has no action and holds nothing.
    pub gait: AnimationId,
    /// The mover that the instance last followed.
    pub mover: Option<Mover>,
    /// The model's scale in the world.
    pub scale: f32,
    pub is_fighting: bool,
    /// When the playback that these channels took over had started.
    pub began: f64,
    dice: Dice,
}

/// The flinch of a unit that has been hit, and the bones that it plays on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wound {
    pub part: BodyPart,
    pub bones: BoneSet,
    pub segment: Segment,
}

impl Channels {
    /// Channels that go on with a playback.
    pub fn new(model: &Model, playback: &Playback) -> Self {
        let first = Segment::of_playback(model, playback);
        Self {
            model: model.clone(),
            list: smallvec![Channel::new(BodyPart::Whole, BoneSet::ALL, first)],
            wound: None,
            gait: playback.animation(&model.desc().sequences),
            mover: None,
            scale: 1.0,
            is_fighting: false,
            began: first.start,
            dice: Dice(playback.seed),
        }
    }

    /// What the body comes back to after an action.
    pub fn resting(&self) -> AnimationId {
        self.list[BODY].held.unwrap_or(self.gait)
    }

    pub fn is_dead(&self) -> bool {
        self.resting().kind() == AnimationKind::Death
    }

    pub fn is_rider(&self) -> bool {
        self.resting() == AnimationId::MOUNT
    }

    /// The index of a part's channel, if it has one.
    pub fn find(&self, part: BodyPart) -> Option<usize> {
        let bones = self.model.data().animations.bones_of(part);
        self.list.iter().position(|channel| channel.bones == bones)
    }

    /// The index of a part's channel, which is added if need be. A part with no bones has none.
    pub fn find_or_add(&mut self, part: BodyPart) -> Option<usize> {
        let animations = &self.model.data().animations;
        let bones = animations.bones_of(part);
        let found = self.find(part);
        if found.is_some() || bones == BoneSet::NONE {
            return found;
        }
        let depth = |bones| animations.last_key_bone(bones);
        let index = self.list.partition_point(|channel| depth(channel.bones) <= depth(bones));
        self.list.insert(index, Channel::new(part, bones, Segment::new(self.began, None)));
        Some(index)
    }

    /// Plays an animation where the game would. Returns when it ends, if it does.
    pub fn play(&mut self, now: f64, wanted: AnimationId) -> Option<f64> {
        if self.is_dead() && wanted.kind() != AnimationKind::Death {
            return None;
        }
        let mover = Mover { mounted: self.is_rider(), ..self.mover.unwrap_or_default() };
        let part = mover.body_part_for(wanted);
        if wanted.kind() != AnimationKind::Wound {
            return self.play_on(now, part, wanted);
        }
        let segment = self.choose(now, Some(wanted), true);
        self.wound =
            Some(Wound { part, bones: self.model.data().animations.bones_of(part), segment });
        segment.end(&self.model)
    }

    /// Plays an animation on a part. Returns when it ends, if it does.
    pub fn play_on(&mut self, now: f64, part: BodyPart, wanted: AnimationId) -> Option<f64> {
        let index = self.find_or_add(part)?;
        if index == BODY
            && let Some(upper) = self.find(BodyPart::Upper).filter(|&upper| upper != BODY)
        {
            self.stop_action(now, upper);
        }
        self.start_action(now, index, wanted)
    }

    /// Holds an animation on a part, or lets go of it.
    pub fn hold(&mut self, now: f64, part: BodyPart, held: Option<AnimationId>) {
        let index = if held.is_some() { self.find_or_add(part) } else { self.find(part) };
        let Some(index) = index.filter(|&index| self.list[index].held != held) else {
            return;
        };
        let before = self.resting();
        self.list[index].held = held;
        if index != BODY && self.list[index].at(now).is_action {
            self.queue_rest(now, index);
        } else if index != BODY {
            self.rest(now, index);
        } else if self.resting() != before {
            self.change_resting(now, before);
        }
    }

    /// Ends every action.
    pub fn stop_actions(&mut self, now: f64) {
        for index in 0..self.list.len() {
            self.stop_action(now, index);
        }
    }

    /// Brings the body to what it now rests in, which was `before` until now.
    pub fn change_resting(&mut self, now: f64, before: AnimationId) {
        let resting = self.resting();
        let playing = *self.list[BODY].at(now);
        if before == AnimationId::MOUNT {
            let segment = self.choose(now, Some(resting), false);
            self.list[BODY].push(segment);
        } else if let Some(action) = playing.clip.filter(|_| playing.is_action) {
            let is_gesture =
                !matches!(action.wanted.kind(), AnimationKind::Other | AnimationKind::Death);
            if resting == AnimationId::STAND && is_gesture && playing.end(&self.model).is_some() {
                self.queue_rest(now, BODY);
                return;
            }
            if action.wanted.moves_to_upper_body(resting)
                && let Some(upper) = self.find_or_add(BodyPart::Upper).filter(|&it| it != BODY)
            {
                self.list[upper].push(playing.rest_from(now));
                self.queue_rest(now, upper);
            }
            self.rest(now, BODY);
        } else {
            self.rest(now, BODY);
        }
        if self.is_dead() {
            self.stop_actions(now);
        }
    }

    /// Starts an action on a channel. Returns when it ends, if it does.
    pub fn start_action(&mut self, now: f64, index: usize, wanted: AnimationId) -> Option<f64> {
        let segment = self.choose(now, Some(wanted), true);
        self.list[index].fade_to(&self.model, segment);
        self.queue_rest(now, index);
        segment.end(&self.model)
    }

    /// Gives the body's clip the rate that the ground speed now asks for.
    pub fn match_ground_speed(&mut self, now: f64) {
        let playing = self.list[BODY].at(now);
        let rate = self.rate(playing.clip);
        if rate != playing.rate {
            let segment = Segment { rate, ..playing.rest_from(now) };
            self.list[BODY].push(segment);
        }
        self.queue_rest(now, BODY);
    }

    /// Starts the body's loop anew if it has variations, and should now begin or cease to roll them.
    pub fn match_fidgeting(&mut self, now: f64) {
        let playing = self.list[BODY].at(now);
        let Some(clip) = playing.clip else { return };
        let has_variations = self.model.sequence_at(clip.sequence).variation.next.is_some();
        if playing.is_action {
            self.queue_rest(now, BODY);
        } else if has_variations && clip.length(&self.model).is_none() {
            self.rest(now, BODY);
        }
    }

    /// Whether loops go through their variations. Those of a unit that fights or casts do not.
    pub fn fidgets(&self) -> bool {
        !self.is_fighting && !self.mover.is_some_and(|mover| mover.channelling)
    }

    fn stop_action(&mut self, now: f64, index: usize) {
        if self.list[index].at(now).is_action {
            self.rest(now, index);
        }
    }

    /// Lets a channel rest from `time` on: in what it holds, or else in the gait or as the body.
    fn rest(&mut self, time: f64, index: usize) {
        let wanted = if index == BODY { Some(self.resting()) } else { self.list[index].held };
        let segment = self.choose(time, wanted, false);
        self.list[index].fade_to(&self.model, segment);
    }

    /// Lets a channel rest once its present action ends. The dead stay down.
    fn queue_rest(&mut self, now: f64, index: usize) {
        self.list[index].cancel_after(now);
        let playing = self.list[index].at(now);
        if playing.is_action
            && playing.clip.is_some_and(|clip| clip.wanted.kind() != AnimationKind::Death)
            && let Some(end) = playing.end(&self.model)
        {
            self.rest(end.max(now), index);
        }
    }

    fn choose(&mut self, start: f64, wanted: Option<AnimationId>, is_action: bool) -> Segment {
        let fidgets = self.fidgets();
        let request = wanted.map(|wanted| ClipRequest { wanted, is_action, fidgets });
        let clip = request.map(|request| Clip::choose(&self.model, request, &mut self.dice));
        Segment { rate: self.rate(clip), is_action, ..Segment::new(start, clip) }
    }

    fn rate(&self, clip: Option<Clip>) -> f32 {
        let (Some(clip), Some(mover)) = (clip, &self.mover) else { return 1.0 };
        let sequence = self.model.sequence_at(clip.sequence);
        AnimationId(sequence.id).rate(mover.speed(), sequence.speed, self.scale).min(FASTEST_RATE)
    }
}
