//! How the client rounds real numbers to integers.

use crate::color::Rgb8;

/// The point `weight` of the way from `a` to `b`.
pub(crate) fn mix(a: f64, b: f64, weight: f64) -> f64 {
    a + (b - a) * weight
}

/// Rounds to the 2⁻¹⁴ steps of an `f32` near 512, and then down. So a value that is just short of
/// an integer gives that integer.
pub(crate) fn floor_byte(value: f64) -> u8 {
    ((value + 512.0) as f32 - 512.0) as u8
}

/// A value from 0 to 1 as a byte, rounded down.
pub(crate) fn unit_byte(value: f64) -> u8 {
    floor_byte(255.0 * value)
}

/// Rounds down, except that an exact odd integer comes out one lower.
pub(crate) fn half_down(value: f64) -> f64 {
    libm::rint(f64::from(value as f32) - 0.5)
}

/// Combines two colours channel by channel.
pub(crate) fn zip(a: Rgb8, b: Rgb8, f: impl Fn(u8, u8) -> u8) -> Rgb8 {
    Rgb8::new(f(a.r, b.r), f(a.g, b.g), f(a.b, b.b))
}

/// Mixes two colours as zones and the sky's rings do.
pub(crate) fn mix_half_down(a: Rgb8, b: Rgb8, weight: f64) -> Rgb8 {
    zip(a, b, |a, b| half_down(mix(a.into(), b.into(), weight)) as u8)
}

/// Mixes two colours as a storm does: in 256ths, reaching `b` exactly at full weight.
pub(crate) fn mix_in_256ths(a: Rgb8, b: Rgb8, weight: f64) -> Rgb8 {
    match i32::from(unit_byte(weight)) {
        255 => b,
        share => {
            zip(a, b, |a, b| (i32::from(a) + (((i32::from(b) - i32::from(a)) * share) >> 8)) as u8)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_odd_integer_rounds_one_lower() {
        assert_eq!(
            [1440.0, 1441.0, 1441.25, 1442.0].map(half_down),
            [1440.0, 1440.0, 1441.0, 1442.0]
        );
    }

    #[test]
    fn every_byte_survives_the_trip_through_a_unit_value() {
        assert!((0..=255u8).all(|byte| unit_byte(f64::from(f32::from(byte) / 255.0)) == byte));
        assert_eq!([-1.0, f64::NAN, 0.5, 2.0].map(unit_byte), [0, 0, 127, 255]);
    }
}
