//! Fills one tile of a target that has four samples.
//!
//! Coverage, depth and blending go by sample, but a triangle is shaded once for each pixel. As with
//! one sample, a fragment that can only replace what is there is shaded when its colour is needed.

use std::array::from_fn;

use benilla_frame::{Blend, Depth, Samples};
use glam::{IVec2, Vec4};

use super::blend::blend;
use super::geometry::{Fragments, ScreenTriangle, TriangleList};
use super::mask::{lanes, pixels};
use super::target::{Attachments, TILE};
use super::tile::{COLUMNS, PixelQuad, ROWS};
use super::triangle::{Barycentrics, Coverage, Triangle, bounds, sample_offset, sample_reach};
use crate::unorm;

const POSITIONS: &[[f32; 2]] = Samples::Four.positions();
/// The samples in each pixel.
pub const SAMPLES: usize = POSITIONS.len();

/// For each sample, a mask of the pixels of a quad.
type SampleMasks = [u32; SAMPLES];

/// The pixels that have any sample in `masks`.
#[inline]
fn any_sample(masks: SampleMasks) -> u32 {
    masks.into_iter().fold(0, |any, mask| any | mask)
}

/// A sample's x and y in each pixel of a quad, from that pixel's centre.
#[inline]
fn from_center(sample: usize) -> [Vec4; 2] {
    POSITIONS[sample].map(|along| Vec4::splat(along - 0.5))
}

/// The mean x and y of each pixel's covered samples, from its centre.
#[inline]
fn centroids(covered: SampleMasks) -> [Vec4; 2] {
    let [mut x, mut y, mut count] = [Vec4::ZERO; 3];
    for (sample, mask) in covered.into_iter().enumerate() {
        let share = Vec4::select(lanes(mask), Vec4::ONE, Vec4::ZERO);
        let [right, down] = from_center(sample);
        x += right * share;
        y += down * share;
        count += share;
    }
    [x, y].map(|sum| sum / count.max(Vec4::ONE))
}

/// Which samples a triangle covers, in one quad.
#[derive(Clone, Copy)]
struct SampleCoverage([Coverage; SAMPLES]);

impl SampleCoverage {
    #[inline]
    fn new(triangle: &Triangle) -> Self {
        Self(from_fn(|sample| triangle.at_sample(sample_offset(POSITIONS[sample])).coverage()))
    }

    #[inline]
    fn masks(&self) -> SampleMasks {
        from_fn(|sample| self.0[sample].mask())
    }

    /// Moves by `offset` pixels.
    #[inline(always)]
    fn step(&mut self, offset: IVec2) {
        let changes = self.0[0].changes(offset);
        for coverage in &mut self.0 {
            coverage.add(changes);
        }
    }
}

/// What is needed to shade a triangle's pixels, some of which it covers only in part.
struct MultisampledSetup<'a> {
    fragments: &'a dyn Fragments,
    corners: [u32; 3],
    origin: IVec2,
    weights: Barycentrics,
    /// The coverage of the quad at `origin`.
    coverage: SampleCoverage,
}

impl MultisampledSetup<'_> {
    /// Shades the pixels in `mask` of the quad at `at`, and returns those that were not discarded.
    ///
    /// As on a GPU, a centroid is that of the samples inside the triangle, hidden or not.
    #[inline]
    fn shade(&self, at: IVec2, mask: u32, colors: &mut [Vec4; 4]) -> u32 {
        let offset = at - self.origin;
        let mut coverage = self.coverage;
        coverage.step(offset);
        let covered = coverage.masks();
        let at_centers = self.weights.at(offset);
        let mut at_centroids = at_centers;
        if covered.into_iter().any(|covered| covered & mask != mask) {
            at_centroids = self.weights.at_moved(offset, centroids(covered));
        }
        self.fragments.shade(self.corners, &at_centers, &at_centroids, mask, colors)
    }
}

/// All the samples of 2 × 2 pixels.
#[derive(Clone, Copy, Default)]
struct SampleQuad([PixelQuad; SAMPLES]);

