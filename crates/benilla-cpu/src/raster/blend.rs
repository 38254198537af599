//! The blend table, on a byte target.

use benilla_frame::{Blend, Equation, Factor};
use glam::{Vec4, Vec4Swizzles};

use crate::unorm;

/// What `pixel` becomes under `fragment`, for a blend that writes colour.
#[inline]
pub fn blend(blend: Blend, fragment: Vec4, pixel: [u8; 4]) -> [u8; 4] {
    let Some([color, alpha]) = blend.equations() else { return unorm::encode(fragment) };
    let fragment = fragment.saturate();
    let pixel = unorm::decode(pixel);
    let factor = |factor| match factor {
        Factor::Zero => Vec4::ZERO,
        Factor::One => Vec4::ONE,
        Factor::Source => fragment,
        Factor::SourceAlpha => fragment.wwww(),
        Factor::OneMinusSourceAlpha => 1.0 - fragment.wwww(),
        Factor::Destination => pixel,
    };
    let solve =
        |Equation { source, destination }| fragment * factor(source) + pixel * factor(destination);
    unorm::encode(solve(color).with_w(solve(alpha).w))
}
