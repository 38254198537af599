//! The glare around the sun and the white moon.

use super::Disc;
use crate::daylight::{
    TimeOfDay,
    round::unit_byte,
    time::{DayCurve, at},
};

const SUN_HOURS: DayCurve =
    DayCurve(&[(at(6, 30), 0.0), (at(7, 30), 1.0), (at(19, 30), 1.0), (at(21, 0), 0.0)]);
const MOON_HOURS: DayCurve =
    DayCurve(&[(at(2, 0), 1.0), (at(3, 15), 0.0), (at(22, 45), 0.0), (at(23, 59), 1.0)]);
/// A smaller facing cosine counts as this one.
const LEAST_FACING: f32 = 0.7;
const FALL_PER_SECOND: f32 = 50.0 / 33.0;
/// The depth of liquid, in yards, that puts a glare out.
const EXTINCTION_DEPTH: f32 = 10.0;

/// The glare around the sun or the white moon.
///
/// A glare's *envelope*, from 0 to 1, follows its [`Glare::target`] at a limited rate. *Facing* is
/// the cosine between the camera's forward and the body's direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Glare {
    /// The sun's glare, which also dims the world.
    Sun,
    /// The white moon's glare, strongest through thin cloud.
    Moon,
}

impl Glare {
    /// The envelope's target for an unoccluded body; multiply by the part that is in plain view.
    ///
    /// `cover` is the cloud cover over the body, and `depth` the eye's under liquid, in yards.
    pub fn target(self, time: TimeOfDay, cover: u8, skybox_weight: f32, depth: f32) -> f32 {
        let cover = f32::from(cover) / 255.0;
        let (hours, clouds) = match self {
            Self::Sun => (SUN_HOURS, 1.0 - cover),
            Self::Moon => (MOON_HOURS, 1.0 - libm::fabsf(2.0 * cover - 1.0)),
        };
        hours.sample(time.fraction()) as f32
            * clouds
            * (1.0 - skybox_weight)
            * (1.0 - (depth / EXTINCTION_DEPTH).clamp(0.0, 1.0))
    }

    /// The envelope `seconds` later.
    pub fn follow(self, envelope: f32, target: f32, seconds: f32) -> f32 {
        let rise = if self == Self::Sun { 4.0 } else { 100.0 / 33.0 };
        target.max(envelope - FALL_PER_SECOND * seconds).min(envelope + rise * seconds)
    }

    /// The side of the glare's square, which is centred on `disc`.
    pub fn side(self, disc: &Disc, facing: f32) -> f32 {
        match self {
            Self::Sun => 3.0 + 17.0 * closeness(facing),
            Self::Moon => 2.0 * disc.size,
        }
    }

    /// The square's opacity.
    pub fn alpha(self, body_alpha: u8, facing: f32, envelope: f32) -> u8 {
        let least = if self == Self::Sun { 0.5 } else { 0.1 };
        let strength = least + (1.0 - least) * closeness(facing);
        unit_byte((f32::from(body_alpha) / 255.0 * strength * envelope).into())
    }
}

/// How directly the camera faces the body: from 0 at [`LEAST_FACING`] to 1 straight at it.
fn closeness(facing: f32) -> f32 {
    (facing.max(LEAST_FACING) - LEAST_FACING) / (1.0 - LEAST_FACING)
}

/// How much the eye is dazzled by the sun, from 0 to 1: see [`crate::daylight::Record::dazzled`].
pub fn look_factor(facing: f32, envelope: f32) -> f32 {
    let square = facing.max(LEAST_FACING) * facing.max(LEAST_FACING);
    square * square * square * square * square * envelope
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sky::Body;
    use approx::assert_relative_eq;

    #[test]
    fn the_glare_grows_as_the_camera_turns_to_the_sun() {
        assert_relative_eq!(
            Glare::Sun.side(&Body::Sun.disc(0, TimeOfDay::NOON), 0.85),
            11.5,
            epsilon = 1e-4
        );
        assert_eq!(Glare::Sun.alpha(255, 0.85, 1.0), 191);
        assert_relative_eq!(look_factor(0.85, 1.0), 0.196_874, epsilon = 1e-6);
    }

    #[test]
    fn the_envelope_rises_faster_than_it_falls_and_stops_at_its_target() {
        assert_relative_eq!(Glare::Sun.follow(0.2, 1.0, 0.05), 0.4);
        assert_relative_eq!(Glare::Sun.follow(1.0, 0.0, 0.1), 0.848_485, epsilon = 1e-6);
        assert_eq!(Glare::Moon.follow(0.0, 0.3, f32::INFINITY), 0.3);
    }

    #[test]
    fn skybox_cloud_depth_and_hour_each_lower_the_target() {
        let noon = |cover, skybox, depth| Glare::Sun.target(TimeOfDay::NOON, cover, skybox, depth);
        assert_eq!([noon(0, 0.0, 0.0), noon(0, 0.5, 0.0), noon(0, 1.0, 0.0)], [1.0, 0.5, 0.0]);
        assert_eq!([noon(255, 0.0, 0.0), noon(0, 0.0, 5.0)], [0.0, 0.5]);
        assert_eq!(Glare::Sun.target(TimeOfDay::MIDNIGHT, 0, 0.0, 0.0), 0.0);
        let moon = |cover| Glare::Moon.target(TimeOfDay::MIDNIGHT, cover, 0.0, 0.0);
        assert!(moon(0) == 0.0 && moon(128) > 0.99 && moon(255) == 0.0);
    }
}
