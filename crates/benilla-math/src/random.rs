//! Seeded random numbers, for everything that must come out the same on every run.

/// A SplitMix64 generator. Seeding is free, so it also serves as a hash.
///
/// ```
/// use benilla_math::random::Rng;
///
/// let height = Rng::new(7).at(3).at(-4).range(1.0, 2.0);
/// assert!((1.0..2.0).contains(&height));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The generator of `seed`.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An independent generator for `key`: a cell of a grid, say.
    #[inline]
    #[must_use]
    pub const fn at(self, key: i64) -> Self {
        Self(Self(self.0 ^ (key as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)).bits())
    }

    /// The next 64 random bits.
    #[inline]
    pub const fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    /// The next number in [0, 1).
    #[inline]
    pub const fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// The next number between `low` and `high`.
    #[inline]
    pub const fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64() {
        assert_eq!(Rng::new(0).bits(), 0xE220_A839_7B1D_CDAF);
    }

    #[test]
    fn neighbouring_keys_fill_the_unit_interval_evenly() {
        let mut tenths = [0; 10];
        for key in -5000..5000 {
            tenths[(Rng::new(1).at(key).unit() * 10.0) as usize] += 1;
        }
        assert!(tenths.iter().all(|count| (900..1100).contains(count)), "{tenths:?}");
    }
}
