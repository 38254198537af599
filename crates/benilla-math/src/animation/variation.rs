//! Choosing among the sequences that share an animation id.

/// The game's random number generator, whose rolls run from 0 to 32767.
///
/// It holds its state, which starts as a seed.
///
/// ```
/// let mut dice = benilla_math::animation::Dice(1);
/// assert_eq!([dice.roll(), dice.roll()], [41, 18467]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dice(pub u32);

impl Dice {
    /// The next roll.
    pub fn roll(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.0 >> 16) as u16 & 0x7FFF
    }
}

/// How a sequence is chosen among those of its animation id. The default is an id's only sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// How many of the 32768 rolls choose this sequence.
    pub chance: u16,
    /// The place among the model's sequences of the next variation.
    pub next: Option<usize>,
    /// The sequence plays at least this often before the next roll, and never less than once.
    pub min_repeats: u32,
    /// The sequence plays less often than this, unless that would be below its minimum.
    pub max_repeats: u32,
}

impl Variation {
    /// How many times the sequence plays before the next is chosen.
    pub fn repeats(&self, roll: u16) -> u32 {
        let spread = i64::from(self.max_repeats) - i64::from(self.min_repeats);
        let extra = (i64::from(roll) * spread).div_euclid(32768);
        (i64::from(self.min_repeats) + extra).max(1) as u32
    }
}

/// The sequence that `roll` chooses among the variations that begin at `first`.
///
/// `variations` has an entry for each of the model's sequences. If the chain of variations ends,
/// or runs in a circle, before the roll is used up, the choice is `first`.
pub fn choose_variation(variations: &[Variation], first: usize, mut roll: u16) -> usize {
    let mut sequence = first;
    for _ in 0..variations.len() {
        let Some(variation) = variations.get(sequence) else { break };
        if roll < variation.chance {
            return sequence;
        }
        roll -= variation.chance;
        let Some(next) = variation.next else { break };
        sequence = next;
    }
    first
}
