//! Fills one tile of a target that has one sample, a quad of 2 × 2 pixels at a time.
//!
//! A fragment that can only replace its pixel is not shaded when it is drawn. The pixel notes the
//! triangle that it is waiting for, and is shaded when its colour is needed: to be blended with,
//! or at the end. So solid ground is shaded once, however many hills lie behind it.

use benilla_frame::{Blend, Depth};
use glam::{IVec2, Vec4};

use super::blend::blend;
use super::geometry::{Fragments, ScreenTriangle, TriangleList};
use super::mask::{lanes, pixels};
use super::target::{Attachments, TILE};
use super::triangle::{Barycentrics, Triangle, bounds};
use crate::unorm;

/// Quads across a tile.
pub const COLUMNS: usize = TILE.width as usize / 2;
/// Quads down a tile.
pub const ROWS: usize = TILE.height as usize / 2;

/// The depths and colours of 2 × 2 pixels, or of one sample of each.
#[derive(Clone, Copy, Default)]
pub struct PixelQuad {
    pub depth: Vec4,
    pub color: [[u8; 4]; 4],
    /// A mask of the pixels whose colours are still to be shaded.
    pub waiting: u32,
    /// For each waiting pixel, its triangle's index among the tile's setups. Floats allow SIMD selects.
    pub setup: Vec4,
}

/// What is needed to shade a triangle's pixels.
struct TriangleSetup<'a> {
    fragments: &'a dyn Fragments,
    corners: [u32; 3],
    origin: IVec2,
    weights: Barycentrics,
}

impl TriangleSetup<'_> {
    #[inline]
    fn shade(&self, at: IVec2, mask: u32, colors: &mut [Vec4; 4]) -> u32 {
        let weights = self.weights.at(at - self.origin);
        self.fragments.shade(self.corners, &weights, &weights, mask, colors)
    }
}

impl PixelQuad {
    /// Shades those of the pixels in `mask` that are waiting. The quad's first pixel is `at`.
    #[inline]
    fn shade_waiting(&mut self, at: IVec2, mask: u32, setups: &[TriangleSetup]) {
        let mut colors = [Vec4::ZERO; 4];
        while let Some(first) = pixels(self.waiting & mask).next() {
            let setup = self.setup[first];
            let same = self.setup.cmpeq(Vec4::splat(setup)).bitmask() & self.waiting;
            setups[setup as u32 as usize].shade(at, same, &mut colors);
            pixels(same).for_each(|pixel| self.color[pixel] = unorm::encode(colors[pixel]));
            self.waiting &= !same;
        }
    }
}

/// A copy of one tile of the target, while it is drawn into.
pub struct TileBuffer<'a> {
    /// The tile's first and last pixels on the target.
    bounds: [IVec2; 2],
    has_depth: bool,
    quads: [[PixelQuad; COLUMNS]; ROWS],
    setups: Vec<TriangleSetup<'a>>,
}

