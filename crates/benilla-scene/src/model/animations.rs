//! The methods of a model that find its animations, key bones and events.

use std::time::Duration;

use benilla_math::animation::{AnimationId, Fallback, KeyBone, resolve_animation};

use super::{Model, ModelEvent};

impl Model {
    /// What the model plays when it is asked for an animation: that one, or its fallback.
    pub fn resolve(&self, animation: impl Into<AnimationId>) -> Fallback {
        self.resolve_with(animation.into(), AnimationId::fallback)
    }

    /// As [`Self::resolve`], with `next` in place of the game's own chain of fallbacks.
    pub fn resolve_with(
        &self,
        animation: AnimationId,
        next: impl Fn(AnimationId) -> AnimationId,
    ) -> Fallback {
        let has = |id: AnimationId| self.sequence(id.0).is_some();
        resolve_animation(animation, &self.desc().fallbacks, has, next)
    }

    /// The ids of the model's own animations, ascending.
    pub fn animations(&self) -> Vec<AnimationId> {
        let ids = self.0.animations.first_sequences.keys();
        let mut ids: Vec<_> = ids.copied().map(AnimationId).collect();
        ids.sort_unstable();
        ids
    }

    /// The index of the bone that has a role.
    pub fn key_bone(&self, role: KeyBone) -> Option<usize> {
        self.0.animations.key_bone(role)
    }

    /// How far into an animation an event first comes, at a rate of 1 and in its first variation.
    pub fn event_time(&self, animation: impl Into<AnimationId>, name: [u8; 4]) -> Option<Duration> {
        let sequence = self.sequence(self.resolve(animation).id.0)?;
        let (offset, _) = self.events_in(sequence).find(|(_, event)| event.name == name)?;
        Some(Duration::from_millis(offset.into()))
    }

    /// The events of a sequence in order, each with its milliseconds from the sequence's start.
    pub(crate) fn events_in(&self, sequence: usize) -> impl Iterator<Item = (u32, &ModelEvent)> {
        let span = self.sequence_at(sequence).span;
        let keys = &self.0.animations.event_keys;
        let first = keys.partition_point(|key| key.time < span.start);
        let mut last = None;
        keys[first..].iter().take_while(move |key| key.time <= span.end).filter_map(move |key| {
            let event = &self.desc().events[key.event as usize];
            let range = event.ranges.get(sequence);
            let is_its_own = range.is_none_or(|&[low, high]| (low..=high).contains(&key.key));
            // Files repeat some times.
            let this = Some((key.time, key.event));
            let is_new = is_its_own && std::mem::replace(&mut last, this) != this;
            is_new.then_some((key.time - span.start, event))
        })
    }
}
