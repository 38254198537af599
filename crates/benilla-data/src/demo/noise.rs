//! Smooth noise that can tile, for hills and textures.

use benilla_math::random::Rng;
use glam::{Vec2, vec2, vec4};

/// The longest period, in cells.
const SIDE: usize = 128;

/// A lattice of random vectors.
pub struct Noise(Vec<Vec2>);

/// Where a point lies among scattered seeds, one to a cell.
pub struct Cell {
    /// How much nearer the nearest seed is than the next: 0 on a border.
    pub border: f32,
    /// The point, from the nearest seed.
    pub offset: Vec2,
    /// A number from 0 to 1 that belongs to the nearest seed.
    pub shade: f32,
}

/// From 0 at `from` to 1 at `to`, with level ends. They may come in either order.
#[inline]
pub fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let t = benilla_math::color::sat((value - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

/// The cell of a coordinate, and the place within it.
#[inline]
fn split(coordinate: f32) -> (i32, f32) {
    let cell = coordinate as i32 - i32::from(coordinate < 0.0);
    (cell, coordinate - cell as f32)
}

impl Noise {
    pub fn new(mut rng: Rng) -> Self {
        Self((0..SIDE * SIDE).map(|_| vec2(rng.range(-1.0, 1.0), rng.range(-1.0, 1.0))).collect())
    }

    /// Periods are powers of two.
    #[inline]
    fn node(&self, x: i32, y: i32, period: [usize; 2]) -> Vec2 {
        let wrap = |cell: i32, period: usize| cell as usize & (period.min(SIDE) - 1);
        self.0[wrap(y, period[1]) * SIDE + wrap(x, period[0])]
    }

    #[inline]
    fn gradient(&self, at: Vec2, period: [usize; 2]) -> f32 {
        let ((x, u), (y, v)) = (split(at.x), split(at.y));
        let (a, b) = (self.node(x, y, period), self.node(x + 1, y, period));
        let (c, d) = (self.node(x, y + 1, period), self.node(x + 1, y + 1, period));
        // One lane for each corner of the cell.
        let (across, down) = (u - vec4(0.0, 1.0, 0.0, 1.0), v - vec4(0.0, 0.0, 1.0, 1.0));
        let slopes = vec4(a.x, b.x, c.x, d.x) * across + vec4(a.y, b.y, c.y, d.y) * down;
        let (u, v) = (1.0 - across.abs(), 1.0 - down.abs());
        2.0 * slopes.dot(u * u * (3.0 - 2.0 * u) * v * v * (3.0 - 2.0 * v))
    }

    /// Noise over the open plane, from about −1 to 1, with features one unit apart.
    pub fn plane(&self, mut at: Vec2, octaves: u32) -> f32 {
        (0..octaves).fold(0.0, |sum, octave| {
            at = if octave == 0 {
                at
            } else {
                vec2(1.6 * at.x + 1.2 * at.y + 17.3, 1.6 * at.y - 1.2 * at.x)
            };
            sum + self.gradient(at, [SIDE; 2]) / (1 << octave) as f32
        })
    }

    /// Noise that repeats with `uv`, with so many features along each axis.
    pub fn tile(&self, uv: Vec2, features: [usize; 2], octaves: u32) -> f32 {
        let octave = |octave: u32| {
            let period = features.map(|count| count << octave);
            let at = uv * vec2(period[0] as f32, period[1] as f32) + 0.37 * octave as f32;
            self.gradient(at, period) / (1 << octave) as f32
        };
        (0..octaves).map(octave).sum()
    }

    /// Stones, in effect: so many along each axis, repeating with `uv`.
    pub fn cell(&self, uv: Vec2, count: [usize; 2]) -> Cell {
        let ((x, u), (y, v)) = (split(uv.x * count[0] as f32), split(uv.y * count[1] as f32));
        let (mut nearest, mut next, mut offset, mut shade) = (f32::MAX, f32::MAX, Vec2::ZERO, 0.0);
        for (dx, dy) in (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))) {
            let seed = self.node(x + dx, y + dy, count);
            let from_seed = vec2(u - 0.5 - dx as f32, v - 0.5 - dy as f32) - 0.4 * seed;
            let distance = from_seed.length_squared();
            next = next.min(distance.max(nearest));
            if distance < nearest {
                (nearest, offset, shade) = (distance, from_seed, seed.x);
            }
        }
        Cell { border: next.sqrt() - nearest.sqrt(), offset, shade: split(shade * 97.0).1 }
    }
}
