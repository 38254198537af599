//! A segment: a stretch of the scene's time in which one clip plays at one rate.

use std::time::Duration;

use benilla_math::animation::{Playhead, old_pose_share};

use super::clip::Clip;
use crate::animation::Playback;
use crate::model::Model;

/// Keeps counts of milliseconds exact, and far from overflow. It is over 100,000 years.
const LONGEST_PLAY_MS: f64 = (1u64 << 52) as f64;

/// A time of the scene, in milliseconds.
#[inline]
pub(super) fn to_ms(time: Duration) -> f64 {
    time.as_secs() as f64 * 1e3 + f64::from(time.subsec_nanos()) / 1e6
}

/// The inverse of [`to_ms`].
pub(super) fn from_ms(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms.max(0.0) / 1e3).unwrap_or(Duration::MAX)
}

/// What plays from some time on. Times are the scene's, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Segment {
    pub start: f64,
    /// With none, a part of the body plays what the rest does.
    pub clip: Option<Clip>,
    /// How many milliseconds of the clip had played at `start`.
    pub played_before: f64,
    pub rate: f32,
    /// The fade into the clip, which may have begun before `start`.
    pub fade: Option<CrossFade>,
    /// Whether the clip interrupts a gait or a held animation, which comes back after it.
    pub is_action: bool,
}

/// A fade from a frozen pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CrossFade {
    /// The old pose. With none it is what the rest of the body plays.
    pub from: Option<Playhead>,
    pub start: f64,
    pub length_ms: u32,
}

impl CrossFade {
    #[inline]
    pub fn old_share(&self, time: f64) -> f32 {
        old_pose_share((time - self.start) as f32, self.length_ms as f32)
    }
}

impl Segment {
    /// A segment that plays `clip` from its beginning, with no fade.
    pub fn new(start: f64, clip: Option<Clip>) -> Self {
        Self { start, clip, played_before: 0.0, rate: 1.0, fade: None, is_action: false }
    }

    /// The segment that plays just what a playback does.
    pub fn of_playback(model: &Model, playback: &Playback) -> Self {
        Self::new(to_ms(playback.started), Some(Clip::of_playback(model, playback)))
    }

    /// The rest of the segment from `time` on.
    pub fn rest_from(&self, time: f64) -> Self {
        Self { start: time, played_before: self.played(time), ..*self }
    }

    /// How many milliseconds of the clip have played at `time`.
    #[inline]
    pub fn played(&self, time: f64) -> f64 {
        (self.played_before + (time - self.start) * f64::from(self.rate))
            .clamp(0.0, LONGEST_PLAY_MS)
    }

    /// The time at which `played` milliseconds of the clip have played. The rate must not be 0.
    pub fn time_of(&self, played: f64) -> f64 {
        self.start + (played - self.played_before) / f64::from(self.rate)
    }

    /// When the clip ends, if it does.
    pub fn end(&self, model: &Model) -> Option<f64> {
        let length = self.clip?.length(model)?;
        (self.rate > 0.0).then(|| self.time_of(length as f64))
    }

    #[inline]
    pub fn playhead(&self, model: &Model, time: f64) -> Option<Playhead> {
        Some(self.clip?.playhead(model, self.played(time) as u64))
    }

    /// The fade that is running at `time`: into the clip, or from one of its variations to another.
    #[inline]
    pub fn running_fade(&self, model: &Model, time: f64) -> Option<CrossFade> {
        let is_running = |fade: &CrossFade| fade.old_share(time) > 0.0;
        self.fade.filter(is_running).or_else(|| self.variation_fade(model, time).filter(is_running))
    }

    fn variation_fade(&self, model: &Model, time: f64) -> Option<CrossFade> {
        let clip = self.clip.filter(|clip| clip.fidgets() && self.rate > 0.0)?;
        let played = self.played(time) as u64;
        let (sequence, in_variation) = clip.variation(model, played);
        let change = played - in_variation;
        let before = clip.playhead(model, change.checked_sub(1)?);
        // A sequence that follows itself is a plain loop.
        (before.sequence != sequence).then(|| CrossFade {
            from: Some(before),
            start: self.time_of(change as f64),
            length_ms: model.sequence_at(sequence).blend_ms,
        })
    }
}
