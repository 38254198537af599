//! Keys on a model's one timeline.

use glam::{Quat, Vec3, Vec4};

/// The part of the timeline that one sequence takes, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The time at which the sequence begins.
    pub start: u32,
    /// The time at which the sequence ends. It may equal the start.
    pub end: u32,
    /// Whether the sequence repeats, rather than holding its end. Sequence flag 0x1 means that it
    /// does not.
    pub looping: bool,
}

impl Span {
    /// The place on the timeline after playing for `elapsed_ms`.
    #[inline]
    pub fn time(&self, elapsed_ms: u64) -> u32 {
        let length = u64::from(self.end.saturating_sub(self.start));
        let played = if self.looping {
            elapsed_ms.checked_rem(length).unwrap_or(0)
        } else {
            elapsed_ms.min(length)
        };
        self.start + played as u32
    }
}

/// The moment at which an instance's tracks are sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Playhead {
    /// The sequence's place in the model. This is not its animation id.
    pub sequence: usize,
    /// The place on the timeline, from [`Span::time`].
    pub time: u32,
    /// The instance's age in milliseconds, which drives global sequences.
    pub age: u64,
}

/// A value that a track can hold.
pub trait Key: Copy {
    /// The value a share `t` of the way to `next`.
    fn mix(self, next: Self, t: f32) -> Self;
}

impl Key for f32 {
    #[inline]
    fn mix(self, next: Self, t: f32) -> Self {
        self + (next - self) * t
    }
}

impl Key for Vec3 {
    #[inline]
    fn mix(self, next: Self, t: f32) -> Self {
        self + (next - self) * t
    }
}

impl Key for Quat {
    /// Mixes linearly, the short way round, and then normalises.
    #[inline]
    fn mix(self, next: Self, t: f32) -> Self {
        let next = if self.dot(next) < 0.0 { -next } else { next };
        Self::from_vec4(Vec4::from(self).lerp(next.into(), t).normalize_or(Vec4::W))
    }
}

/// The keyframes of one animated value, borrowed. Lengths and ranges that disagree are clamped,
/// never trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track<'a, T> {
    /// Whether values are mixed between keys, rather than held.
    pub interpolated: bool,
    /// The length in milliseconds of the global sequence that drives it, if one does.
    pub global_length: Option<u32>,
    /// For each sequence, the first and the last key that bracket it.
    pub ranges: &'a [[u32; 2]],
    /// Each key's place on the timeline, ascending.
    pub times: &'a [u32],
    /// Each key's value.
    pub values: &'a [T],
}

impl<T: Key> Track<'_, T> {
    /// The value at `playhead`, or `None` if there are no keys and the neutral value applies.
    #[inline(always)]
    pub fn sample(&self, playhead: Playhead) -> Option<T> {
        let last = self.times.len().min(self.values.len()).checked_sub(1)?;
        let (time, range) = match self.global_length {
            Some(length) => (playhead.age.checked_rem(length.into()).unwrap_or(0) as u32, None),
            None => (playhead.time, self.ranges.get(playhead.sequence)),
        };
        let [low, high] = range.map_or([0, last], |range| range.map(|key| last.min(key as usize)));
        if low >= high {
            return Some(self.values[low]);
        }
        let key = low + self.times[low + 1..=high].partition_point(|&t| t <= time);
        if !self.interpolated || key == last || self.times[key + 1] <= self.times[key] {
            return Some(self.values[key]);
        }
        let share = time.saturating_sub(self.times[key]) as f32
            / (self.times[key + 1] - self.times[key]) as f32;
        Some(self.values[key].mix(self.values[key + 1], share.min(1.0)))
    }
}
