//! A channel: what one part of a body plays, over time.

use benilla_math::animation::{AnimationId, BodyPart, FADE_OUT_MS, keeps_running_fade};
use smallvec::{SmallVec, smallvec};

use super::segment::{CrossFade, Segment};
use crate::model::{BoneSet, Model};

/// A channel keeps the present segment, the one that is due after it, and those just past. Events
/// and particles ask about the recent past.
const SEGMENTS_KEPT: usize = 4;

/// The animations of one part of a body.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Channel {
    pub part: BodyPart,
    pub bones: BoneSet,
    /// The animation that the host holds on the part.
    pub held: Option<AnimationId>,
    /// In order of time, and never empty. The first also stands for all time before it.
    segments: SmallVec<[Segment; SEGMENTS_KEPT]>,
}

impl Channel {
    pub fn new(part: BodyPart, bones: BoneSet, first: Segment) -> Self {
        Self { part, bones, held: None, segments: smallvec![first] }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The segment that holds at `time`.
    #[inline]
    pub fn at(&self, time: f64) -> &Segment {
        self.segments.iter().rfind(|segment| segment.start <= time).unwrap_or(&self.segments[0])
    }

    /// Lets `segment` hold from its start on, in place of all that was due.
    pub fn push(&mut self, segment: Segment) {
        self.segments.retain(|earlier| earlier.start < segment.start);
        if self.segments.len() == SEGMENTS_KEPT {
            self.segments.remove(0);
        }
        self.segments.push(segment);
    }

    /// Drops what was due after the segment that holds at `time`.
    pub fn cancel_after(&mut self, time: f64) {
        let due = self.segments[1..].iter().filter(|segment| segment.start > time).count();
        self.segments.truncate(self.segments.len() - due);
    }

    /// Pushes a segment, with a cross-fade from what it replaces.
    pub fn fade_to(&mut self, model: &Model, segment: Segment) {
        let time = segment.start;
        let replaced = self.at(time);
        let running = replaced.running_fade(model, time);
        let never_showed = replaced.start == time && replaced.played_before == 0.0;
        let length_ms = match segment.playhead(model, time) {
            Some(incoming) => model.sequence_at(incoming.sequence).blend_ms,
            None => FADE_OUT_MS,
        };
        let fade = if never_showed {
            // The new segment takes over the fade into the one that it replaces.
            match running {
                Some(fade) if fade.start == time => Some(CrossFade { length_ms, ..fade }),
                earlier => earlier,
            }
        } else if running.is_some_and(|fade| keeps_running_fade(fade.old_share(time))) {
            running
        } else {
            Some(CrossFade { from: replaced.playhead(model, time), start: time, length_ms })
        };
        self.push(Segment { fade, ..segment });
    }
}
