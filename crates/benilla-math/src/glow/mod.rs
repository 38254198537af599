//! FFXGlow and FFXDeath: a blur at a quarter of the frame's size, combined with the frame.

pub mod fixed;

use glam::{UVec2, Vec3};

use crate::color::{Rgb8, sat};

/// How many times smaller than the frame the blur is, on each axis.
pub const DOWNSCALE: u32 = 4;
/// The blur is never smaller than this on either axis.
pub const MIN_BLUR_SIZE: u32 = 8;
/// The offsets of the downsample's bilinear taps on each axis, in frame texels. They weigh the same.
pub const BOX_TAPS: [f32; 2] = [-1.5, 0.5];
/// The offset, in blur texels, and the weight of each bilinear tap of a Gauss pass.
pub const GAUSS_TAPS: [(f32, f32); 4] = [(-2.5, 0.125), (-0.5, 0.375), (0.5, 0.375), (2.5, 0.125)];
/// The kernel of a Gauss pass: the weight of each texel, in sixteenths.
pub const GAUSS_KERNEL: [u32; 7] = [1, 1, 3, 6, 3, 1, 1];
/// The weights of the death luma. Blue is 0.144, not the usual 0.114: the game ships it so.
pub const DEATH_LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.144);
/// The colour that death adds to mid-tones.
pub const DEATH_TINT: Rgb8 = Rgb8::from_hex(0x53_93A8);
/// The glow weight of Elwynn Forest, and a good one where there is no zone.
pub const DEFAULT_WEIGHT: f32 = 165.0 / 255.0;
/// The haze while the eye is in liquid.
pub const UNDERWATER_HAZE: f32 = 84.0 / 255.0;

/// The size of the blur of a frame.
#[inline]
pub fn blur_size(frame: UVec2) -> UVec2 {
    (frame / DOWNSCALE).max(UVec2::splat(MIN_BLUR_SIZE))
}

/// The glow pass on one pixel. The blur is squared, so highlights bloom and mid-tones barely do.
///
/// ```
/// use benilla_math::{glam::Vec3, glow};
///
/// let grey = Vec3::splat(128.0 / 255.0);
/// let out = glow::glow(grey, grey, glow::DEFAULT_WEIGHT, 0.0);
/// approx::assert_relative_eq!(out.x * 255.0, 169.574, epsilon = 1e-3);
/// ```
#[inline]
pub fn glow(screen: Vec3, blur: Vec3, weight: f32, haze: f32) -> Vec3 {
    (screen.lerp(blur, haze) + blur * blur * weight).min(Vec3::ONE)
}

/// The death pass on one pixel, which shows the world as a ghost sees it.
#[inline]
pub fn death(screen: Vec3, blur: Vec3, weight: f32) -> Vec3 {
    let luma = sat((screen + blur * blur * weight).dot(DEATH_LUMA));
    (luma + DEATH_TINT.to_vec3() * sat(4.0 * luma * (1.0 - luma))).min(Vec3::ONE)
}
