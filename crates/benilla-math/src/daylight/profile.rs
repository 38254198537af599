//! A whole day of light for one condition.

use super::{Band, Record, TimeOfDay, WaterShade};
use crate::color::Rgb8;

/// The bands of [`Profile::scalars`] that a [`Record`] reads.
const FOG_END: usize = 0;
const FOG_START: usize = 1;
const CLOUD_DENSITY: usize = 3;

/// Which of a light's five profiles applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// Fine weather, with the eye dry.
    Clear,
    /// Fine weather, with the eye in water or ocean.
    ClearUnderwater,
    /// A full storm, with the eye dry.
    Storm,
    /// A full storm, with the eye in water or ocean.
    StormUnderwater,
    /// Seen by a ghost, whatever the weather or the water.
    Death,
}

impl Slot {
    /// Every slot, in the order of the Light table's columns.
    pub const ALL: [Self; 5] =
        [Self::Clear, Self::ClearUnderwater, Self::Storm, Self::StormUnderwater, Self::Death];
}

/// A day of light for one condition: a `LightParams` row with its bands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The colour bands, in the order of `LightIntBand`.
    pub colors: [Band<Rgb8>; 18],
    /// The scalar bands, in the order of `LightFloatBand`. The first, the fog end, is in yards.
    pub scalars: [Band<f32>; 6],
    /// Whether the sky is brighter towards the sun at dawn and dusk.
    pub highlight: bool,
    /// The full-screen glow, from 0 to 1.
    pub glow: f32,
    /// The opacity of shallow and of deep river.
    pub river_alpha: [f32; 2],
    /// The opacity of shallow and of deep ocean.
    pub ocean_alpha: [f32; 2],
}

impl Profile {
    /// A profile through up to 16 records, in ascending time.
    ///
    /// Highlight, glow and water alphas do not change through a day: they are the first record's.
    pub fn through(keys: &[(TimeOfDay, Record)]) -> Self {
        let Some((_, first)) = keys.first() else { return Self::default() };
        let keys = || keys.iter().map(|(time, record)| (time.half_minute() as u16, *record));
        let scalar =
            |read: fn(Record) -> f32| Band::new(keys().map(|(time, record)| (time, read(record))));
        let mut profile = Self {
            highlight: first.highlight > 0.0,
            glow: first.glow,
            river_alpha: first.river.alpha,
            ocean_alpha: first.ocean.alpha,
            ..Self::default()
        };
        for (i, band) in Record::COLOR_BANDS.into_iter().enumerate() {
            profile.colors[band] =
                Band::new(keys().map(|(time, mut record)| (time, *record.colors_mut()[i])));
        }
        profile.scalars[FOG_END] = scalar(|record| record.fog_end);
        profile.scalars[FOG_START] = scalar(|record| record.fog_start_fraction);
        profile.scalars[CLOUD_DENSITY] = scalar(|record| record.cloud_density);
        profile
    }

    /// The record at `time`.
    pub fn sample(&self, time: TimeOfDay) -> Record {
        let now = time.half_minute();
        let mut record = Record {
            fog_end: self.scalars[FOG_END].sample(now),
            fog_start_fraction: self.scalars[FOG_START].sample(now),
            cloud_density: self.scalars[CLOUD_DENSITY].sample(now),
            glow: self.glow,
            highlight: u8::from(self.highlight).into(),
            river: WaterShade { alpha: self.river_alpha, ..WaterShade::default() },
            ocean: WaterShade { alpha: self.ocean_alpha, ..WaterShade::default() },
            ..Record::default()
        };
        for (color, band) in record.colors_mut().into_iter().zip(Record::COLOR_BANDS) {
            *color = self.colors[band].sample(now);
        }
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered() -> Record {
        let profile = Profile {
            colors: core::array::from_fn(|k| Band::new([(0, Rgb8::new(k as u8, 0, 0))])),
            scalars: core::array::from_fn(|k| Band::new([(0, k as f32 + 0.5)])),
            highlight: true,
            glow: 0.1,
            river_alpha: [0.2, 0.3],
            ocean_alpha: [0.4, 0.5],
        };
        profile.sample(TimeOfDay::NOON)
    }

    #[test]
    fn each_band_lands_in_its_field() {
        let r = numbered();
        assert_eq!(
            [r.diffuse, r.ambient, r.fog_color, r.shadow, r.specular].map(|c| c.r),
            [0, 1, 7, 8, 9]
        );
        assert_eq!(r.sky.map(|c| c.r), [2, 3, 4, 5, 6]);
        assert_eq!([r.cloud_glow, r.cloud_slope, r.cloud_base].map(|c| c.r), [10, 11, 12]);
        assert_eq!(
            [r.ocean.color, r.river.color].map(|ends| ends.map(|c| c.r)),
            [[14, 15], [16, 17]]
        );
        assert_eq!([r.fog_end, r.fog_start_fraction, r.cloud_density], [0.5, 1.5, 3.5]);
    }

    #[test]
    fn a_profile_passes_through_its_records() {
        let keys = [(TimeOfDay::MIDNIGHT, numbered()), (TimeOfDay::NOON, Record::default())];
        assert_eq!(Profile::through(&keys).sample(TimeOfDay::MIDNIGHT), numbered());
        assert_eq!(Profile::through(&keys).sample(TimeOfDay::NOON).ambient, Rgb8::new(64, 64, 64));
    }
}
