//! How the weather leans into the player's motion.

use glam::{Quat, Vec2, Vec3};

use super::fall::Fall;

/// The player's velocity is averaged over this many milliseconds before the weather follows it.
pub const VELOCITY_WINDOW_MS: usize = 149;

/// The player's motion, as the weather follows it.
///
/// ```
/// use benilla_math::glam::{Vec2, vec2, vec3};
/// use benilla_math::weather::Lean;
///
/// // The player faces north, and runs west.
/// let lean = Lean::new(vec2(0.0, 4.0), Vec2::X);
/// assert_eq!(lean.heading(), Vec2::Y);
/// assert_eq!(lean.shift(), vec3(0.0, 7.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lean {
    velocity: Vec2,
    heading: Vec2,
}

impl Lean {
    /// From the player's averaged level velocity, and the unit vector that the player faces along.
    pub fn new(velocity: Vec2, facing: Vec2) -> Self {
        let speed = velocity.length();
        Self { velocity, heading: if speed < 1.0 { facing } else { velocity / speed } }
    }

    /// The player's velocity, in yards a second.
    pub const fn velocity(self) -> Vec2 {
        self.velocity
    }

    /// The unit vector along which the player moves. Below a yard a second, it is the player's facing.
    pub const fn heading(self) -> Vec2 {
        self.heading
    }

    /// Turns a vector of (ahead, left, up) into the world's axes.
    #[inline]
    pub fn to_world(self, vector: Vec3) -> Vec3 {
        self.heading.rotate(vector.truncate()).extend(vector.z)
    }

    /// How far from the eye rain, snow and sand are centred, so that the player runs into them.
    pub fn shift(self) -> Vec3 {
        (1.75 * self.velocity).extend(0.0)
    }

    /// Where a drop or a flake of this `velocity` starts, as an offset from the eye. `aim` is the
    /// point of the box's middle plane that it would cross if the player stood still.
    pub fn start(self, fall: &Fall, aim: Vec2, velocity: Vec3) -> Vec3 {
        let seconds_to_middle = fall.volume.z / 2.0 / -velocity.z;
        self.shift() + self.tilt(65.0, 18.0) * (aim.extend(0.0) - velocity * seconds_to_middle)
    }

    /// The rotation of a raindrop's tail.
    pub fn tail_tilt(self) -> Quat {
        self.tilt(45.0, 30.0)
    }

    /// Tips +z towards the heading, by all of `degrees` from `full_speed` up.
    fn tilt(self, degrees: f32, full_speed: f32) -> Quat {
        let angle = degrees.to_radians() * (self.velocity.length() / full_speed).min(1.0);
        let (sin, cos) = libm::sincosf(angle / 2.0);
        let axis = self.heading.perp() * sin;
        Quat::from_xyzw(axis.x, axis.y, 0.0, cos)
    }
}
