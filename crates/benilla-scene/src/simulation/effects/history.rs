//! The steps by which effects are brought from nothing to how they would be at some time.
//!
//! The steps lie on a grid that counts from the instance's birth, so two histories that end at nearby
//! times share nearly all of theirs.

use std::time::Duration;

use crate::animation::{Bone, Sequence};
use crate::instance::Instance;
use crate::model::{Emitter, ModelDesc, Ribbon};
use crate::pose::Poser;

const TICKS_PER_SECOND: i128 = 60;
const NANOS_PER_SECOND: i128 = 1_000_000_000;
/// The last so many ticks are each a step.
const FINE_TICKS: i128 = 4 * TICKS_PER_SECOND;
/// Before those, a step has this many ticks.
const COARSE_STEP: i128 = 6;
/// A history, and its fine part, begin at a multiple of this many ticks.
const ALIGNMENT: i128 = 5 * COARSE_STEP;
/// The longest that [`repeat_period`] may be, in milliseconds.
const LONGEST_PERIOD: u64 = 1 << 40;

/// The end of one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepTime {
    /// The scene's time at which the instance has the pose of this moment.
    pub pose_time: Duration,
    /// The instance's age in seconds, which is negative before time 0.
    pub age: f64,
    /// The length of the step.
    pub seconds: f32,
    pub is_first: bool,
}

/// Calls `step` for each step of the last `lingers` seconds up to the poser's time, or of the
/// instance's life if that is shorter. Before its birth there is none.
pub(super) fn replay(
    poser: &Poser,
    instance: &Instance,
    lingers: f32,
    mut step: impl FnMut(StepTime),
) {
    let born = instance.playback.born;
    let Some(age) = poser.time.checked_sub(born) else { return };
    let last = age.as_nanos() as i128 * TICKS_PER_SECOND / NANOS_PER_SECOND;
    let align = |tick: i128| tick.div_euclid(ALIGNMENT) * ALIGNMENT;
    let mut tick = align(last - (lingers * TICKS_PER_SECOND as f32) as i128 - 2);
    if !has_always_been_there(instance) {
        tick = tick.max(0);
    }
    let period = if tick < 0 { repeat_period(poser, instance).as_nanos() as i128 } else { 1 };
    let time_of = |tick: i128| {
        let nanos = tick * NANOS_PER_SECOND / TICKS_PER_SECOND;
        let nanos = if nanos < 0 { nanos.rem_euclid(period) } else { nanos };
        born + Duration::from_nanos_u128(nanos as u128)
    };
    let ending_at = |tick: i128, ticks: i128| StepTime {
        pose_time: time_of(tick),
        age: tick as f64 / TICKS_PER_SECOND as f64,
        seconds: ticks as f32 / TICKS_PER_SECOND as f32,
        is_first: ticks == 0,
    };

    step(ending_at(tick, 0));
    let first_fine = align(last - FINE_TICKS);
    while tick < last {
        let ticks = if tick < first_fine { COARSE_STEP } else { 1 };
        tick += ticks;
        step(ending_at(tick, ticks));
        if tick == 0 {
            // The moment of birth is a step of its own, so that a first burst is new at time 0.
            step(StepTime { is_first: false, ..ending_at(0, 0) });
        }
    }
    let rest = poser.time - time_of(last);
    if !rest.is_zero() {
        let seconds = rest.as_secs_f32();
        step(StepTime { pose_time: poser.time, age: age.as_secs_f64(), seconds, is_first: false });
    }
}

/// Whether an instance is scenery: there from time 0, and playing something that never ends.
fn has_always_been_there(instance: &Instance) -> bool {
    let playback = &instance.playback;
    let sequences = &instance.model.desc().sequences;
    let loops =
        playback.sequence.is_none_or(|playing| sequences[playing].span.looping && !playback.once);
    loops && playback.born.is_zero() && instance.emits_until.is_none()
}

/// A time after which an instance, and all that carries it, moves as it did from time 0. A moment
/// before time 0 is posed that much later.
fn repeat_period(poser: &Poser, instance: &Instance) -> Duration {
    let at_start = Poser { time: Duration::ZERO, ..*poser };
    let mut period = 1;
    for owner in instance.with_ancestors(poser.instances) {
        let desc = owner.model.desc();
        let sequence = desc.sequences.get(at_start.playhead(owner).sequence);
        for length in sequence.map(Sequence::length_ms).into_iter().chain(global_lengths(desc)) {
            let common = common_multiple(period, length.max(1));
            period = common.filter(|&common| common <= LONGEST_PERIOD).unwrap_or(period);
        }
    }
    Duration::from_millis(period)
}

/// The lengths in milliseconds of the global sequences that drive a model's bones and effects.
fn global_lengths(desc: &ModelDesc) -> impl Iterator<Item = u64> {
    let of_bones = desc.bones.iter().flat_map(|Bone { motion, .. }| {
        [
            motion.translation.global_length,
            motion.rotation.global_length,
            motion.scale.global_length,
        ]
    });
    let emitter_tracks = desc.emitters.iter().flat_map(Emitter::tracks);
    let ribbon_tracks = desc.ribbons.iter().flat_map(Ribbon::number_tracks);
    let of_effects = emitter_tracks.chain(ribbon_tracks).map(|track| track.global_length);
    of_bones.chain(of_effects).flatten().map(u64::from)
}

/// The least common multiple of two positive numbers, unless it overflows.
fn common_multiple(a: u64, b: u64) -> Option<u64> {
    let mut divisor = a;
    let mut rest = b;
    while rest != 0 {
        divisor %= rest;
        std::mem::swap(&mut divisor, &mut rest);
    }
    (a / divisor).checked_mul(b)
}
