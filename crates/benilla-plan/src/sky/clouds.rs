//! The cloud dome, and its texture, of which only what has changed is made again.

use std::ops::Range;

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::Rgb8;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::sky::clouds;
use benilla_math::sky::clouds::{COLUMNS, Lighting, Noise, RINGS, Row, SIZE, STRIP_ROWS, STRIPS};
use glam::{UVec2, Vec2, Vec3};

use crate::sky::mesh::{SkyCamera, SkyMaterial, SkyMesh, dome_triangles};

/// A triangle of the dome, with the box of texels that it can sample.
#[derive(Debug)]
struct DomeTriangle {
    corners: [usize; 3],
    rows: Range<usize>,
    /// A bit for each column.
    columns: u128,
}

#[derive(Debug)]
pub struct Clouds {
    noise: Noise,
    shapes: Vec<Row>,
    /// What each strip was last made from.
    made: [Option<(u16, Lighting)>; STRIPS],
    texels: Vec<[[u8; 4]; SIZE]>,
    /// For each row, a bit for each texel that has any cover.
    covered: [u128; SIZE],
    /// The strips that have changed since they were last taken.
    changed: [bool; STRIPS],
    vertices: Vec<SpriteVertex>,
    patches: Vec<DomeTriangle>,
    /// The patches that have any cloud.
    cloudy: Vec<[usize; 3]>,
}

impl Clouds {
    pub fn new(seed: u64) -> Self {
        let place = |at| {
            let clouds::Vertex { position, uv, alpha } = clouds::vertex(at / COLUMNS, at % COLUMNS);
            SpriteVertex::new(position, uv, Rgb8::WHITE.with_alpha(alpha))
        };
        let vertices: Vec<_> = (0..RINGS * COLUMNS).map(place).collect();
        let patch = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|corner| vertices[corner].uv * SIZE as f32);
            // Filtering reaches half a texel, and a little more once coordinates are rounded.
            let [first, last] = [a.min(b).min(c) - 0.6, a.max(b).max(c) + 0.6].map(texel_at);
            let columns = u128::MAX << first.x & u128::MAX >> (SIZE as u32 - 1 - last.x);
            DomeTriangle { corners, rows: first.y as usize..last.y as usize + 1, columns }
        };
        let shows =
            |corners: &[usize; 3]| corners.iter().any(|&corner| vertices[corner].color[3] > 0);
        let patches: Vec<_> = dome_triangles(&vertices, COLUMNS).filter(shows).map(patch).collect();
        Self {
            noise: Noise::new(seed),
            shapes: vec![Row::default(); SIZE],
            made: [None; STRIPS],
            texels: vec![[[0; 4]; SIZE]; SIZE],
            covered: [0; SIZE],
            changed: [false; STRIPS],
            cloudy: Vec::with_capacity(patches.len()),
            vertices,
            patches,
        }
    }

    /// Brings the texture to what it is at `seconds`, whatever it was before.
    pub fn update(&mut self, seconds: f64, lighting: Lighting) {
        let wanted = std::array::from_fn(|strip| Some((clouds::phase(strip, seconds), lighting)));
        let made = std::mem::replace(&mut self.made, wanted);
        if made == wanted {
            return;
        }
        for strip in (0..STRIPS).filter(|&strip| made[strip] != wanted[strip]) {
            let (rows, phase) =
                (strip * STRIP_ROWS..(strip + 1) * STRIP_ROWS, clouds::phase(strip, seconds));
            if made[strip].is_none_or(|made| made.0 != phase) {
                self.noise.fill(phase, rows.start, &mut self.shapes[rows.clone()]);
            }
            for row in rows {
                self.texels[row] = lighting.shade(row, &self.shapes[row]);
                let bits = |run: &[[u8; 4]]| {
                    run.iter()
                        .zip(0..)
                        .fold(0u32, |bits, (texel, at)| bits | u32::from(texel[3] > 0) << at)
                };
                self.covered[row] = self.texels[row]
                    .chunks_exact(32)
                    .rev()
                    .fold(0, |all, run| all << 32 | u128::from(bits(run)));
            }
            self.changed[strip] = true;
        }
        let cloudy = |patch: &&DomeTriangle| {
            self.covered[patch.rows.clone()].iter().any(|row| row & patch.columns != 0)
        };
        self.cloudy.clear();
        self.cloudy.extend(self.patches.iter().filter(cloudy).map(|patch| patch.corners));
    }

    /// The cover in front of an offset from the eye.
    pub fn cover(&self, offset: Vec3) -> u8 {
        let at = texel_at(clouds::texel(offset));
        self.texels[at.y as usize][at.x as usize][3]
    }

    /// The first row and the RGBA bytes of each strip that has changed since the last call.
    pub fn take_changes(&mut self) -> impl Iterator<Item = (usize, &[u8])> {
        let strips =
            self.texels.chunks(STRIP_ROWS).zip(std::mem::take(&mut self.changed)).enumerate();
        strips
            .filter(|(_, (_, changed))| *changed)
            .map(|(strip, (rows, _))| (strip * STRIP_ROWS, bytemuck::cast_slice(rows)))
    }

    pub fn paint(&self, mesh: &mut SkyMesh, eye: &SkyCamera) {
        mesh.mesh(eye, &self.vertices, &self.cloudy);
        mesh.close(Rung::Clouds, SkyMaterial::Clouds, BlendMode::Alpha);
    }
}

fn texel_at(place: Vec2) -> UVec2 {
    place.as_uvec2().min(UVec2::splat(SIZE as u32 - 1))
}
