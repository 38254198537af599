//! When particles are born, and how many.

use core::ops::Range;

/// The most quads that one emitter draws.
pub const MAX_QUADS: usize = 4096;
/// A frame that takes longer than this, in seconds, is [split into steps](frame_steps).
pub const LONGEST_STEP: f32 = 0.1;
/// The distances from the eye, in yards, over which an emitter's rate falls to a quarter.
pub const THINNING: Range<f32> = 50.0..87.5;

/// The factor on the rate of an emitter that is `distance` yards from the eye.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::particle::distance_factor(72.0), 0.56);
/// ```
#[inline]
pub fn distance_factor(distance: f32) -> f32 {
    (1.0 - 0.02 * (distance - THINNING.start)).clamp(0.25, 1.0)
}

/// How many particles a burst of this rate has.
#[inline]
pub fn burst_count(rate: f32) -> usize {
    rate as usize
}

/// The length of each step in which a frame of `seconds` moves particles that live for `life`.
///
/// Whole steps that no particle would outlive are left out, and there are at most 255 of them.
#[inline]
pub fn frame_steps(seconds: f32, life: f32) -> impl Iterator<Item = f32> + Clone {
    let mut whole_steps = 0;
    let mut rest = seconds;
    if seconds > LONGEST_STEP {
        let in_frame = libm::floorf(seconds / LONGEST_STEP);
        whole_steps = (in_frame as usize).min((life / LONGEST_STEP) as usize).min(255);
        rest = (seconds - in_frame * LONGEST_STEP).clamp(0.0, LONGEST_STEP);
    }
    core::iter::repeat_n(LONGEST_STEP, whole_steps).chain([rest])
}

/// Turns a steady rate into whole births, and carries the rest from step to step.
///
/// ```
/// let mut counter = benilla_math::particle::BirthCounter::default();
/// let births = [(); 6].map(|()| counter.step(40.0, 1.0 / 60.0));
/// assert_eq!(births, [1, 0, 1, 1, 0, 1]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BirthCounter {
    /// The births that are owed, from −½ to ½.
    owed: f32,
}

impl BirthCounter {
    /// The counter of an emitter that has already run at `rate` for `seconds`.
    pub fn after(rate: f32, seconds: f64) -> Self {
        let total = f64::from(rate) * seconds;
        Self { owed: (total - libm::floor(total + 0.5)) as f32 }
    }

    /// How many particles are born in a step of `seconds`, at `rate` a second.
    #[inline]
    pub fn step(&mut self, rate: f32, seconds: f32) -> usize {
        self.owed += rate.max(0.0) * seconds;
        let births = (self.owed + 0.5) as usize;
        self.owed -= births as f32;
        births
    }
}