impl SampleQuad {
    /// Shades the waiting samples of the pixels in `mask`. The quad's first pixel is `at`.
    #[inline]
    fn shade_waiting(&mut self, at: IVec2, mask: u32, setups: &[MultisampledSetup]) {
        let mut colors = [Vec4::ZERO; 4];
        for sample in 0..SAMPLES {
            while let Some(first) = pixels(self.0[sample].waiting & mask).next() {
                let setup = self.0[sample].setup[first];
                let waits_for_it =
                    |it: &PixelQuad| it.setup.cmpeq(Vec4::splat(setup)).bitmask() & it.waiting;
                let same = self.0.each_ref().map(waits_for_it);
                setups[setup as u32 as usize].shade(at, any_sample(same), &mut colors);
                self.replace(same, &colors);
            }
        }
    }

    /// Gives the samples in `masks` the colours of their pixels.
    #[inline]
    fn replace(&mut self, masks: SampleMasks, colors: &[Vec4; 4]) {
        let bytes = colors.map(unorm::encode);
        for (samples, mask) in self.0.iter_mut().zip(masks) {
            pixels(mask).for_each(|pixel| samples.color[pixel] = bytes[pixel]);
            samples.waiting &= !mask;
        }
    }

    /// Blends the colours of their pixels into the samples in `masks`, none of which is waiting.
    #[inline]
    fn blend(&mut self, mode: Blend, masks: SampleMasks, colors: &[Vec4; 4]) {
        for pixel in pixels(any_sample(masks)) {
            // Most pixels have one colour in all their samples, which is then blended only once.
            let mut last = None;
            for (samples, mask) in self.0.iter_mut().zip(masks) {
                if mask >> pixel & 1 == 0 {
                    continue;
                }
                let before = samples.color[pixel];
                let after = match last {
                    Some((known, after)) if known == before => after,
                    _ => blend(mode, colors[pixel], before),
                };
                last = Some((before, after));
                samples.color[pixel] = after;
            }
        }
    }

    /// Applies one triangle's colours to the samples in `masks`, and returns the pixels that were
    /// not discarded. The triangle is the last of `setups`.
    #[inline]
    fn paint(
        &mut self,
        at: IVec2,
        masks: SampleMasks,
        triangles: &TriangleList,
        setups: &[MultisampledSetup],
    ) -> u32 {
        let mode = triangles.pipeline.blend;
        let setup_index = setups.len() - 1;
        let mut kept = any_sample(masks);
        match (mode, triangles.discards) {
            (Blend::Keep, false) => {}
            (Blend::Replace, false) => {
                let own = Vec4::splat(setup_index as u32 as f32);
                for (samples, mask) in self.0.iter_mut().zip(masks) {
                    samples.setup = Vec4::select(lanes(mask), own, samples.setup);
                    samples.waiting |= mask;
                }
            }
            _ => {
                let mut colors = [Vec4::ZERO; 4];
                kept = setups[setup_index].shade(at, kept, &mut colors);
                let masks = masks.map(|mask| mask & kept);
                if mode == Blend::Replace {
                    self.replace(masks, &colors);
                } else if mode != Blend::Keep {
                    self.shade_waiting(at, kept, setups);
                    self.blend(mode, masks, &colors);
                }
            }
        }
        kept
    }
}

/// A copy of one tile of a multisampled target, while it is drawn into.
pub struct MultisampledTile<'a> {
    /// The tile's first and last pixels on the target.
    bounds: [IVec2; 2],
    has_depth: bool,
    quads: [[SampleQuad; COLUMNS]; ROWS],
    setups: Vec<MultisampledSetup<'a>>,
}

