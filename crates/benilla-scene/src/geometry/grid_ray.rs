//! Walks a ray across a square grid, such as that of the terrain or of a pool.

use glam::{DVec3, UVec2};

/// Cells, or yards of height, that cover the rounding of positions and the welding of heights.
const SLACK: f64 = 0.02;

/// A ray over a grid: x counts columns of cells, y counts rows, and z is the height.
#[derive(Clone, Copy, Debug)]
pub(super) struct GridRay {
    origin: DVec3,
    /// The way gone for each yard along the ray.
    direction: DVec3,
    inverse_direction: DVec3,
}

/// An interval of a ray, in yards from its origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub start: f64,
    pub end: f64,
}

/// A rectangle of equal squares on a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Squares {
    /// The column and row of the first square, counted in squares.
    pub first: UVec2,
    /// The number of columns and of rows.
    pub count: UVec2,
    /// The side of a square, in cells.
    pub side: u32,
}

impl GridRay {
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        // An infinite inverse would give NaN for a ray that runs along a border.
        let largest = DVec3::splat(1e100);
        Self { origin, direction, inverse_direction: direction.recip().clamp(-largest, largest) }
    }

    /// At least the part of an interval whose height is from `low` to `high`.
    #[inline]
    pub fn between_heights(&self, interval: Interval, low: f32, high: f32) -> Option<Interval> {
        if low > high {
            return None;
        }
        self.between(interval, 2, low.into(), high.into())
    }

    /// Visits at least the squares that an interval crosses within `far`, roughly nearest first, each
    /// with its part of the interval. `visit` lowers `far` when it finds a hit.
    #[inline]
    pub fn walk(
        &self,
        interval: Interval,
        squares: Squares,
        far: &mut f32,
        mut visit: impl FnMut(UVec2, Interval, &mut f32),
    ) {
        self.walk_axis(interval, squares, 0, far, |column, interval, far| {
            self.walk_axis(interval, squares, 1, far, |row, interval, far| {
                visit(UVec2::new(column, row), interval, far);
            });
        });
    }

    /// Visits the columns, or the rows, that an interval crosses, in the ray's order.
    #[inline]
    fn walk_axis(
        &self,
        interval: Interval,
        squares: Squares,
        axis: usize,
        far: &mut f32,
        mut visit: impl FnMut(u32, Interval, &mut f32),
    ) {
        let side = f64::from(squares.side);
        let edge = |index: u32| f64::from(index) * side;
        let first = squares.first[axis];
        let end = first + squares.count[axis];
        let Some(interval) = self.between(interval, axis, edge(first), edge(end)) else { return };

        let from = self.origin[axis] + self.direction[axis] * interval.start;
        let to = self.origin[axis] + self.direction[axis] * interval.end;
        let low = first.max(((from.min(to) - SLACK) / side) as u32);
        let high = end.min(((from.max(to) + SLACK) / side + 1.0) as u32);
        for step in 0..high.saturating_sub(low) {
            let index = if from <= to { low + step } else { high - 1 - step };
            if let Some(part) = self.between(interval, axis, edge(index), edge(index + 1)) {
                if part.start > f64::from(*far) {
                    return;
                }
                visit(index, part, far);
            }
        }
    }

    /// At least the part of an interval that is from `low` to `high` along an axis.
    #[inline]
    fn between(&self, interval: Interval, axis: usize, low: f64, high: f64) -> Option<Interval> {
        let to_low = (low - SLACK - self.origin[axis]) * self.inverse_direction[axis];
        let to_high = (high + SLACK - self.origin[axis]) * self.inverse_direction[axis];
        let start = interval.start.max(to_low.min(to_high));
        let end = interval.end.min(to_low.max(to_high));
        (start <= end).then_some(Interval { start, end })
    }
}
