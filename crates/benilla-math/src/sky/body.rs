//! The stars, the sun and the two moons.

use glam::Vec3;

use super::direction;
use crate::color::Rgb8;
use crate::daylight::{
    TimeOfDay,
    round::unit_byte,
    time::{DayCurve, at},
};

const STARS: DayCurve =
    DayCurve(&[(at(3, 0), 1.0), (at(4, 30), 0.0), (at(22, 30), 0.0), (at(24, 0), 1.0)]);
const SUN_POLAR: DayCurve = DayCurve(&[
    (at(5, 30), 100.0),
    (at(11, 55), 5.0),
    (at(12, 0), 5.0),
    (at(12, 5), 5.0),
    (at(21, 30), 100.0),
]);
const SUN_SIZE: DayCurve =
    DayCurve(&[(at(6, 0), 2.0), (at(6, 45), 1.0), (at(20, 15), 1.0), (at(21, 0), 2.0)]);
const MOON_POLAR: DayCurve = DayCurve(&[
    (at(0, 0), 35.0),
    (at(0, 5), 35.0),
    (at(4, 0), 100.0),
    (at(22, 0), 100.0),
    (at(23, 55), 35.0),
]);
const MOON_SIZE: DayCurve =
    DayCurve(&[(at(1, 0), 1.0), (at(4, 0), 1.5), (at(22, 0), 1.5), (at(23, 59), 1.0)]);
const SECOND_MOON_AZIMUTH: DayCurve =
    DayCurve(&[(at(0, 0), 135.0), (at(4, 0), 150.0), (at(22, 0), 165.0)]);
/// The sun and the white moon both keep to the north-west.
const AZIMUTH: f64 = 45.0;
const WHITE_MOON_SCALE: f64 = 1.75;
/// The second moon's period, in days.
const SECOND_MOON_PERIOD: f64 = 1.7;
/// A disc fades from this height above the eye down to the horizon.
const FADE_HEIGHT: f32 = 0.4;

/// The opacity of the stars, or none while they are not drawn.
pub fn star_alpha(time: TimeOfDay) -> Option<u8> {
    Some((254.0 * STARS.sample(time.fraction()) + 1.0) as u8).filter(|&alpha| alpha >= 2)
}

/// A light of the sky that is drawn as a disc. They cover one another in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    /// The visible sun, whose path is not that of sunlight.
    Sun,
    /// The bright moon.
    WhiteMoon,
    /// A black disc, seen only in bad weather.
    SecondMoon,
}

impl Body {
    /// Where the body stands. Only the second moon reads `day`, the count of whole days.
    pub fn disc(self, day: u32, time: TimeOfDay) -> Disc {
        let t = time.fraction();
        let (azimuth, polar, size) = match self {
            Self::Sun => (AZIMUTH, SUN_POLAR.sample(t), SUN_SIZE.sample(t)),
            Self::WhiteMoon => {
                (AZIMUTH, MOON_POLAR.sample(t), WHITE_MOON_SCALE * MOON_SIZE.sample(t))
            }
            Self::SecondMoon => {
                let phase = (f64::from(day) + t) % SECOND_MOON_PERIOD / SECOND_MOON_PERIOD;
                (
                    SECOND_MOON_AZIMUTH.sample(phase),
                    MOON_POLAR.sample(phase),
                    MOON_SIZE.sample(phase),
                )
            }
        };
        Disc { direction: direction(azimuth, polar), size: size as f32 }
    }

    /// The body's opacity under a storm of weight `storm`, or none when it is not drawn at all.
    pub fn alpha(self, storm: f32) -> Option<u8> {
        (self != Self::SecondMoon || storm > 0.0).then(|| unit_byte(1.0 - f64::from(storm)))
    }

    /// What multiplies the body's texels, given the record's specular colour.
    pub fn tint(self, specular: Rgb8) -> Rgb8 {
        if self == Self::SecondMoon { Rgb8::BLACK } else { specular }
    }
}

/// A camera-facing square in the sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// The unit vector from the eye.
    pub direction: Vec3,
    /// The square's side.
    pub size: f32,
}

