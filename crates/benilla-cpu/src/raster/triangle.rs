//! One triangle on the screen: which pixels it covers, and its depth and weights at each.

use benilla_frame::Samples;
use glam::{IVec2, IVec4, Vec2, Vec4};

use super::target::MAX_SIDE;

/// Steps in a pixel: vertices snap to 8 sub-pixel bits.
pub const SUBPIXELS: i32 = 256;

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub struct ScreenVertex {
    /// The position, in sub-pixel steps from the top left corner.
    pub at: IVec2,
    /// The depth, within the viewport's range.
    pub depth: f32,
    /// 1/w, which is linear on the screen.
    pub inverse_w: f32,
}

/// Twice the area of a triangle: positive if it runs clockwise on the screen.
#[inline]
pub fn twice_area(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    let b = b - a;
    let c = c - a;
    i64::from(b.x) * i64::from(c.y) - i64::from(b.y) * i64::from(c.x)
}

/// Where a sample lies, in sub-pixel steps from its pixel's centre.
#[inline]
pub fn sample_offset(position: [f32; 2]) -> IVec2 {
    ((Vec2::from(position) - 0.5) * SUBPIXELS as f32).as_ivec2()
}

/// The farthest that a sample lies from its pixel's centre along an axis, in sub-pixel steps.
pub fn sample_reach(samples: Samples) -> i32 {
    let offsets = samples.positions().iter().map(|&position| sample_offset(position));
    offsets.fold(0, |reach, offset| reach.max(offset.abs().max_element()))
}

/// The first and last pixels of `within` whose centres lie within `reach` sub-pixel steps of a
/// triangle's box.
#[inline]
pub fn bounds([a, b, c]: [IVec2; 3], reach: i32, within: [IVec2; 2]) -> Option<[IVec2; 2]> {
    let bits = SUBPIXELS.ilog2();
    let first = ((a.min(b).min(c) + (SUBPIXELS / 2 - 1 - reach)) >> bits).max(within[0]);
    let last = ((a.max(b).max(c) - (SUBPIXELS / 2 - reach)) >> bits).min(within[1]);
    first.cmple(last).all().then_some([first, last])
}

/// A value that is linear on the screen.
#[derive(Clone, Copy)]
pub struct Plane {
    origin: f32,
    step: [f32; 2],
}

impl Plane {
    /// The plane's values in the quad that lies `offset` pixels from the origin.
    #[inline]
    pub fn at(&self, offset: IVec2) -> Vec4 {
        let x = offset.x as f32 + Vec4::new(0.0, 1.0, 0.0, 1.0);
        let y = offset.y as f32 + Vec4::new(0.0, 0.0, 1.0, 1.0);
        self.origin + (x * self.step[0] + y * self.step[1])
    }

    /// How much the plane's values change over `x` pixels to the right and `y` down.
    #[inline]
    pub fn change(&self, [x, y]: [Vec4; 2]) -> Vec4 {
        x * self.step[0] + y * self.step[1]
    }
}

/// A clockwise triangle, measured from the centre of one pixel. Offsets from that pixel must stay
/// within a tile, except in [`Triangle::column_span`].
pub struct Triangle {
    points: [ScreenVertex; 3],
    /// For each corner, twice the area that the pixel makes with the opposite edge.
    areas: [i64; 3],
    /// For each corner, how that area grows with each sub-pixel step.
    slopes: [IVec2; 3],
}

impl Triangle {
    /// The triangle as seen from pixel `origin`.
    #[inline]
    pub fn new(points: [ScreenVertex; 3], origin: IVec2) -> Self {
        let center = origin * SUBPIXELS + SUBPIXELS / 2;
        let [a, b, c] = [points[0].at, points[1].at, points[2].at];
        Self {
            points,
            areas: [twice_area(b, c, center), twice_area(c, a, center), twice_area(a, b, center)],
            slopes: [(c - b).perp(), (a - c).perp(), (b - a).perp()],
        }
    }

    /// The triangle as seen from a sample, which lies `offset` sub-pixel steps from the centre.
    #[inline]
    pub fn at_sample(&self, offset: IVec2) -> Self {
        let mut areas = self.areas;
        for (area, slope) in areas.iter_mut().zip(self.slopes) {
            *area += i64::from(slope.x) * i64::from(offset.x);
            *area += i64::from(slope.y) * i64::from(offset.y);
        }
        Self { areas, ..*self }
    }

    /// The exact test of which pixel centres are inside. A centre that lies on an edge belongs to
    /// the triangle whose top or left edge that is, so neighbours neither overlap nor leave gaps.
    #[inline]
    pub fn coverage(&self) -> Coverage {
        let edge = |corner: usize| {
            let slope = self.slopes[corner];
            let top_left = slope.x > 0 || (slope.x == 0 && slope.y > 0);
            let area = self.areas[corner] - i64::from(!top_left);
            // Whole pixels change the area by multiples of SUBPIXELS, so its low bits never decide
            // the sign; and no offset within a tile outweighs 2³⁰. That leaves 32 bits.
            let area = (area >> SUBPIXELS.ilog2()).clamp(-1 << 30, 1 << 30) as i32;
            IVec4::new(area, area + slope.x, area + slope.y, area + slope.x + slope.y)
        };
        Coverage { edges: [edge(0), edge(1), edge(2)], slopes: self.slopes }
    }

