//! The shape of the clouds: four octaves of value noise.

use core::{array, f32::consts::PI};

use super::SIZE;
use crate::random::Rng;

/// The first octave's step from texel to texel, in 256ths of a lattice cell.
const FIRST_STEP: usize = 16;
const OCTAVES: usize = 4;

/// The value noise that shapes the clouds: a lattice of random values.
#[derive(Clone, Debug)]
pub struct Noise {
    values: [f32; 256],
    shuffle: [u8; 256],
    ease: [f32; 256],
}

/// The noise and the normals of one row of the cloud texture.
#[derive(Clone, Debug)]
pub struct Row {
    /// The noise as a byte: cloud is where it passes a threshold.
    pub(super) level: [u8; SIZE],
    /// The normal's x and y; its z is 1.
    pub(super) normal: [[f32; SIZE]; 2],
}

impl Default for Row {
    fn default() -> Self {
        Self { level: [0; SIZE], normal: [[0.0; SIZE]; 2] }
    }
}

impl Noise {
    /// The lattice of `seed`.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut shuffle = array::from_fn(|i| i as u8);
        for i in 1..shuffle.len() {
            shuffle.swap(i, (rng.bits() % (i as u64 + 1)) as usize);
        }
        Self {
            values: array::from_fn(|_| rng.range(-1.0, 1.0)),
            shuffle,
            ease: array::from_fn(|i| (1.0 - libm::cosf(PI * i as f32 / 256.0)) / 2.0),
        }
    }

    /// Fills `rows`, which are those of the texture from `first` on, at `phase`.
    pub fn fill(&self, phase: u16, first: usize, rows: &mut [Row]) {
        let mut before = self.coarse(phase, first.wrapping_sub(1));
        for (index, row) in (first..).zip(rows) {
            let coarse = self.coarse(phase, index);
            let mut all = coarse;
            self.add_octave(OCTAVES - 1, phase, index, &mut all);
            row.level = all.map(|noise| (64.0 * noise + 128.0) as u8);
            row.normal[0] =
                array::from_fn(|i| if i == 0 { 0.0 } else { coarse[i - 1] } - coarse[i]);
            row.normal[1] = array::from_fn(|i| before[i] - coarse[i]);
            before = coarse;
        }
    }

    /// All octaves but the finest, which would make the normals grainy.
    fn coarse(&self, phase: u16, row: usize) -> [f32; SIZE] {
        let mut sum = [0.0; SIZE];
        for octave in 0..OCTAVES - 1 {
            self.add_octave(octave, phase, row, &mut sum);
        }
        sum
    }

    /// Blends the lattice across rows and phases once per cell, so that a texel costs one mix.
    fn add_octave(&self, octave: usize, phase: u16, row: usize, sum: &mut [f32; SIZE]) {
        let step = FIRST_STEP << octave;
        let weight = 1.0 / (1 << octave) as f32;
        let [phase_cell, phase_part] = phase.to_be_bytes();
        let [row_cell, row_part] = (row.wrapping_mul(step) as u16).to_be_bytes();
        let next = |at: u8, by: u8| self.shuffle[usize::from(at.wrapping_add(by))];
        let lines =
            [0, 1].map(|l| [0, 1].map(|j| next(next(phase_cell, l), row_cell.wrapping_add(j))));
        let mix = |[a, b]: [f32; 2], part: u8| a + (b - a) * self.ease[usize::from(part)];

        let mut cells = [0.0; (FIRST_STEP << (OCTAVES - 1)) * SIZE / 256 + 2];
        for (i, cell) in cells.iter_mut().enumerate().take(step * SIZE / 256 + 2) {
            let value =
                |line| self.values[usize::from(next(line, phase_cell.wrapping_add(i as u8)))];
            *cell = weight * mix(lines.map(|pair| mix(pair.map(value), row_part)), phase_part);
        }
        for (column, sum) in sum.iter_mut().enumerate() {
            let x = usize::from(phase_part) + step * column;
            *sum += mix([cells[x >> 8], cells[(x >> 8) + 1]], x as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One texel straight from the definition, corner by corner.
    fn direct(noise: &Noise, octaves: usize, phase: u16, row: usize, column: usize) -> f32 {
        let p = |i: usize| usize::from(noise.shuffle[i % 256]);
        let mut sum = 0.0;
        for octave in 0..octaves {
            let at = [
                usize::from(phase) + (16 << octave) * column,
                (16 << octave) * row,
                usize::from(phase),
            ];
            for corner in 0..8 {
                let [i, j, l] = [0, 1, 2].map(|axis| at[axis] / 256 + (corner >> axis & 1));
                let share = [0, 1, 2].map(|axis| {
                    let eased = (1.0 - libm::cosf(PI * (at[axis] % 256) as f32 / 256.0)) / 2.0;
                    if corner >> axis & 1 == 1 { eased } else { 1.0 - eased }
                });
                sum += noise.values[p(p(p(l) + j) + i)] * share.iter().product::<f32>()
                    / (1 << octave) as f32;
            }
        }
        sum
    }

    #[test]
    fn rows_equal_the_definition_texel_by_texel() {
        let noise = Noise::new(5);
        for (phase, first) in [(0, 1), (255, 32), (1000, 64), (u16::MAX, 124)] {
            let mut rows: [Row; 4] = Default::default();
            noise.fill(phase, first, &mut rows);
            for (y, row) in (first..).zip(&rows) {
                for x in 0..SIZE {
                    let over =
                        64.0 * direct(&noise, 4, phase, y, x) + 128.0 - f32::from(row.level[x]);
                    assert!((-1e-3..1.001).contains(&over), "{phase} {x} {y}");
                    let m = |y, x| direct(&noise, 3, phase, y, x);
                    let left = if x == 0 { 0.0 } else { m(y, x - 1) };
                    assert!((row.normal[0][x] - (left - m(y, x))).abs() < 1e-5);
                    assert!((row.normal[1][x] - (m(y - 1, x) - m(y, x))).abs() < 1e-5);
                }
            }
        }
    }
}
