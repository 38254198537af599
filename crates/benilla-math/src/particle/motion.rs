//! How particles move.

use glam::{Vec3, Vec3A};

use crate::color::sat;

/// One particle. It is in its emitter's space, or in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Particle {
    /// Where the particle is.
    pub position: Vec3A,
    /// Its velocity, in yards a second.
    pub velocity: Vec3A,
    /// The seconds since its birth.
    pub age: f32,
    /// A number fixed at birth, which picks its twinkle and the sense of its spin.
    pub slot: u8,
}

/// What moves all the particles of an emitter. The values are the present ones, not those at birth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forces {
    /// The age at which a particle dies.
    pub life: f32,
    /// The acceleration along −z.
    pub gravity: f32,
    /// The share of its velocity that a particle loses in a second.
    pub drag: f32,
    /// An acceleration of young particles.
    pub wind: Vec3A,
    /// The age up to which the wind acts.
    pub wind_time: f32,
    /// If there is such a point, a particle dies as soon as it moves away from it.
    pub sink: Option<Vec3A>,
}

impl Particle {
    /// Ages and moves the particle by one step, and says whether it is still alive.
    #[inline]
    pub fn step(&mut self, forces: &Forces, seconds: f32) -> bool {
        self.age += seconds;
        if self.age >= forces.life {
            return false;
        }
        if self.age < forces.wind_time {
            self.velocity += forces.wind * seconds;
        }
        let travel = self.velocity * seconds;
        let fall = Vec3A::NEG_Z * (forces.gravity * seconds);
        self.position += travel + fall * (seconds / 2.0);
        self.velocity += fall;
        self.velocity -= self.velocity * (forces.drag * seconds).min(1.0);
        forces.sink.is_none_or(|sink| travel.dot(self.position - sink) <= 0.0)
    }
}

/// The share of an emitter's movement that its particles follow, given at two of its speeds.
///
/// ```
/// use benilla_math::particle::Follow;
///
/// let follow = Follow { speeds: [2.5, 7.0], shares: [0.7, 0.9] };
/// approx::assert_relative_eq!(follow.share(5.0), 0.811111, epsilon = 1e-6);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Follow {
    /// Two speeds of the emitter, in yards a second. If they are equal, nothing follows.
    pub speeds: [f32; 2],
    /// The share at each of them.
    pub shares: [f32; 2],
}

impl Follow {
    /// The share at `speed`, on the line through the two.
    #[inline]
    pub fn share(&self, speed: f32) -> f32 {
        let Self { speeds, shares } = *self;
        if speeds[0] == speeds[1] {
            return 0.0;
        }
        sat(shares[0] + (shares[1] - shares[0]) * (speed - speeds[0]) / (speeds[1] - speeds[0]))
    }
}

/// The velocity that new particles take from a moving emitter, which is renewed 30 times a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InheritedMotion {
    /// What a new particle adds to its velocity, before its variation.
    pub velocity: Vec3,
    /// The seconds since the velocity was renewed.
    waited: f32,
}

impl InheritedMotion {
    /// Notes a frame of `seconds` in which the emitter `moved`.
    ///
    /// As in the game, the distance is not divided by the time, so the result depends on the
    /// frame rate.
    #[inline]
    pub fn frame(&mut self, seconds: f32, moved: Vec3, scale: f32, has_particles: bool) {
        self.waited += seconds;
        if self.waited > 1.0 / 30.0 {
            let factor = if has_particles { scale / (30.0 * self.waited) } else { 0.0 };
            self.velocity = moved * factor;
            self.waited = 0.0;
        }
    }
}
