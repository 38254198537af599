//! Glow and death in integers, which give the same bytes on every driver.
//!
//! Between passes a channel is 16 bits: its byte, and eight bits of fraction. Each output is within
//! one byte of the real-number formula, for frames of up to [`MAX_SIDE`] pixels a side.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, UVec4, Vec4};

use super::{DEATH_LUMA, DEATH_TINT, DOWNSCALE, GAUSS_KERNEL, blur_size};
use crate::color::sat;

/// The largest width or height for which no product overflows.
pub const MAX_SIDE: u32 = 1 << 15;
/// The channel value of the gamma value 1.
pub const ONE: u32 = 255 << 8;
/// Bits of fraction in a position between texels.
pub const POSITION_BITS: u32 = 12;
/// Bits of fraction in a weight, and in the death luma.
pub const WEIGHT_BITS: u32 = 15;
/// Turns [`DEATH_LUMA`] into integers that take channels to a luma.
pub const LUMA_SCALE: f32 = (1 << (2 * WEIGHT_BITS)) as f32 / ONE as f32;
/// The blur texels that one workgroup of the GPU's blur makes, across and down.
pub const BLUR_TILE: [u32; 2] = [32, 24];
/// The columns that one workgroup of the GPU's combine takes.
pub const COMBINE_WIDTH: u32 = 128;

const TEXEL: u32 = 1 << POSITION_BITS;
const WHOLE: u32 = 1 << WEIGHT_BITS;

/// Everything that the passes need to know of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct GlowParams {
    /// The frame's size.
    pub frame: UVec2,
    /// The blur's size.
    pub blur: UVec2,
    /// The step, on each axis, that takes a blur texel to its [`Tap::down`].
    pub down: UVec2,
    /// The step, on each axis, that takes a pixel to its [`Tap::up`].
    pub up: UVec2,
    /// Multiplies the top half of the blur's square.
    pub weight: u32,
    /// The screen's share of the glow combine.
    pub clarity: u32,
    /// The blur's share of the glow combine.
    pub haze: u32,
    /// 1 for the death combine, 0 for the glow combine.
    pub death: u32,
}

impl GlowParams {
    /// `weight` and `haze` are in 255ths. Each side of `frame` is kept from 1 to [`MAX_SIDE`].
    pub fn new(frame: UVec2, weight: u8, haze: u8, death: bool) -> Self {
        let ratio = |above: u64, below: u64| ((above + below / 2) / below) as u32;
        // Half a texel of one image in texels of the other, with 16 more bits than a position.
        let step = |from: u32, to: u32| ratio(u64::from(to) << (POSITION_BITS + 15), from.into());
        let frame = frame.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        let blur = blur_size(frame);
        let haze = ratio(u64::from(haze) << WEIGHT_BITS, 255);
        Self {
            frame,
            blur,
            down: UVec2::new(step(blur.x, frame.x), step(blur.y, frame.y)),
            up: UVec2::new(step(frame.x, blur.x), step(frame.y, blur.y)),
            weight: ratio(u64::from(weight) << (WEIGHT_BITS + 16), (255 * ONE).into()),
            clarity: WHOLE - haze,
            haze,
            death: death.into(),
        }
    }

    /// Whether every [`Tap::down`] has no fraction, so that 4 of a box's 16 texels are enough.
    pub fn is_aligned(&self) -> bool {
        self.frame == self.blur * DOWNSCALE
    }

    /// The bytes of a finished pixel, from the frame's [`channels`] and the blur there.
    #[inline]
    pub fn combine(&self, screen: UVec4, blur: UVec3) -> UVec4 {
        let bloom = ((blur * blur) >> 16u32) * self.weight;
        let color = if self.death == 0 {
            round(screen.truncate() * self.clarity + blur * self.haze + bloom, WEIGHT_BITS + 8)
        } else {
            let weights = (DEATH_LUMA * LUMA_SCALE + 0.5).as_uvec3();
            let lit = screen.truncate() + round(bloom, WEIGHT_BITS);
            let luma = (lit.dot(weights) >> WEIGHT_BITS).min(WHOLE);
            let middle = (luma * (WHOLE - luma)) >> (WEIGHT_BITS - 2);
            let tint = UVec3::from_array(DEATH_TINT.to_array().map(u32::from));
            round(tint * middle + 255 * luma, WEIGHT_BITS)
        };
        color.min(UVec3::splat(255)).extend((screen.w + 128) >> 8)
    }
}

/// A place between the texels of one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tap {
    /// The first texel read. It may be off the image, where reads take the edge.
    pub first: i32,
    /// The weight of the texel after it, out of `1 << POSITION_BITS`.
    pub fraction: u32,
}

impl Tap {
    /// The four frame texels in a row, or a column, that make blur texel `index`.
    #[inline]
    pub fn down(index: u32, step: u32) -> Self {
        Self::at(center(index, step) - 2 * TEXEL as i32)
    }

    /// The two blur texels in a row, or a column, that pixel `index` lies between.
    #[inline]
    pub fn up(index: u32, step: u32) -> Self {
        Self::at(center(index, step) - TEXEL as i32 / 2)
    }

    #[inline]
    fn at(position: i32) -> Self {
        Self { first: position >> POSITION_BITS, fraction: position as u32 % TEXEL }
    }
}

/// The centre of texel `index` in the other image. The product has 44 bits, so it goes in halves.
#[inline]
fn center(index: u32, step: u32) -> i32 {
    let halves = 2 * index + 1;
    (halves * (step >> 16) + ((halves * (step & 0xFFFF) + 0x8000) >> 16)) as i32
}

#[inline]
fn round(value: UVec3, bits: u32) -> UVec3 {
    (value + (1 << (bits - 1))) >> bits
}

/// The channels of a float texel, clamped before anything is averaged. NaN counts as 0.
#[inline]
pub fn channels(texel: Vec4) -> UVec4 {
    // Adding 2²³ rounds half to even, as WGSL's `round` does, and leaves the result in the low bits.
    let fixed = |value: f32| (sat(value) * ONE as f32 + 8_388_608.0).to_bits() & 0xFFFF;
    UVec4::from_array(texel.to_array().map(fixed))
}

/// The [`channels`] of a byte texel.
#[inline]
pub fn byte_channels(texel: [u8; 4]) -> UVec4 {
    UVec4::from_array(texel.map(u32::from)) << 8u32
}

/// One axis of the downsample: the mean of two bilinear taps over the four texels of a [`Tap::down`].
#[inline]
pub fn box4([a, b, c, d]: [UVec3; 4], fraction: u32) -> UVec3 {
    round((a + c) * (TEXEL - fraction) + (b + d) * fraction, POSITION_BITS + 1)
}

/// One axis of the blur, for the middle one of seven texels.
#[inline]
pub fn gauss4(texels: [UVec3; 7]) -> UVec3 {
    round((0..7).fold(UVec3::ZERO, |sum, i| sum + texels[i] * GAUSS_KERNEL[i]), 4)
}

/// One axis of the upsample, between the two texels of a [`Tap::up`]. Go across first, then down.
#[inline]
pub fn lerp(a: UVec3, b: UVec3, fraction: u32) -> UVec3 {
    round(a * (TEXEL - fraction) + b * fraction, POSITION_BITS)
}

/// Three channels as the blur buffer holds them.
#[inline]
pub fn pack(channels: UVec3) -> UVec2 {
    UVec2::new(channels.x | channels.y << 16, channels.z)
}

/// The inverse of [`pack`].
#[inline]
pub fn unpack(words: UVec2) -> UVec3 {
    UVec3::new(words.x & 0xFFFF, words.x >> 16, words.y)
}
