//! The puffs of mist that blow through heavy rain and snow, and through any sandstorm.

use glam::Vec3;

use super::lean::Lean;
use super::wind::gust;
use crate::color::sat;

/// The most puffs that there are at once.
pub const PUFFS: usize = 128;
/// The side of a puff's square, in yards.
pub const SIDE: f32 = 12.0;
/// How far a puff's middle keeps above the ground, in yards.
pub const CLEARANCE: f32 = 6.0;
/// No puff lives longer than this, in seconds.
pub const LONGEST_LIFE: f32 = 2.85;

/// The yards between the places at which the ground ahead of a puff is looked at.
const STRIDE: f32 = 1.04;
/// A puff ends before ground that rises by more than this in one stride.
const STEEPEST_RISE: f32 = 0.5;
/// The seconds in which a puff fades in, or out.
const FADE_SECONDS: f32 = 0.4;

/// How much mist a weather has, and how fast it blows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mist {
    /// New puffs each second.
    pub per_second: f32,
    /// The mean level speed, and the width of its range.
    pub(super) speed: [f32; 2],
}

impl Mist {
    /// A new puff, which blows against the player's heading.
    ///
    /// `random` gives uniform numbers in [0, 1). `ground` gives the height of the ground or roof at
    /// the x and y of a point, or minus infinity. Points and heights are offsets from the eye.
    pub fn puff(
        &self,
        lean: Lean,
        mut random: impl FnMut() -> f32,
        mut ground: impl FnMut(Vec3) -> f32,
    ) -> Puff {
        let mut signed = || random() - 0.5;
        let speed = self.speed[0] + self.speed[1] * signed();
        let rise = (1.0 + 0.1 * signed()) / 3.0;
        let velocity = lean.to_world(gust(speed, rise, signed()));
        let mut life = 2.7 + 0.3 * signed();
        let aim = Vec3::new(44.0 * signed(), 44.0 * signed(), 25.0 * signed());
        let start = aim - 1.5 * velocity;

        let mut height = ground(start);
        let start = start.with_z(start.z.max(height) + CLEARANCE);
        let stride_seconds = STRIDE / speed;
        let mut age = 0.0;
        while age < life {
            let next_height = ground(start + velocity * (age + stride_seconds));
            if next_height - height > STEEPEST_RISE {
                life = age;
            }
            height = next_height;
            age += stride_seconds;
        }
        Puff { start, velocity, life }
    }
}

/// One square of mist. It faces the camera, has the fog's colour, and takes no fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puff {
    /// Where its middle starts.
    pub start: Vec3,
    /// Its velocity, in yards a second.
    pub velocity: Vec3,
    /// How long it lasts, in seconds.
    pub life: f32,
}

impl Puff {
    /// Its middle at `age` seconds. `ground` is as for [`Mist::puff`].
    pub fn center(&self, age: f32, ground: impl FnOnce(Vec3) -> f32) -> Vec3 {
        let free = self.start + self.velocity * age;
        free.with_z(free.z.max(ground(free) + CLEARANCE))
    }

    /// How far it has faded in, and not yet out, at `age` seconds.
    pub fn fade(&self, age: f32) -> f32 {
        sat(age / FADE_SECONDS) * sat((self.life - age) / FADE_SECONDS)
    }
}

/// The alpha of a corner `distance` yards from the eye, of a puff that has this [fade](Puff::fade).
#[inline]
pub fn corner_alpha(distance: f32, fade: f32) -> f32 {
    sat((distance - 6.0) / 12.0) * fade
}
