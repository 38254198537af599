//! Gravity and jumps. Speeds are in yards a second.

/// The acceleration of a fall, in yards a second squared.
pub const GRAVITY: f64 = 19.291_105;
/// The speed that a fall never passes.
pub const FALL_SPEED: f64 = 60.148_003;
/// The speed that a slow fall never passes.
pub const SLOW_FALL_SPEED: f64 = 7.0;
/// The upward speed at the start of a jump.
pub const JUMP_SPEED: f64 = 7.955_547;
/// The upward speed at the start of a swimmer's jump.
pub const SWIM_JUMP_SPEED: f64 = 9.096_748;
/// The level speed that a key gives to a standing jump, once.
pub const JUMP_STEERING_SPEED: f64 = 2.5;

/// What gravity does in some time. It is exact, so one long flight equals many short ones.
///
/// ```
/// use benilla_math::walk::{FALL_SPEED, Flight, GRAVITY, JUMP_SPEED};
///
/// let apex = Flight::new(JUMP_SPEED, FALL_SPEED, JUMP_SPEED / GRAVITY);
/// approx::assert_abs_diff_eq!(apex.rise, 1.6404, epsilon = 1e-4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// The height gained, in yards.
    pub rise: f64,
    /// The upward speed at the end.
    pub speed: f64,
}

impl Flight {
    /// A flight of `seconds` from an upward `speed`, that falls no faster than `fall_speed`.
    pub fn new(speed: f64, fall_speed: f64, seconds: f64) -> Self {
        let start = speed.max(-fall_speed);
        let accelerating = ((start + fall_speed) / GRAVITY).min(seconds);
        let end = start - GRAVITY * accelerating;
        let rise = (start + end) / 2.0 * accelerating + end * (seconds - accelerating);
        Self { rise, speed: end }
    }
}
