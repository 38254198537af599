//! How a unit collides with the world: slopes, steps, falls, jumps and swimming.
//!
//! A [`Walker`] moves a [`WalkerShape`] among any [`Obstacles`]. Positions are in double precision,
//! since an `f32` moves in steps of 0.002 yard at the map's edge.
//!
//! ```
//! use benilla_math::glam::{DVec3, dvec3};
//! use benilla_math::movement::MoveFlags;
//! use benilla_math::walk::{Controls, Walker};
//!
//! let floor = [dvec3(-50.0, -50.0, 0.0), dvec3(50.0, 0.0, 0.0), dvec3(-50.0, 50.0, 0.0)];
//! let wall = [dvec3(5.0, -9.0, 0.0), dvec3(5.0, 0.0, 9.0), dvec3(5.0, 9.0, 0.0)];
//!
//! let mut walker = Walker::new(DVec3::ZERO, 0.0);
//! walker.advance(&[floor, wall][..], Controls::holding(MoveFlags::FORWARD), 2.0);
//! approx::assert_abs_diff_eq!(walker.feet().x, 5.0 - walker.shape.half_width, epsilon = 0.002);
//! ```

mod fall;
mod obstacles;
mod shape;
mod slide;
mod sweep;
mod walker;

pub use fall::{
    FALL_SPEED, Flight, GRAVITY, JUMP_SPEED, JUMP_STEERING_SPEED, SLOW_FALL_SPEED, SWIM_JUMP_SPEED,
};
pub use obstacles::Obstacles;
pub use shape::{TAPER, WalkerShape, orbit_height};
pub use slide::push_sideways;
pub use sweep::{Contact, SKIN, WALKABLE};
pub use walker::{Controls, MAX_SECONDS, MAX_SWIM_PITCH, Walker};
