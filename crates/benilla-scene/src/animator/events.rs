//! Finding the events that animations pass.

use std::ops::Range;
use std::time::Duration;

use benilla_math::animation::{BodyPart, PlayMode};

use super::segment::{Segment, from_ms};
use crate::model::{Model, ModelEvent};

/// Of a long wait, only this many milliseconds of each animation are searched for events.
const LONGEST_SEARCH_MS: f64 = 10_000.0;

/// An event that an animation has passed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassedEvent<'a> {
    pub event: &'a ModelEvent,
    pub time: Duration,
    pub part: BodyPart,
}

/// Visits the events that consecutive segments pass within `window`.
pub(super) fn visit_events<'a>(
    model: &'a Model,
    part: BodyPart,
    segments: &[Segment],
    window: &Range<f64>,
    visit: &mut impl FnMut(PassedEvent<'a>),
) {
    for (index, segment) in segments.iter().enumerate() {
        let Some(clip) = segment.clip.filter(|clip| clip.mode != PlayMode::LastFrame) else {
            continue;
        };
        let replaced = segments.get(index + 1).map_or(f64::INFINITY, |next| next.start);
        let length = clip.length(model).map_or(f64::INFINITY, |length| length as f64);
        let to = segment.played(window.end.min(replaced)).min(length);
        let from = segment.played(window.start.max(segment.start)).max(to - LONGEST_SEARCH_MS);

        let mut played = from;
        while played < to {
            let pass = clip.pass(model, played as u64);
            let length = model.sequence_at(pass.sequence).length_ms().max(1);
            for (offset, event) in model.events_in(pass.sequence) {
                // An event at the very end must come before the next pass or animation begins.
                let offset = u64::from(offset).min(length - 1);
                let backwards = clip.mode == PlayMode::Backwards;
                let in_pass = if backwards { length - 1 - offset } else { offset };
                let at = (pass.start + in_pass) as f64;
                if (from..to).contains(&at) {
                    visit(PassedEvent { event, time: from_ms(segment.time_of(at)), part });
                }
            }
            played = (pass.start + length) as f64;
        }
    }
}
