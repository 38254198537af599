//! The coarse ground, in flat fog colour, that shows behind the far clip.

/// How many times wider the horizon's cells are than a chunk's.
pub const SCALE: u32 = 8;
/// The horizon is drawn for tiles up to this many rows and columns from the eye's.
pub const TILES: u32 = 5;
/// The depth at which the horizon ends, in yards.
pub const END: f32 = 3000.0;
/// How far before the far clip the horizon begins, so that no gap opens between it and the terrain.
pub const OVERLAP: f32 = 33.0;

/// The depths at which the horizon shows.
///
/// ```
/// let depths = benilla_math::horizon::depths(777.0);
/// assert!(!depths.contains(&740.0) && depths.contains(&750.0));
/// ```
pub fn depths(far_clip: f32) -> core::ops::Range<f32> {
    far_clip - OVERLAP..END
}
