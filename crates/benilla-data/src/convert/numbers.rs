//! What becomes of junk among a file's numbers.

use benilla_scene::limits::is_position;
use glam::{Quat, Vec3, Vec4};

use crate::{Result, formats::span::FileSpan};

/// Whether a number is finite, and no larger than a scene allows.
pub(super) fn is_coordinate(number: f32) -> bool {
    is_position(Vec3::splat(number))
}

/// Passes a vector through if it is finite, and no larger than a scene allows. The error names
/// `place`.
pub(super) fn checked_position(position: Vec3, place: FileSpan) -> Result<Vec3> {
    if !is_position(position) {
        return Err(place.damaged(format_args!("{position:?} is out of range")));
    }
    Ok(position)
}

/// Reads a number that is not finite, or is out of range, as 0.
pub(super) fn coordinate_or_zero(stored: f32) -> f32 {
    if is_coordinate(stored) { stored } else { 0.0 }
}

/// Reads each coordinate that is not finite, or is out of range, as 0.
pub(super) fn position_or_zero(stored: Vec3) -> Vec3 {
    stored.map(coordinate_or_zero)
}

/// Reads a float that is not finite as 0. It suits numbers that only shade, such as a normal's.
pub(super) fn finite_or_zero(stored: f32) -> f32 {
    if stored.is_finite() { stored } else { 0.0 }
}

/// An index into a list of `count` items. One that is out of range, such as 0xFFFF, names none.
pub(super) fn index_below(index: impl Into<u32>, count: usize) -> Option<usize> {
    let index = index.into() as usize;
    (index < count).then_some(index)
}

/// Normalises a stored quaternion. Junk gives no rotation.
pub(super) fn rotation(stored: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(stored).normalize_or(Vec4::W))
}
