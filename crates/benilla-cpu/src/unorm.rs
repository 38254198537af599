//! Bytes to floats and back, four channels at a time.

use glam::{UVec4, Vec4};

/// Added to a float of magnitude under 2²², this rounds it to a whole number, which then stands
/// in the sum's low bits. It is several times quicker than a cast, which must saturate.
const ROUNDER: Vec4 = Vec4::splat(12_582_912.0);

/// The nearest whole numbers to values of magnitude under 2²².
#[inline]
pub fn round(values: Vec4) -> Vec4 {
    values + ROUNDER - ROUNDER
}

/// The nearest whole numbers to values from 0 to 2²².
#[inline]
pub fn round_to_integers(values: Vec4) -> UVec4 {
    bytemuck::cast::<Vec4, UVec4>(values + ROUNDER) & 0x3F_FFFF
}

/// The bytes as floats from 0 to 255.
#[inline]
pub fn widen(bytes: [u8; 4]) -> Vec4 {
    Vec4::from_array(bytes.map(f32::from))
}

/// The bytes as floats from 0 to 1.
#[inline]
pub fn decode(bytes: [u8; 4]) -> Vec4 {
    widen(bytes) * (1.0 / 255.0)
}

/// The nearest bytes to a colour, which saturates.
#[inline]
pub fn encode(color: Vec4) -> [u8; 4] {
    round_to_integers(color.saturate() * 255.0).to_array().map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_and_the_rest_saturates() {
        for byte in 0..=255 {
            assert_eq!(encode(decode([byte; 4])), [byte; 4]);
        }
        assert_eq!(encode(Vec4::new(-3.0, 1e30, 0.49 / 255.0, 0.51 / 255.0)), [0, 255, 0, 1]);
    }
}
