//! The corners of a quad that a vertex stage makes.

use glam::Vec2;

/// Which corner of the unit square a vertex is, where six vertices make its two triangles.
pub fn corner(index: u32) -> Vec2 {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y][index as usize % 6]
}
