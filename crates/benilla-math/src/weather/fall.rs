//! How raindrops and snowflakes move.

use glam::Vec3;

use super::wind::downwind;

/// How many particles fall, where, and how fast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fall {
    /// Particles that enter the top of the box each second.
    pub per_second: f32,
    /// The size of the box around the eye, in yards.
    pub volume: Vec3,
    /// The least downward speed, and what a random number of 1 adds to it.
    pub(super) sink: [f32; 2],
    /// The same for the level speed.
    pub(super) drift: [f32; 2],
    /// The width of the range of headings around the wind's, in radians.
    pub(super) spread: f32,
}

impl Fall {
    /// The velocity of a particle in yards a second, from three uniform random numbers in [0, 1).
    pub fn velocity(&self, [sink, drift, heading]: [f32; 3]) -> Vec3 {
        let level =
            downwind((heading - 0.5) * self.spread) * (self.drift[0] + self.drift[1] * drift);
        level.extend(-self.sink[0] - self.sink[1] * sink)
    }
}
