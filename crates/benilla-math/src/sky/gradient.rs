//! The dome of colour that is added over the stars and discs.

use glam::Vec3;

use super::dome_point;
use crate::color::Rgb8;
use crate::daylight::{
    Record, TimeOfDay,
    round::mix_half_down,
    time::{DayCurve, at},
};

/// Vertices around each ring.
pub const COLUMNS: usize = 24;
/// Rings from the top down. The first is the apex, the last the nadir, and the one before it the rim.
pub const RINGS: usize = 7;

const POLAR: [f32; RINGS] = [0.0, 0.17, 0.20, 0.23, 0.24, 0.25, 1.0];
const TWILIGHT: DayCurve = DayCurve(&[
    (at(3, 0), 0.0),
    (at(6, 30), 1.0),
    (at(7, 0), 0.0),
    (at(20, 30), 0.0),
    (at(21, 30), 1.0),
    (at(23, 59), 0.0),
]);
/// Around the compass: 1 towards the sun, negative away from it.
const SUNWARD: DayCurve =
    DayCurve(&[(0.125, 1.0), (0.375, 0.0), (0.5, -0.5), (0.625, -0.7), (0.75, -0.5), (0.875, 0.0)]);

/// The position of the dome's vertex at a ring and a column.
///
/// # Panics
///
/// If `ring` is not below [`RINGS`].
pub fn position(ring: usize, column: usize) -> Vec3 {
    match ring {
        0 => dome_point(0.0, 0.0),
        _ if ring == RINGS - 1 => dome_point(1.0, 0.0) * Vec3::Z,
        _ => dome_point(POLAR[ring], column as f32 / COLUMNS as f32),
    }
}

/// How much the rings vary around the compass, from 0 to 1. They do so only at dawn and dusk.
pub fn twilight(record: &Record, time: TimeOfDay) -> f32 {
    record.highlight * TWILIGHT.sample(time.fraction()) as f32
}

/// The colour of a vertex, at the strength that [`twilight`] gives.
pub fn color(record: &Record, twilight: f32, ring: usize, column: usize) -> Rgb8 {
    let Some(&band) = record.sky.get(ring) else { return record.fog_color };
    if ring == 0 || twilight == 0.0 {
        return band;
    }
    let twilight = f64::from(twilight);
    let sunward =
        SUNWARD.sample(((COLUMNS * 5 / 4 - column % COLUMNS) % COLUMNS) as f64 / COLUMNS as f64);
    let aside = mix_half_down(band, record.sky[1], twilight);
    if sunward >= 0.0 {
        mix_half_down(band, aside, (1.0 - sunward) * twilight)
    } else {
        mix_half_down(
            aside,
            mix_half_down(aside, record.sky[0], 0.7 * twilight),
            -sunward * twilight,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn rings_stand_at_their_elevations() {
        for (ring, degrees) in [90.0, 16.79, 9.84, 3.72, 1.83, 0.0, -90.0].into_iter().enumerate() {
            assert_relative_eq!(
                libm::atan2f(position(ring, 5).z, position(ring, 5).truncate().length())
                    .to_degrees(),
                degrees,
                epsilon = 0.006
            );
        }
    }

    #[test]
    fn twilight_peaks_at_dawn_and_dusk() {
        let record = Record { highlight: 1.0, ..Record::default() };
        assert_relative_eq!(twilight(&record, TimeOfDay::from_hm(6, 0)), 0.857_143, epsilon = 1e-6);
        assert_relative_eq!(twilight(&record, TimeOfDay::from_hm(21, 0)), 0.5, epsilon = 1e-6);
        assert_eq!(twilight(&record, TimeOfDay::NOON), 0.0);
    }

    #[test]
    fn a_ring_keeps_its_colour_only_towards_the_sun() {
        let record = Record {
            sky: [20, 100, 240, 241, 0].map(|c| [c; 3].into()),
            fog_color: [7; 3].into(),
            ..Record::default()
        };
        assert_eq!([3, 0, 15].map(|column| color(&record, 0.5, 2, column).r), [240, 222, 151]);
        assert!(position(5, 3).normalize().abs_diff_eq(Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-6));
        assert_eq!([0, 3, 5, 6].map(|ring| color(&record, 0.0, ring, 15).r), [20, 241, 7, 7]);
    }
}
