//! One value through the day.

use super::{
    TimeOfDay,
    round::{floor_byte, mix, zip},
};
use crate::color::Rgb8;

const MAX_KEYS: usize = 16;

/// What a [`Band`] can hold: a colour or a number.
pub trait Blend: Copy + Default {
    /// The value `weight` of the way to `other`, rounded as a band rounds it.
    fn blend(self, other: Self, weight: f32) -> Self;
}

impl Blend for f32 {
    fn blend(self, other: Self, weight: f32) -> Self {
        mix(self.into(), other.into(), weight.into()) as f32
    }
}

impl Blend for Rgb8 {
    fn blend(self, other: Self, weight: f32) -> Self {
        zip(self, other, |a, b| floor_byte(mix(a.into(), b.into(), weight.into())))
    }
}

/// A value that changes through the day: up to 16 keys, joined by lines and across midnight.
///
/// With none, it is black or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band<T> {
    len: u8,
    times: [u16; MAX_KEYS],
    values: [T; MAX_KEYS],
}

impl<T: Blend> Band<T> {
    /// The most keys that a band holds.
    pub const MAX_KEYS: usize = MAX_KEYS;

    /// A band of the first 16 of `keys`: each a time in half-minutes, ascending, and a value.
    pub fn new(keys: impl IntoIterator<Item = (u16, T)>) -> Self {
        let mut band = Self::default();
        for (i, (time, value)) in keys.into_iter().take(MAX_KEYS).enumerate() {
            band.len = i as u8 + 1;
            band.times[i] = time;
            band.values[i] = value;
        }
        band
    }

    /// The value at a [`TimeOfDay::half_minute`].
    pub fn sample(&self, half_minute: u32) -> T {
        const DAY: u32 = TimeOfDay::HALF_MINUTES;
        let len = usize::from(self.len);
        for i in 0..len {
            let next = if i + 1 == len { 0 } else { i + 1 };
            let start = u32::from(self.times[i]);
            let mut end = u32::from(self.times[next]);
            let mut now = half_minute;
            if end <= start {
                end += DAY;
                now += if now < start { DAY } else { 0 };
            }
            if start < end && (start..=end).contains(&now) {
                return self.values[i]
                    .blend(self.values[next], (now - start) as f32 / (end - start) as f32);
            }
        }
        self.values[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn keys_are_joined_by_lines_across_midnight_too() {
        let color = Band::new([(720, Rgb8::new(200, 100, 51)), (2160, Rgb8::new(20, 40, 90))]);
        assert_eq!(color.sample(1000), Rgb8::new(165, 88, 58));
        assert_eq!(color.sample(360), Rgb8::new(155, 85, 60));
        assert_eq!(Band::new([(720, 500.0), (2160, 300.0)]).sample(360), 450.0);
    }

    #[test]
    fn one_key_is_constant_and_none_is_black() {
        for half_minute in [0, 99, 100, 101, 2879] {
            assert_eq!(
                Band::new([(100, Rgb8::new(1, 3, 255))]).sample(half_minute),
                Rgb8::new(1, 3, 255)
            );
            assert_eq!(Band::<Rgb8>::default().sample(half_minute), Rgb8::BLACK);
            assert_eq!(Band::<f32>::default().sample(half_minute), 0.0);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_band_stays_between_its_keys_in_whatever_order_they_come(
            keys in prop::collection::vec((0..6000u16, -9.0..9.0f32), 1..=16),
            half_minute in 0..2880u32,
        ) {
            let value = Band::new(keys.iter().copied()).sample(half_minute);
            prop_assert!(keys.iter().any(|key| key.1 <= value));
            prop_assert!(keys.iter().any(|key| key.1 >= value));
        }
    }
}
