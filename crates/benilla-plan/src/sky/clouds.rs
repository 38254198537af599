//! The dome that the clouds are drawn on, less the triangles where the sky is clear.

use std::ops::RangeInclusive;

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::Rgb8;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::sky::clouds::{self, COLUMNS, RINGS, SIZE, STRIPS};
use benilla_scene::low_level::{CloudField, CloudRow, ViewCone};

use crate::sky::mesh::{SkyMaterial, SkyMesh, dome_triangles};

/// Filtering reaches half a texel, and a little more once coordinates are rounded.
const FILTER_REACH: f32 = 0.6;

/// A bit for each column of the clouds' texture.
type ColumnMask = u128;

/// A triangle of the dome, with the rectangle of texels that it can sample.
#[derive(Debug)]
struct DomeTriangle {
    corners: [usize; 3],
    rows: RangeInclusive<usize>,
    columns: ColumnMask,
}

impl DomeTriangle {
    fn new(corners: [usize; 3], vertices: &[SpriteVertex]) -> Self {
        let [a, b, c] = corners.map(|corner| vertices[corner].uv * SIZE as f32);
        let first = CloudField::texel_at(a.min(b).min(c) - FILTER_REACH);
        let last = CloudField::texel_at(a.max(b).max(c) + FILTER_REACH);
        let from_first = ColumnMask::MAX << first.x;
        let to_last = ColumnMask::MAX >> (SIZE as u32 - 1 - last.x);
        Self { corners, rows: first.y as usize..=last.y as usize, columns: from_first & to_last }
    }
}

/// The clouds' mesh, and which of its triangles have any cloud.
#[derive(Debug)]
pub struct CloudDome {
    vertices: Vec<SpriteVertex>,
    triangles: Vec<DomeTriangle>,
    /// The revision of each strip when it was last read.
    revisions: [Option<u64>; STRIPS],
    /// For each row of the texture, the columns that have any cover.
    covered: Vec<ColumnMask>,
    /// The triangles that sample any cover.
    cloudy: Vec<[usize; 3]>,
}

impl Default for CloudDome {
    fn default() -> Self {
        let vertex = |index| {
            let vertex = clouds::vertex(index / COLUMNS, index % COLUMNS);
            SpriteVertex::new(vertex.position, vertex.uv, Rgb8::WHITE.with_alpha(vertex.alpha))
        };
        let vertices: Vec<_> = (0..RINGS * COLUMNS).map(vertex).collect();
        let mut triangles = Vec::new();
        for corners in dome_triangles(&vertices, COLUMNS) {
            if corners.iter().any(|&corner| vertices[corner].color[3] > 0) {
                triangles.push(DomeTriangle::new(corners, &vertices));
            }
        }
        Self {
            cloudy: Vec::with_capacity(triangles.len()),
            vertices,
            triangles,
            revisions: [None; STRIPS],
            covered: vec![0; SIZE],
        }
    }
}

impl CloudDome {
    pub fn add_to(&mut self, mesh: &mut SkyMesh, cone: &ViewCone, field: &CloudField) {
        self.find_cloudy_triangles(field);
        mesh.add_visible(cone, &self.vertices, &self.cloudy);
        mesh.end_batch(Rung::Clouds, SkyMaterial::Clouds, BlendMode::Alpha);
    }

    fn find_cloudy_triangles(&mut self, field: &CloudField) {
        let mut has_changed = false;
        for (strip, revision) in field.strips().into_iter().zip(&mut self.revisions) {
            if *revision != Some(strip.revision) {
                *revision = Some(strip.revision);
                has_changed = true;
                for (row, covered) in strip.rows.iter().zip(&mut self.covered[strip.first_row..]) {
                    *covered = covered_columns(row);
                }
            }
        }
        if !has_changed {
            return;
        }
        self.cloudy.clear();
        for triangle in &self.triangles {
            let rows = &self.covered[triangle.rows.clone()];
            if rows.iter().any(|covered| covered & triangle.columns != 0) {
                self.cloudy.push(triangle.corners);
            }
        }
    }
}

/// The columns of a row that have any cover. It works in 32-bit words, which the compiler vectorises.
fn covered_columns(row: &CloudRow) -> ColumnMask {
    let mut columns = 0;
    for (word_index, texels) in row.as_chunks::<32>().0.iter().enumerate() {
        let mut word = 0;
        for (bit, texel) in texels.iter().enumerate() {
            word |= u32::from(texel[3] > 0) << bit;
        }
        columns |= ColumnMask::from(word) << (32 * word_index);
    }
    columns
}
