//! From the clouds' shape to their cover and colour.

use core::array;

use glam::Vec3;

use super::{DOME_DROP, Row, SIZE, texel};
use crate::{
    daylight::{
        Record, TimeOfDay,
        round::unit_byte,
        time::{DayCurve, at},
    },
    sky::Body,
};

/// The last two keys are out of order, as in the client, so the glow jumps back on at 22:10.
const GLOW_HOURS: DayCurve = DayCurve(&[
    (at(4, 0), 1.0),
    (at(4, 40), 0.0),
    (at(4, 50), 0.0),
    (at(5, 30), 1.0),
    (at(21, 30), 1.0),
    (at(22, 10), 0.0),
    (at(21, 20), 0.0),
    (at(22, 0), 1.0),
]);

/// The cover at each level above the threshold: 255·(1 − 0.96^(154·level/256)).
const COVER: [u8; 256] = {
    const CLEAR_PER_LEVEL: f64 = 0.975_742_088_497_707_2;
    let mut table = [0; 256];
    let mut clear = 1.0;
    let mut level = 0;
    while level < table.len() {
        table[level] = (255.0 - 255.0 * clear) as u8;
        clear *= CLEAR_PER_LEVEL;
        level += 1;
    }
    table
};

/// The colours, density and light source that turn cloud noise into texels.
///
/// It steps by half-minutes, as the record does, so it compares equal from most frames to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    threshold: u8,
    base: [f32; 3],
    slope: [f32; 3],
    glow: [f32; 3],
    /// The sun or the moon, in texels: over the texture and above it.
    source: Vec3,
}

impl Lighting {
    /// The lighting of a record, under a storm of weight `storm`.
    pub fn new(record: &Record, time: TimeOfDay, storm: f32) -> Self {
        let time = time.to_half_minute();
        let by_day = (at(4, 50)..=at(22, 10)).contains(&time.fraction());
        let ray = if by_day { Body::Sun } else { Body::WhiteMoon }.disc(0, time).direction;
        let rise = ray.z * DOME_DROP;
        let on_dome = ray * (libm::sqrtf(rise * rise + 1.0 - DOME_DROP * DOME_DROP) - rise);
        let strength = (1.0 - 0.75 * storm) * GLOW_HOURS.sample(time.fraction()) as f32;
        Self {
            threshold: unit_byte(1.0 - f64::from(record.cloud_density)),
            base: record.cloud_base.to_array().map(f32::from),
            slope: record.cloud_slope.to_vec3().to_array(),
            glow: record.cloud_glow.to_array().map(|channel| f32::from(channel) * strength),
            source: texel(on_dome).extend(64.0 + 192.0 * storm),
        }
    }

    /// The RGBA texels of `row`, which is row `index` of the texture. Alpha is the cover.
    pub fn shade(&self, index: usize, row: &Row) -> [[u8; 4]; SIZE] {
        let cover = row.level.map(|level| COVER[usize::from(level.saturating_sub(self.threshold))]);
        let to_y = self.source.y - index as f32;
        let to_z = self.source.z;
        // This loop makes whole words and has no branches, so that it is vectorised.
        let mut texels: [u32; SIZE] = array::from_fn(|i| {
            let x = row.normal[0][i];
            let y = row.normal[1][i];
            let to_x = self.source.x - i as i32 as f32;
            let cosine = (x * to_x + y * to_y + to_z)
                * inverse_sqrt(x * x + y * y + 1.0)
                * inverse_sqrt(to_x * to_x + to_y * to_y + to_z * to_z);
            let lit = if cosine > 0.0 { cosine } else { 0.0 };
            let thinness = f32::from((255 - cover[i]) / 2 + 64);
            let channel = |c: usize| {
                let value = self.base[c] + self.slope[c] * thinness + self.glow[c] * lit;
                // The whole part of a number from 512 to 767 is a byte of its mantissa.
                (if value < 255.0 { value + 512.0 } else { 767.0 }).to_bits() >> 14 & 0xFF
            };
            channel(0) | channel(1) << 8 | channel(2) << 16 | u32::from(cover[i]) << 24
        });
        for i in 1..SIZE {
            if cover[i] == 0 {
                texels[i] = texels[i - 1] & 0xFF_FFFF;
            }
        }
        texels.map(u32::to_le_bytes)
    }
}

/// The client's estimate of 1/√x, which errs by up to 5%.
fn inverse_sqrt(x: f32) -> f32 {
    f32::from_bits(0x5F39_97BB_u32.wrapping_sub(x.to_bits() >> 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    fn record(cloud_glow: [u8; 3]) -> Record {
        Record {
            cloud_density: 0.5,
            cloud_slope: [100, 120, 140].into(),
            cloud_base: [40, 40, 60].into(),
            cloud_glow: cloud_glow.into(),
            ..Record::default()
        }
    }

    #[test]
    fn the_cover_table_is_its_formula() {
        for (level, cover) in COVER.into_iter().enumerate() {
            assert_eq!(
                cover,
                (255.0 - 255.0 * libm::pow(0.96, 154.0 * level as f64 / 256.0)) as u8,
                "{level}"
            );
        }
    }

    #[test]
    fn a_texel_takes_its_colour_from_its_cover_and_a_clear_one_from_its_left() {
        let mut row = Row::default();
        row.level[1] = 160;
        let texels = Lighting::new(&record([0; 3]), TimeOfDay::NOON, 0.0).shade(0, &row);
        assert_eq!(texels[1..3], [[87, 96, 126, 141], [87, 96, 126, 0]]);
    }

    #[test]
    fn clouds_glow_most_under_the_sun_and_a_storm_leaves_a_quarter() {
        let row = Row { level: [160; SIZE], ..Row::default() };
        let red = |storm, index, column: usize| {
            Lighting::new(&record([100, 0, 255]), TimeOfDay::NOON, storm).shade(index, &row)[column]
        };
        // The two estimates of 1 and 1/64 are each 0.974972 of the truth.
        assert_eq!(red(0.0, 65, 65), [87 + 95, 96, 255, 141]);
        assert_eq!(red(1.0, 65, 65)[0], 87 + 24);
        assert!(red(0.0, 0, 0)[0] < 87 + 65);
    }

    #[test]
    fn the_estimate_and_the_glow_hours_are_the_clients() {
        assert_relative_eq!(inverse_sqrt(4.0), 0.487_486, epsilon = 1e-6);
        assert_relative_eq!(GLOW_HOURS.sample(at(21, 50)), 0.5, epsilon = 1e-9);
        assert_eq!(GLOW_HOURS.sample(at(22, 11)), 1.0);
    }
}