impl<'a> MultisampledTile<'a> {
    /// Draws triangles into the tile whose first pixel is (`x`, `y`).
    // If this were inlined, passes of one sample would also reserve stack space for its large tile.
    #[inline(never)]
    pub fn fill(
        band: &mut Attachments,
        x: u32,
        y: u32,
        bin: &[(&'a TriangleList, &ScreenTriangle)],
    ) {
        let mut tile = Self {
            bounds: band.tile_bounds(x, y),
            has_depth: band.depth.is_some(),
            quads: [[SampleQuad::default(); COLUMNS]; ROWS],
            setups: Vec::new(),
        };
        tile.for_each_sample(band.size.width, |samples, pixel, at| {
            samples.color[pixel] = band.color[at];
            samples.depth[pixel] = band.depth.as_ref().map_or(0.0, |depth| depth[at]);
        });
        for &(triangles, placed) in bin {
            tile.draw(triangles, placed);
        }
        for (quads, row) in tile.quads.iter_mut().zip(0..) {
            for (quad, column) in quads.iter_mut().zip(0..) {
                let at = tile.bounds[0] + 2 * IVec2::new(column, row);
                quad.shade_waiting(at, 0b1111, &tile.setups);
            }
        }
        tile.for_each_sample(band.size.width, |samples, pixel, at| {
            band.color[at] = samples.color[pixel];
            if let Some(depth) = &mut band.depth {
                depth[at] = samples.depth[pixel];
            }
        });
    }

    /// Visits each sample with its quad, its pixel in that, and its place in a band `width` wide.
    #[inline]
    fn for_each_sample(&mut self, width: u32, mut visit: impl FnMut(&mut PixelQuad, usize, usize)) {
        let [first, last] = self.bounds;
        let size = (last - first + 1).as_uvec2();
        for y in 0..size.y as usize {
            for x in 0..size.x as usize {
                let start = (y * width as usize + first.x as usize + x) * SAMPLES;
                for (samples, at) in self.quads[y / 2][x / 2].0.iter_mut().zip(start..) {
                    visit(samples, y % 2 * 2 + x % 2, at);
                }
            }
        }
    }

    /// Draws the part of a triangle that lies in this tile.
    fn draw(&mut self, triangles: &'a TriangleList, placed: &ScreenTriangle) {
        let points = triangles.points_of(placed);
        let reach = sample_reach(Samples::Four);
        let corners = points.map(|point| point.at);
        let Some([first, last]) = bounds(corners, reach, self.bounds) else { return };
        let origin = first & !1;
        let triangle = Triangle::new(points, origin);
        let coverage_at_origin = SampleCoverage::new(&triangle);
        let depth = triangle.depth();
        let depth_changes: [Vec4; SAMPLES] = from_fn(|sample| {
            let [right, down] = from_center(sample);
            depth.change([if triangles.mirrors_sample_depth { -right } else { right }, down])
        });
        let [farthest, nearest] = triangle.depth_bounds();
        let Depth { test, write } = triangles.pipeline.depth;
        let earlier_setups = self.setups.len();

        for y in (origin.y..last.y + 1).step_by(2) {
            let row = y - origin.y;
            let mut columns = origin.x..last.x + 1;
            if placed.is_sliver {
                let [left, right] = triangle.column_span(row, row + 1, reach);
                columns.start += left.clamp(0, TILE.width as i32) & !1;
                columns.end = columns.end.min(origin.x + right + 1);
            }
            let mut coverage = coverage_at_origin;
            coverage.step(IVec2::new(columns.start - origin.x, row));
            for x in columns.step_by(2) {
                let mut masks = coverage.masks();
                coverage.step(IVec2::new(2, 0));
                if any_sample(masks) == 0 {
                    continue;
                }
                let at = IVec2::new(x, y);
                let in_tile = (at - self.bounds[0]).as_uvec2() / 2;
                let quad = &mut self.quads[in_tile.y as usize][in_tile.x as usize];
                let at_centers = depth.at(at - origin);
                let depths =
                    depth_changes.map(|change| (at_centers + change).max(farthest).min(nearest));
                if test && self.has_depth {
                    for (sample, mask) in masks.iter_mut().enumerate() {
                        *mask &= depths[sample].cmpge(quad.0[sample].depth).bitmask();
                    }
                    if any_sample(masks) == 0 {
                        continue;
                    }
                }

                if self.setups.len() == earlier_setups {
                    self.setups.push(MultisampledSetup {
                        fragments: triangles.fragments.as_ref(),
                        corners: placed.corners,
                        origin,
                        weights: triangle.weights(),
                        coverage: coverage_at_origin,
                    });
                }
                let kept = quad.paint(at, masks, triangles, &self.setups);
                if write {
                    for (sample, samples) in quad.0.iter_mut().enumerate() {
                        let written = lanes(masks[sample] & kept);
                        samples.depth = Vec4::select(written, depths[sample], samples.depth);
                    }
                }
            }
        }
    }
}
