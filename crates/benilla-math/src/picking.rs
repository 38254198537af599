//! Which unit or game object the mouse is over.
//!
//! The nearest hit on a posed mesh wins. If there is none, the meshes are [inflated](inflate), and
//! the best [`PickRank`] wins. Either way the world may [hide](is_hidden) the winner.

use glam::Vec3;

/// A vertex as the second, forgiving try takes it: one model unit out along its normal.
///
/// ```
/// use benilla_math::{glam::Vec3, picking::inflate};
///
/// assert_eq!(inflate(Vec3::Z, Vec3::X), Vec3::new(1.0, 0.0, 1.0));
/// ```
pub fn inflate(position: Vec3, normal: Vec3) -> Vec3 {
    position + normal
}

/// What the second try prefers, the best first. Within a rank, the nearest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PickRank {
    /// Whatever was picked last time.
    Last,
    /// A unit that is alive.
    LivingUnit,
    /// A unit that is dead.
    DeadUnit,
    /// A game object, such as a chest or a door.
    GameObject,
}

/// Whether the world, hit at the distance `world`, hides an object. The object wins a tie.
///
/// ```
/// assert!(!benilla_math::picking::is_hidden(5.0, 5.0));
/// ```
pub fn is_hidden(object: f32, world: f32) -> bool {
    world < object
}
