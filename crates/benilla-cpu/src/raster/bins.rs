//! Sorts triangles into the tiles of one row, and has those tiles drawn.

use benilla_frame::Samples;
use glam::IVec2;

use super::geometry::{ScreenTriangle, TriangleList};
use super::multisample::MultisampledTile;
use super::target::{Attachments, TILE};
use super::tile::TileBuffer;
use super::triangle::{Triangle, sample_reach};

/// The most pairs of a triangle and a tile that wait at once. This bounds memory for large triangles.
const CAPACITY: usize = 1 << 16;

/// For each tile of a row, the triangles that are still to be drawn in it, in drawing order.
pub struct Bins<'a> {
    tiles: Vec<Vec<(&'a TriangleList<'a>, &'a ScreenTriangle)>>,
    waiting: usize,
    sample_reach: i32,
}

impl<'a> Bins<'a> {
    /// Empty bins for a target of this width.
    pub fn new(width: u32, samples: Samples) -> Self {
        let tiles = vec![Vec::new(); width.div_ceil(TILE.width) as usize];
        Self { tiles, waiting: 0, sample_reach: sample_reach(samples) }
    }

    /// Draws the part of `batch` that lies in `band`, which is row `row` of the tiles.
    pub fn fill(&mut self, band: &mut Attachments, row: u16, batch: &'a [TriangleList<'a>]) {
        for triangles in batch.iter().filter(|triangles| triangles.rows.contains(row)) {
            for placed in triangles.placed.iter().filter(|placed| placed.rows.contains(row)) {
                self.add(triangles, placed, row);
                if self.waiting >= CAPACITY {
                    self.draw(band, row);
                }
            }
        }
        self.draw(band, row);
    }

    #[inline]
    fn add(&mut self, triangles: &'a TriangleList<'a>, placed: &'a ScreenTriangle, row: u16) {
        let mut first = i32::from(placed.columns.first);
        let mut last = i32::from(placed.columns.last);
        // A long triangle can miss most of the tiles of its box.
        if last - first >= 2 {
            let origin = IVec2::new(0, i32::from(row) * TILE.height as i32);
            let triangle = Triangle::new(triangles.points_of(placed), origin);
            let [left, right] = triangle.column_span(0, TILE.height as i32 - 1, self.sample_reach);
            first = first.max(left.div_euclid(TILE.width as i32));
            last = last.min(right.div_euclid(TILE.width as i32));
        }
        for column in first..last + 1 {
            self.tiles[column as usize].push((triangles, placed));
            self.waiting += 1;
        }
    }

    /// Draws what is waiting, and empties the bins.
    fn draw(&mut self, band: &mut Attachments, row: u16) {
        for (bin, column) in self.tiles.iter_mut().zip(0..) {
            if bin.is_empty() {
                continue;
            }
            let x = column * TILE.width;
            let y = u32::from(row) * TILE.height;
            match band.samples {
                Samples::One => TileBuffer::fill(band, x, y, bin),
                Samples::Four => MultisampledTile::fill(band, x, y, bin),
            }
            bin.clear();
        }
        self.waiting = 0;
    }
}
