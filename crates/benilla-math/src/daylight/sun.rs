//! Where sunlight comes from, and when it is night.

use glam::Vec3;

use super::time::{DayCurve, TimeOfDay, at};
use crate::sky::direction;

const TRAVEL_AZIMUTH: f64 = 225.0;
const TRAVEL_POLAR: DayCurve =
    DayCurve(&[(at(0, 0), 127.0), (at(6, 0), 110.0), (at(12, 0), 127.0), (at(18, 0), 110.0)]);
const NIGHT: DayCurve =
    DayCurve(&[(at(6, 0), 1.0), (at(7, 0), 0.0), (at(20, 30), 0.0), (at(21, 30), 1.0)]);

/// The unit vector towards the light: north-west, 20° to 37° up, by night as by day.
///
/// The sun that is seen has [a path of its own](crate::sky::Body).
pub fn sun_direction(time: TimeOfDay) -> Vec3 {
    -direction(TRAVEL_AZIMUTH, TRAVEL_POLAR.sample(time.fraction()))
}

/// How brightly the windows of buildings glow, from 0 by day to 1 by night.
pub fn night_fraction(time: TimeOfDay) -> f32 {
    NIGHT.sample(time.fraction()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sunlight_always_arrives_from_the_north_west() {
        for (hours, across, up) in
            [(12, 0.56472, 0.60182), (6, 0.66446, 0.34202), (21, 0.62142, 0.47716)]
        {
            assert!(
                sun_direction(TimeOfDay::from_hm(hours, 0))
                    .abs_diff_eq(Vec3::new(across, across, up), 1e-5)
            );
        }
    }

    #[test]
    fn night_falls_over_an_hour() {
        assert_eq!(
            [12, 21, 23, 3].map(|hours| night_fraction(TimeOfDay::from_hm(hours, 0))),
            [0.0, 0.5, 1.0, 1.0]
        );
    }
}
