//! A clip: one animation of a model, with its variations and repeats decided.

use benilla_math::animation::{AnimationId, Dice, PlayMode, Playhead};

use crate::animation::Playback;
use crate::model::Model;

/// An animation as it has been chosen to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clip {
    /// The id that was asked for, which the model may lack.
    pub wanted: AnimationId,
    /// The sequence that plays or, with [`Repeats::Rolled`], the first of its variations.
    pub sequence: usize,
    pub mode: PlayMode,
    repeats: Repeats,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Repeats {
    /// One variation after another, for ever.
    Rolled { seed: u32 },
    /// The one sequence, for ever.
    Forever,
    /// The one sequence so many times. Its end is then held.
    Times(u32),
}

/// How a clip is to be chosen.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClipRequest {
    pub wanted: AnimationId,
    /// Whether the clip interrupts a gait or a held animation, which comes back after it.
    pub is_action: bool,
    /// Whether a loop goes through its variations.
    pub fidgets: bool,
}

/// One time through one sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub sequence: usize,
    /// How many milliseconds of the clip come before the pass.
    pub start: u64,
}

impl Clip {
    /// Follows the model's fallbacks, and rolls a variation and its repeats.
    pub fn choose(model: &Model, request: ClipRequest, dice: &mut Dice) -> Self {
        let ClipRequest { wanted, is_action, fidgets } = request;
        let fallback = model.resolve(wanted);
        let first = model.sequence(fallback.id.0).unwrap_or(0);
        let is_loop = model.sequence_at(first).span.looping || fallback.id == AnimationId::STAND;
        // An action must not go on for ever just because a loop stands in for it.
        let is_stand_in = is_action && fallback.id != wanted;
        let (sequence, repeats) = if !is_loop || is_stand_in {
            let sequence = model.data().animations.choose_variation(first, dice.roll());
            (sequence, Repeats::Times(model.sequence_at(sequence).variation.repeats(dice.roll())))
        } else if fidgets {
            (first, Repeats::Rolled { seed: dice.roll().into() })
        } else {
            (first, Repeats::Forever)
        };
        Self { wanted, sequence, mode: fallback.mode, repeats }
    }

    /// The clip that plays just what a playback does.
    pub fn of_playback(model: &Model, playback: &Playback) -> Self {
        let wanted = playback.animation(&model.desc().sequences);
        let mode = PlayMode::Forwards;
        let Some(sequence) = playback.sequence else {
            let sequence = model.data().animations.stand.first;
            let repeats = Repeats::Rolled { seed: playback.seed };
            return Self { wanted, sequence, mode, repeats };
        };
        let is_loop = model.sequence_at(sequence).span.looping && !playback.once;
        let repeats = if is_loop { Repeats::Forever } else { Repeats::Times(1) };
        Self { wanted, sequence, mode, repeats }
    }

    /// The clip's length in milliseconds at a rate of 1, if it ends.
    pub fn length(&self, model: &Model) -> Option<u64> {
        match self.repeats {
            Repeats::Times(times) if self.mode != PlayMode::LastFrame => {
                Some(u64::from(times) * model.sequence_at(self.sequence).length_ms())
            }
            _ => None,
        }
    }

    /// Whether the clip goes through the variations of its animation.
    pub fn fidgets(&self) -> bool {
        matches!(self.repeats, Repeats::Rolled { .. })
    }

    /// The variation that plays after `played` milliseconds, and for how long it has played.
    #[inline]
    pub fn variation(&self, model: &Model, played: u64) -> (usize, u64) {
        match self.repeats {
            Repeats::Rolled { seed } if self.mode != PlayMode::LastFrame => {
                let sequences = &model.desc().sequences;
                model.data().animations.rolls(sequences, self.sequence).playing(seed, played)
            }
            _ => (self.sequence, played),
        }
    }

    /// The pass that is under way after `played` milliseconds. Past the end, it is the last one.
    #[inline]
    pub fn pass(&self, model: &Model, played: u64) -> Pass {
        let (sequence, in_variation) = self.variation(model, played);
        let length = model.sequence_at(sequence).length_ms().max(1);
        let mut passes_before = in_variation / length;
        if let Repeats::Times(times) = self.repeats {
            passes_before = passes_before.min(u64::from(times) - 1);
        }
        Pass { sequence, start: played - in_variation + passes_before * length }
    }

    /// The place on the model's timeline after `played` milliseconds. Its age is left at 0.
    #[inline]
    pub fn playhead(&self, model: &Model, played: u64) -> Playhead {
        let Pass { sequence, start } = self.pass(model, played);
        let playing = model.sequence_at(sequence);
        let length = playing.length_ms();
        let in_pass = (played - start).min(length);
        let offset = match self.mode {
            PlayMode::Forwards => in_pass,
            PlayMode::Backwards => length - in_pass,
            PlayMode::LastFrame => length,
        };
        Playhead { sequence, time: playing.span.start + offset as u32, age: 0 }
    }
}