    /// The leftmost and rightmost pixels that the triangle may cover in the rows from `top` to
    /// `bottom`, all as offsets from the origin. It covers none if the left lies past the right.
    /// A pixel's samples lie within `reach` sub-pixel steps of its centre.
    pub fn column_span(&self, top: i32, bottom: i32, reach: i32) -> [i32; 2] {
        let limit = i64::from(MAX_SIDE);
        let mut left = -limit;
        let mut right = limit;
        for (area, slope) in self.areas.into_iter().zip(self.slopes) {
            let per_column = i64::from(slope.x) * i64::from(SUBPIXELS);
            let per_row = i64::from(slope.y) * i64::from(SUBPIXELS);
            // Each edge is judged in the row that lies farthest on its inner side.
            let row = if slope.y > 0 { bottom } else { top };
            let within_pixel = i64::from(slope.abs().element_sum()) * i64::from(reach);
            let area = area + per_row * i64::from(row) + within_pixel;
            match per_column {
                1.. => left = left.max(-area.div_euclid(per_column)),
                ..0 => right = right.min(area.div_euclid(-per_column)),
                0 => {}
            }
        }
        [left.min(limit) as i32, right.max(-limit) as i32]
    }

    /// The triangle's depth, as a plane.
    #[inline]
    pub fn depth(&self) -> Plane {
        let [a, b, c] = [0, 1, 2].map(|corner| f64::from(self.points[corner].depth));
        let to_b = (b - a) / self.twice_area();
        let to_c = (c - a) / self.twice_area();
        let step = (self.slopes[1].as_dvec2() * to_b + self.slopes[2].as_dvec2() * to_c)
            * f64::from(SUBPIXELS);
        let origin = a + self.areas[1] as f64 * to_b + self.areas[2] as f64 * to_c;
        Plane { origin: origin as f32, step: step.as_vec2().to_array() }
    }

    /// The least and greatest depth of the triangle's corners.
    #[inline]
    pub fn depth_bounds(&self) -> [Vec4; 2] {
        let [a, b, c] = [0, 1, 2].map(|corner| Vec4::splat(self.points[corner].depth));
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The barycentric weights of the triangle's corners.
    #[inline]
    pub fn weights(&self) -> Barycentrics {
        Barycentrics([0, 1, 2].map(|corner| {
            let ScreenVertex { inverse_w, .. } = self.points[corner];
            let step = self.slopes[corner].as_vec2() * (SUBPIXELS as f32 * inverse_w);
            Plane { origin: self.areas[corner] as f32 * inverse_w, step: step.to_array() }
        }))
    }

    fn twice_area(&self) -> f64 {
        self.areas.iter().sum::<i64>() as f64
    }
}

/// A triangle's three edges, each not negative at the pixels on its inner side.
#[derive(Clone, Copy)]
pub struct Coverage {
    edges: [IVec4; 3],
    slopes: [IVec2; 3],
}

impl Coverage {
    /// A bit for each covered pixel of the current quad.
    #[inline]
    pub fn mask(&self) -> u32 {
        let outside = self.edges[0] | self.edges[1] | self.edges[2];
        bytemuck::cast::<IVec4, Vec4>(outside).is_negative_bitmask() ^ 0b1111
    }

    /// Moves by `offset` pixels.
    #[inline]
    pub fn step(&mut self, offset: IVec2) {
        self.add(self.changes(offset));
    }

    /// How each edge changes over `offset` pixels. That is the same for every sample.
    #[inline(always)]
    pub fn changes(&self, offset: IVec2) -> [IVec4; 3] {
        let [a, b, c] = self.slopes;
        [IVec4::splat(a.dot(offset)), IVec4::splat(b.dot(offset)), IVec4::splat(c.dot(offset))]
    }

    /// Moves by the offset that [`changes`](Self::changes) was given.
    #[inline(always)]
    pub fn add(&mut self, changes: [IVec4; 3]) {
        let [a, b, c] = self.edges;
        self.edges =
            [a.wrapping_add(changes[0]), b.wrapping_add(changes[1]), c.wrapping_add(changes[2])];
    }
}

/// Each corner's share of a pixel, divided by the corner's w and not yet normalised.
#[derive(Clone, Copy)]
pub struct Barycentrics([Plane; 3]);

impl Barycentrics {
    /// The perspective-correct weights of the second and third corners in one quad.
    #[inline]
    pub fn at(&self, offset: IVec2) -> [Vec4; 2] {
        Self::normalize([self.0[0].at(offset), self.0[1].at(offset), self.0[2].at(offset)])
    }

    /// The same, with each pixel of the quad moved by its own x and y.
    #[inline]
    pub fn at_moved(&self, offset: IVec2, moves: [Vec4; 2]) -> [Vec4; 2] {
        Self::normalize(self.0.map(|plane| plane.at(offset) + plane.change(moves)))
    }

    #[inline]
    fn normalize([a, b, c]: [Vec4; 3]) -> [Vec4; 2] {
        let scale = (a + b + c).recip();
        [b * scale, c * scale]
    }
}
