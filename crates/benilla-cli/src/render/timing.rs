//! When the frames of an animated PNG are.

use std::time::Duration;

use benilla::Instance;

use super::period;

/// The length of a loop where no model gives one.
const DEFAULT_LENGTH: Duration = Duration::from_secs(4);
/// A short animation is repeated until a turn takes this long, if there are frames enough.
const TURN_LENGTH: Duration = Duration::from_secs(6);
/// The frames a second that are enough for that.
const SMOOTH_RATE: f64 = 20.0;

/// When the frames of a loop are.
///
/// Particles, water and clouds do not come back to where they began. So the first frames are each
/// drawn twice, one loop apart, and fade from the later picture to the earlier. What does repeat is
/// the same in both.
#[derive(Clone, Copy)]
pub struct LoopTiming {
    pub frames: u32,
    /// The scene's time in the first frame.
    start: Duration,
    pub length: Duration,
    /// The length of a sequence that plays only once. The time starts again after it.
    restart_after: Option<Duration>,
}

impl LoopTiming {
    /// A loop of the default length.
    pub fn new(frames: u32, start: Duration) -> Self {
        Self { frames, start, length: DEFAULT_LENGTH, restart_after: None }
    }

    /// Takes the length of the loop from what a lone model plays.
    pub fn follow_model(&mut self, instance: &Instance, turns: bool) {
        let model = &instance.model;
        let chosen = instance.playback.sequence;
        let index = chosen.or(model.sequence(0)).unwrap_or(0);
        let sequence = model.desc().sequences.get(index).copied().unwrap_or_default();
        let sequence_ms = sequence.length_ms();
        let mut period = period::of_model(model, sequence_ms);
        if chosen.is_some() && !sequence.span.looping && sequence_ms > 0 {
            self.restart_after = Some(Duration::from_millis(sequence_ms));
            period = self.restart_after;
        }
        let Some(period) = period else { return };
        let mut repeats = 1.0;
        if turns {
            let smooth = (f64::from(self.frames) / SMOOTH_RATE / period.as_secs_f64()).floor();
            repeats = smooth.min(TURN_LENGTH.div_duration_f64(period).ceil()).max(1.0);
        }
        self.length = period * repeats as u32;
    }

    /// The scene's time in a frame, and then one loop later if the frame is mixed with that.
    pub fn times(&self, index: u32) -> impl Iterator<Item = Duration> + use<> {
        let mut time = self.start + self.length * index / self.frames;
        if let Some(length) = self.restart_after {
            time = Duration::from_nanos_u128(time.as_nanos() % length.as_nanos());
        }
        let later = self.weight_of_next_loop(index).map(|_| time + self.length);
        [time].into_iter().chain(later)
    }

    /// How much of a frame comes from one loop later, if any does.
    pub fn weight_of_next_loop(&self, index: u32) -> Option<f32> {
        let fading = if self.restart_after.is_some() { 0 } else { self.frames / 3 };
        (index < fading).then(|| (fading - index) as f32 / (fading + 1) as f32)
    }

    /// The seconds for which a frame shows, as a numerator and a denominator.
    pub fn frame_delay(&self) -> (u16, u16) {
        let seconds = self.length.as_secs_f64() / f64::from(self.frames);
        // The cast stops at the largest denominator. A multiple of the frames is often exact.
        let most = (f64::from(u16::MAX) / seconds) as u16;
        let exact = u16::try_from(1000 * self.frames).ok().filter(|&exact| exact <= most);
        let denominator = exact.unwrap_or(most).max(1);
        (((seconds * f64::from(denominator)).round() as u16).max(1), denominator)
    }
}
