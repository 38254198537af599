//! How a body turns when it steps sideways.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::{MoveFlags, Mover};

/// The turns of a strafing body about the vertical, in radians, positive to the left.
///
/// ```
/// use benilla_math::movement::{MoveFlags, Mover, Twist};
///
/// let mover = Mover { flags: MoveFlags::STRAFE_LEFT, ..Mover::default() };
/// let Twist { model, spine, head } = Twist::new(mover.strafe_angle(), false);
/// assert_eq!([model, spine, head].map(f32::to_degrees), [90.0, -45.0, -45.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// The turn of the whole model, towards its motion.
    pub model: f32,
    /// The turn of the lower spine, back towards the unit's facing.
    pub spine: f32,
    /// The further turn of the head.
    pub head: f32,
}

impl Twist {
    /// The twist of a unit with this [strafe angle](Mover::strafe_angle).
    ///
    /// A rider is turned by its mount, and turns only its head back.
    pub fn new(angle: f32, is_rider: bool) -> Self {
        let limited = |turn: f32| turn.clamp(-FRAC_PI_4, FRAC_PI_4);
        let spine = if is_rider { 0.0 } else { limited(-angle / 2.0) };
        Self { model: if is_rider { 0.0 } else { angle }, spine, head: limited(-angle - spine) }
    }
}

impl Mover {
    /// How far the unit's legs point from its facing, in radians, positive to the left.
    ///
    /// A swimmer has strokes for each side, and does not turn.
    pub fn strafe_angle(&self) -> f32 {
        let left = self.flags.axis(MoveFlags::STRAFE_LEFT, MoveFlags::STRAFE_RIGHT);
        if self.flags.any(MoveFlags::SWIMMING) {
            0.0
        } else if self.flags.any(MoveFlags::BACK) {
            -left * FRAC_PI_4
        } else if self.flags.any(MoveFlags::FORWARD) {
            left * FRAC_PI_4
        } else {
            left * FRAC_PI_2
        }
    }
}