impl<'a> TileBuffer<'a> {
    /// Draws triangles into the tile whose first pixel is (`x`, `y`).
    ///
    /// Loading, drawing and storing are kept out of line, because that is faster.
    pub fn fill(
        band: &mut Attachments,
        x: u32,
        y: u32,
        bin: &[(&'a TriangleList, &ScreenTriangle)],
    ) {
        let mut tile = Self::load(band, x, y);
        for &(triangles, placed) in bin {
            tile.draw(triangles, placed);
        }
        tile.store(band);
    }

    /// Copies the tile whose first pixel is (`x`, `y`) out of `band`, the row of tiles that holds it.
    #[inline(never)]
    fn load(band: &Attachments, x: u32, y: u32) -> Self {
        let mut tile = Self {
            bounds: band.tile_bounds(x, y),
            has_depth: band.depth.is_some(),
            quads: [[PixelQuad::default(); COLUMNS]; ROWS],
            setups: Vec::new(),
        };
        tile.for_each_pixel(band.size.width, |quad, pixel, at| {
            quad.color[pixel] = band.color[at];
            if let Some(depth) = &band.depth {
                quad.depth[pixel] = depth[at];
            }
        });
        tile
    }

    /// Shades what is still waiting, and writes the tile back.
    #[inline(never)]
    fn store(mut self, band: &mut Attachments) {
        for (quads, row) in self.quads.iter_mut().zip(0..) {
            for (quad, column) in quads.iter_mut().zip(0..) {
                let at = self.bounds[0] + 2 * IVec2::new(column, row);
                quad.shade_waiting(at, 0b1111, &self.setups);
            }
        }
        self.for_each_pixel(band.size.width, |quad, pixel, at| {
            band.color[at] = quad.color[pixel];
            if let Some(depth) = &mut band.depth {
                depth[at] = quad.depth[pixel];
            }
        });
    }

    /// Visits each pixel with its quad, its place in that, and its place in a band `width` wide.
    #[inline]
    fn for_each_pixel(&mut self, width: u32, mut visit: impl FnMut(&mut PixelQuad, usize, usize)) {
        let [first, last] = self.bounds;
        let columns = (last.x - first.x + 1) as usize;
        for y in 0..(last.y - first.y + 1) as usize {
            let quads = &mut self.quads[y / 2];
            let left = y % 2 * 2;
            let mut at = y * width as usize + first.x as usize;
            for quad in &mut quads[..columns / 2] {
                visit(quad, left, at);
                visit(quad, left + 1, at + 1);
                at += 2;
            }
            if columns % 2 == 1 {
                visit(&mut quads[columns / 2], left, at);
            }
        }
    }

    /// Draws the part of a triangle that lies in this tile.
    #[inline(never)]
    fn draw(&mut self, triangles: &'a TriangleList, placed: &ScreenTriangle) {
        let corners = placed.corners;
        let points = triangles.points_of(placed);
        let Some([first, last]) = bounds(points.map(|point| point.at), 0, self.bounds) else {
            return;
        };
        let origin = first & !1;
        let triangle = Triangle::new(points, origin);
        let depth = triangle.depth();
        let [farthest, nearest] = triangle.depth_bounds();
        let Depth { test, write } = triangles.pipeline.depth;
        let mode = triangles.pipeline.blend;
        let setup_index = self.setups.len();
        let mut colors = [Vec4::ZERO; 4];

        let mut row_coverage = triangle.coverage();
        for y in (origin.y..last.y + 1).step_by(2) {
            let mut coverage = row_coverage;
            row_coverage.step(IVec2::new(0, 2));
            let quads = &mut self.quads[(y - self.bounds[0].y) as usize / 2];
            let mut pixels_along = origin.x..last.x + 1;
            if placed.is_sliver {
                let [left, right] = triangle.column_span(y - origin.y, y - origin.y + 1, 0);
                let skipped = left.clamp(0, TILE.width as i32) & !1;
                coverage.step(IVec2::new(skipped, 0));
                pixels_along = origin.x + skipped..last.x.min(origin.x + right) + 1;
            }
            for x in pixels_along.step_by(2) {
                let mut mask = coverage.mask();
                coverage.step(IVec2::new(2, 0));
                if mask == 0 {
                    continue;
                }
                let at = IVec2::new(x, y);
                let quad = &mut quads[(x - self.bounds[0].x) as usize / 2];
                let depth = depth.at(at - origin).max(farthest).min(nearest);
                if test && self.has_depth {
                    mask &= depth.cmpge(quad.depth).bitmask();
                    if mask == 0 {
                        continue;
                    }
                }

                if self.setups.len() == setup_index {
                    let fragments = triangles.fragments.as_ref();
                    let weights = triangle.weights();
                    self.setups.push(TriangleSetup { fragments, corners, origin, weights });
                }
                match (mode, triangles.discards) {
                    (Blend::Keep, false) => {}
                    (Blend::Keep, true) => {
                        mask = self.setups[setup_index].shade(at, mask, &mut colors)
                    }
                    (Blend::Replace, false) => {
                        let own = Vec4::splat(setup_index as u32 as f32);
                        quad.setup = Vec4::select(lanes(mask), own, quad.setup);
                        quad.waiting |= mask;
                    }
                    _ => {
                        mask = self.setups[setup_index].shade(at, mask, &mut colors);
                        if mode != Blend::Replace {
                            quad.shade_waiting(at, mask, &self.setups);
                        }
                        quad.waiting &= !mask;
                        for pixel in pixels(mask) {
                            quad.color[pixel] = blend(mode, colors[pixel], quad.color[pixel]);
                        }
                    }
                }
                if write {
                    quad.depth = Vec4::select(lanes(mask), depth, quad.depth);
                }
            }
        }
    }
}
