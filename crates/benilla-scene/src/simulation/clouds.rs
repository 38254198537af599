//! The clouds' texture, of which only the strips that have changed are made again.

use benilla_frame::unique;
use benilla_math::sky::clouds::{self, Lighting, Noise, Row, SIZE, STRIP_ROWS, STRIPS};
use glam::{UVec2, Vec2, Vec3};

/// One row of the clouds' texture, as RGBA texels whose alpha is the cloud cover.
pub type CloudRow = [[u8; 4]; SIZE];

/// The texture of the clouds at one time and under one light.
#[derive(Debug)]
pub struct CloudField {
    noise: Noise,
    /// The shapes of the clouds before they are lit, row by row.
    shapes: Vec<Row>,
    texels: Vec<CloudRow>,
    /// What each strip was last made from.
    inputs: [Option<StripInputs>; STRIPS],
    revisions: [u64; STRIPS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct StripInputs {
    phase: u16,
    lighting: Lighting,
}

/// Some rows of the clouds' texture, which change together.
#[derive(Clone, Copy, Debug)]
pub struct CloudStrip<'a> {
    /// The number of the strip's first row in the texture.
    pub first_row: usize,
    /// The strip's texels.
    pub rows: &'a [CloudRow],
    /// A number that changes whenever the texels do, and that no other strip has had.
    pub revision: u64,
}

impl CloudField {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            noise: Noise::new(seed),
            shapes: vec![Row::default(); SIZE],
            texels: vec![[[0; 4]; SIZE]; SIZE],
            inputs: [None; STRIPS],
            revisions: std::array::from_fn(|_| unique()),
        }
    }

    /// Brings the texture to what it is at `seconds`, whatever it was before.
    pub(super) fn update(&mut self, seconds: f64, lighting: Lighting) {
        for strip in 0..STRIPS {
            let wanted = StripInputs { phase: clouds::phase(strip, seconds), lighting };
            let before = self.inputs[strip].replace(wanted);
            if before == Some(wanted) {
                continue;
            }
            let rows = strip * STRIP_ROWS..(strip + 1) * STRIP_ROWS;
            if before.is_none_or(|before| before.phase != wanted.phase) {
                self.noise.fill(wanted.phase, rows.start, &mut self.shapes[rows.clone()]);
            }
            for row in rows {
                self.texels[row] = lighting.shade(row, &self.shapes[row]);
            }
            self.revisions[strip] = unique();
        }
    }

    /// The texture's strips, from its first row to its last.
    pub fn strips(&self) -> [CloudStrip<'_>; STRIPS] {
        std::array::from_fn(|strip| {
            let first_row = strip * STRIP_ROWS;
            let rows = &self.texels[first_row..][..STRIP_ROWS];
            CloudStrip { first_row, rows, revision: self.revisions[strip] }
        })
    }

    /// The (column, row) of the texel that holds a position, or of the nearest one.
    pub fn texel_at(position: Vec2) -> UVec2 {
        position.as_uvec2().min(UVec2::splat(SIZE as u32 - 1))
    }

    /// The cloud cover in front of an offset from the eye.
    pub(super) fn cover(&self, offset: Vec3) -> u8 {
        let texel = Self::texel_at(clouds::texel(offset));
        let [.., alpha] = self.texels[texel.y as usize][texel.x as usize];
        alpha
    }
}
