//! How long a model takes to come back to where it began.

use std::{collections::BTreeSet, time::Duration};

use benilla::{Model, Motion, Track};

/// The clocks that the changing tracks of a model follow.
#[derive(Default)]
struct Clocks {
    follows_sequence: bool,
    /// The lengths of the global sequences, in milliseconds.
    global_lengths: BTreeSet<u64>,
}

impl Clocks {
    fn add<T>(&mut self, track: &Track<T>) {
        if track.values.len() > 1 {
            match track.global_length {
                None => self.follows_sequence = true,
                Some(0) => {}
                Some(length) => _ = self.global_lengths.insert(length.into()),
            }
        }
    }

    fn add_motion(&mut self, motion: &Motion) {
        self.add(&motion.translation);
        self.add(&motion.rotation);
        self.add(&motion.scale);
    }
}

/// The length of one loop of a model that plays a sequence of `sequence_ms`, if it has any.
///
/// That is the sequence's length, or the longest global sequence's if only those move anything. It
/// is doubled if the global sequences end together with it only then.
pub fn of_model(model: &Model, sequence_ms: u64) -> Option<Duration> {
    let desc = model.desc();
    let mut clocks = Clocks::default();
    for bone in &desc.bones {
        clocks.add_motion(&bone.motion);
    }
    for batch in &desc.batches {
        clocks.add(&batch.color);
        clocks.add(&batch.alpha);
        clocks.add(&batch.transparency);
        for stage in [&batch.stage].into_iter().chain(&batch.second) {
            clocks.add_motion(&stage.motion);
        }
    }

    let mut length = sequence_ms;
    if sequence_ms == 0 || !clocks.follows_sequence {
        length = clocks.global_lengths.last().copied().unwrap_or(sequence_ms);
    }
    let all_end_at = |time: u64| clocks.global_lengths.iter().all(|&it| time.is_multiple_of(it));
    if !all_end_at(length) && all_end_at(2 * length) {
        length *= 2;
    }
    (length > 0).then(|| Duration::from_millis(length))
}
