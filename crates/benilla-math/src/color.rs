//! Byte colours, saturation, and the frame's one sRGB decode.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

/// A colour of three gamma bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Rgb8 {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
}

impl Rgb8 {
    /// Every channel 0.
    pub const BLACK: Self = Self::new(0, 0, 0);
    /// Every channel 255.
    pub const WHITE: Self = Self::new(255, 255, 255);

    /// The colour with these channels.
    pub const fn new(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b }
    }

    /// The colour `0xRRGGBB`. The top byte is ignored.
    pub const fn from_hex(word: u32) -> Self {
        Self::new((word >> 16) as u8, (word >> 8) as u8, word as u8)
    }

    /// The word `0x00RRGGBB`.
    pub const fn to_hex(self) -> u32 {
        u32::from_be_bytes([0, self.r, self.g, self.b])
    }

    /// The channels, red first.
    pub const fn to_array(self) -> [u8; 3] {
        [self.r, self.g, self.b]
    }

    /// The channels, red first, then `alpha`.
    pub const fn with_alpha(self, alpha: u8) -> [u8; 4] {
        [self.r, self.g, self.b, alpha]
    }

    /// The nearest byte colour to `color`, saturated.
    #[inline]
    pub fn from_vec3(color: Vec3) -> Self {
        color.to_array().map(to_byte).into()
    }

    /// The gamma values, from 0 to 1.
    #[inline]
    pub const fn to_vec3(self) -> Vec3 {
        Vec3::new(from_byte(self.r), from_byte(self.g), from_byte(self.b))
    }

    /// Applies `f` to each channel.
    #[inline]
    pub fn map(self, f: impl FnMut(u8) -> u8) -> Self {
        self.to_array().map(f).into()
    }
}

impl From<[u8; 3]> for Rgb8 {
    #[inline]
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self { r, g, b }
    }
}

/// Clamps to [0, 1]. NaN becomes 0.
#[inline]
pub fn sat(value: f32) -> f32 {
    // Comparisons, unlike `f32::max`, are single instructions.
    let floored = if value > 0.0 { value } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
}

/// [`sat`] on each channel.
#[inline]
pub fn sat3(color: Vec3) -> Vec3 {
    Vec3::new(sat(color.x), sat(color.y), sat(color.z))
}

/// The gamma value of a byte.
#[inline]
pub const fn from_byte(byte: u8) -> f32 {
    byte as f32 / 255.0
}

/// The nearest byte to a gamma value, saturated.
#[inline]
pub fn to_byte(value: f32) -> u8 {
    (sat(value) * 255.0 + 0.5) as u8
}

/// The gamma values of four bytes.
#[inline]
pub fn from_bytes(bytes: [u8; 4]) -> Vec4 {
    Vec4::from_array(bytes.map(f32::from)) / 255.0
}

/// The nearest bytes to four gamma values, saturated.
#[inline]
pub fn to_bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(to_byte)
}

/// The linear value of the gamma value `c`.
///
/// The frame is drawn and blended in gamma values. Only an sRGB or linear-float target needs this,
/// as the last step, so that presenting it restores the frame's bytes.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::color::srgb_decode(0.5), 0.214041, epsilon = 1e-6);
/// ```
#[inline]
pub fn srgb_decode(c: f32) -> f32 {
    if c <= SRGB_KNEE {
        c / SRGB_SLOPE
    } else {
        libm::powf((c + SRGB_OFFSET) / (1.0 + SRGB_OFFSET), SRGB_EXPONENT)
    }
}

/// The gamma value up to which the sRGB curve is a straight line.
pub const SRGB_KNEE: f32 = 0.04045;
/// The slope of that line.
pub const SRGB_SLOPE: f32 = 12.92;
/// The offset of the sRGB curve above the knee.
pub const SRGB_OFFSET: f32 = 0.055;
/// The exponent of the sRGB curve above the knee.
pub const SRGB_EXPONENT: f32 = 2.4;