/// A horizontal line across a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DiscEdge {
    /// From 0 at the top of the square to 1 at its bottom; also the texture coordinate.
    pub v: f32,
    /// The opacity along the line.
    pub alpha: u8,
}

impl Disc {
    /// How far from the eye a disc is drawn.
    pub const DISTANCE: f32 = 12.0;

    /// The square's centre.
    pub fn center(&self) -> Vec3 {
        self.direction * Self::DISTANCE
    }

    /// From the top down, the two or three lines that bound what is left above the horizon. There
    /// are none once it has set.
    ///
    /// A line near the horizon takes its fade instead of `body_alpha`, so it shows even in a storm.
    pub fn edges(&self, body_alpha: u8) -> impl Iterator<Item = DiscEdge> + use<> {
        let size = self.size;
        let top = self.center().z + self.size / 2.0;
        let bottom = (top - size).max(0.0);
        let split = (bottom < FADE_HEIGHT && FADE_HEIGHT < top).then_some(FADE_HEIGHT);
        [Some(top), split, Some(bottom)].into_iter().flatten().filter(move |_| top > 0.0).map(
            move |height| {
                let fades = height < FADE_HEIGHT + 0.001;
                let alpha =
                    if fades { unit_byte((height / FADE_HEIGHT).into()) } else { body_alpha };
                DiscEdge { v: (top - height) / size, alpha }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    fn polar(disc: Disc) -> f32 {
        libm::acosf(disc.direction.z).to_degrees()
    }

    #[test]
    fn the_morning_sun_climbs_in_the_north_west() {
        let sun = Body::Sun.disc(0, TimeOfDay::from_hm(8, 0));
        assert!(sun.direction.abs_diff_eq(Vec3::new(0.62996, 0.62996, 0.45419), 1e-5));
        assert!(sun.edges(9).eq([0.0, 1.0].map(|v| DiscEdge { v, alpha: 9 })));
        assert_eq!(sun.size, 1.0);
    }

    #[test]
    fn a_rising_sun_is_split_and_cut_and_a_set_one_is_gone() {
        let sun = Body::Sun.disc(0, TimeOfDay::from_hm(6, 15));
        assert_relative_eq!(sun.size, 1.66667, epsilon = 1e-5);
        assert_relative_eq!(sun.center().z + sun.size / 2.0, 1.06452, epsilon = 1e-5);
        assert!(sun.edges(100).map(|edge| edge.alpha).eq([100, 255, 0]));
        for (edge, v) in sun.edges(100).zip([0.0, 0.39871, 0.63871]) {
            assert_relative_eq!(edge.v, v, epsilon = 1e-5);
        }
        assert_eq!(Body::Sun.disc(0, TimeOfDay::MIDNIGHT).edges(255).count(), 0);
    }

    #[test]
    fn moon_and_stars_are_up_an_hour_before_midnight() {
        let time = TimeOfDay::from_hm(23, 0);
        let moon = Body::WhiteMoon.disc(0, time);
        assert_relative_eq!(polar(moon), 66.087, epsilon = 1e-3);
        assert_relative_eq!(moon.size, 2.18382, epsilon = 1e-5);
        assert_eq!(
            [time, TimeOfDay::MIDNIGHT, TimeOfDay::NOON].map(star_alpha),
            [Some(85), Some(255), None]
        );
    }

    #[test]
    fn the_second_moon_keeps_its_own_calendar_and_needs_a_storm() {
        let moon = Body::SecondMoon.disc(10, TimeOfDay::from_hm(6, 0));
        assert_relative_eq!(polar(moon), 45.332, epsilon = 1e-3);
        assert_relative_eq!(
            libm::atan2f(moon.direction.y, moon.direction.x).to_degrees(),
            137.647,
            epsilon = 1e-3
        );
        assert_eq!([0.0, 0.5].map(|storm| Body::SecondMoon.alpha(storm)), [None, Some(127)]);
        assert_eq!(Body::Sun.alpha(0.0), Some(255));
    }
}
