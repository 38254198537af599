//! What a unit may do, how fast it goes, and which animation it plays.
//!
//! Fill a [`Mover`] from the server's fields and ask it. No rule reads the ghost flag: a ghost
//! moves because its health is 1, and a corpse does not because its health is 0.
//!
//! ```
//! use benilla_math::movement::{Animation, MoveFlags, Mover};
//!
//! let mut mover = Mover::default();
//! mover.steer(MoveFlags::FORWARD);
//! assert_eq!((mover.speed(), mover.animation()), (7.0, Some(Animation::Run)));
//!
//! mover.health = 0;
//! mover.steer(MoveFlags::FORWARD);
//! assert_eq!((mover.speed(), mover.animation()), (0.0, None));
//! ```

mod body;
mod flags;
mod gait;
mod gates;
mod mover;
mod strafe;

pub use body::Airborne;
pub use flags::{MoveFlags, StandState};
pub use gait::Animation;
pub use mover::{Mover, Speeds, Spline};
pub use strafe::Twist;
