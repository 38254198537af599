//! Particles that blink, or flicker in size.

use crate::random::Rng;

/// How particles blink, and flicker in size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twinkle {
    /// How many times a second a particle changes.
    pub speed: f32,
    /// The share of the time for which it shows.
    pub fraction: f32,
    /// The least and the greatest factor on its size. Equal ones are ignored, whatever their value.
    pub scales: [f32; 2],
}

impl Default for Twinkle {
    /// No twinkle.
    fn default() -> Self {
        Self { speed: 0.0, fraction: 1.0, scales: [1.0; 2] }
    }
}

/// The random numbers that all particles step through.
static TWINKLE_TABLE: [f32; 128] = {
    let mut table = [0.0; 128];
    let mut rng = Rng::new(0);
    let mut index = 0;
    while index < table.len() {
        table[index] = rng.unit();
        index += 1;
    }
    table
};

impl Twinkle {
    /// The factor on the size of a particle, or `None` while it is hidden.
    #[inline]
    pub fn scale(&self, age: f32, slot: u8) -> Option<f32> {
        let [least, greatest] = self.scales;
        if least == greatest && self.fraction >= 1.0 {
            return Some(1.0);
        }
        let index = ((self.speed * age) as u8).wrapping_add(slot);
        let random = TWINKLE_TABLE[usize::from(index) % TWINKLE_TABLE.len()];
        let scale = if least == greatest { 1.0 } else { least + (greatest - least) * random };
        (random <= self.fraction).then_some(scale)
    }

    /// The greatest magnitude that [`Self::scale`] can have.
    pub fn largest_scale(&self) -> f32 {
        let [least, greatest] = self.scales;
        if least == greatest { 1.0 } else { least.abs().max(greatest.abs()) }
    }
}
