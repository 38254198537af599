//! Gradient noise and Voronoi cells, for hills and textures.

use benilla_math::color::sat;
use benilla_math::random::Rng;
use glam::{Vec2, vec2, vec4};

/// The side of the lattice, and so the longest period, in cells.
const SIDE: usize = 128;

/// A source of smooth noise: a lattice of random vectors.
#[derive(Clone, Debug)]
pub struct GradientNoise(Vec<Vec2>);

/// Where a point lies in a Voronoi diagram that has one seed in each cell of a grid.
#[derive(Clone, Copy, Debug)]
pub struct VoronoiCell {
    /// How much nearer the nearest seed is than the next nearest. It is 0 on a border.
    pub border: f32,
    /// The point's offset from the nearest seed, in cells.
    pub offset: Vec2,
    /// A random number from 0 to 1 that is the same all over the Voronoi cell.
    pub random: f32,
}

/// A curve with level ends that is 0 at `from` and 1 at `to`. Either may be the larger.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = sat((value - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

/// Splits a coordinate into the number of its cell and its fraction within that cell.
#[inline]
fn split(coordinate: f32) -> (i32, f32) {
    let cell = coordinate as i32 - i32::from(coordinate < 0.0);
    (cell, coordinate - cell as f32)
}

impl GradientNoise {
    /// Fills the lattice from a random number generator.
    pub fn new(mut rng: Rng) -> Self {
        let vectors = (0..SIDE * SIDE).map(|_| vec2(rng.range(-1.0, 1.0), rng.range(-1.0, 1.0)));
        Self(vectors.collect())
    }

    /// The vector at a lattice point. The lattice repeats with `period`, a power of two on each axis.
    #[inline]
    fn vector(&self, x: i32, y: i32, period: [usize; 2]) -> Vec2 {
        let wrap = |cell: i32, period: usize| cell as usize & (period.min(SIDE) - 1);
        self.0[wrap(y, period[1]) * SIDE + wrap(x, period[0])]
    }

    /// One octave of gradient noise.
    #[inline]
    fn gradient(&self, at: Vec2, period: [usize; 2]) -> f32 {
        let (x, u) = split(at.x);
        let (y, v) = split(at.y);
        let a = self.vector(x, y, period);
        let b = self.vector(x + 1, y, period);
        let c = self.vector(x, y + 1, period);
        let d = self.vector(x + 1, y + 1, period);
        // Each lane of these vectors belongs to one corner of the cell.
        let across = u - vec4(0.0, 1.0, 0.0, 1.0);
        let down = v - vec4(0.0, 0.0, 1.0, 1.0);
        let slopes = vec4(a.x, b.x, c.x, d.x) * across + vec4(a.y, b.y, c.y, d.y) * down;
        let u = 1.0 - across.abs();
        let v = 1.0 - down.abs();
        2.0 * slopes.dot(u * u * (3.0 - 2.0 * u) * v * v * (3.0 - 2.0 * v))
    }

    /// Fractal noise over the whole plane, from about −1 to 1, with features one unit apart.
    #[inline]
    pub fn fractal(&self, mut at: Vec2, octaves: u32) -> f32 {
        let mut sum = 0.0;
        for octave in 0..octaves {
            sum += self.gradient(at, [SIDE; 2]) / (1 << octave) as f32;
            // The next octave is twice as fine, and turned so that the lattices do not line up.
            at = vec2(1.6 * at.x + 1.2 * at.y + 17.3, 1.6 * at.y - 1.2 * at.x);
        }
        sum
    }

    /// Fractal noise that repeats with `uv`. `features` is its frequency on each axis, a power of two.
    ///
    /// # Panics
    ///
    /// If a frequency is 0.
    #[inline]
    pub fn tiling(&self, uv: Vec2, features: [usize; 2], octaves: u32) -> f32 {
        let mut sum = 0.0;
        for octave in 0..octaves {
            let period = features.map(|count| count << octave);
            let at = uv * vec2(period[0] as f32, period[1] as f32) + 0.37 * octave as f32;
            sum += self.gradient(at, period) / (1 << octave) as f32;
        }
        sum
    }

    /// A Voronoi pattern that repeats with `uv`. `count` is its cells on each axis, a power of two.
    ///
    /// # Panics
    ///
    /// If a count is 0.
    #[inline]
    pub fn voronoi(&self, uv: Vec2, count: [usize; 2]) -> VoronoiCell {
        let (x, u) = split(uv.x * count[0] as f32);
        let (y, v) = split(uv.y * count[1] as f32);
        // These two distances are squared.
        let mut nearest = f32::MAX;
        let mut second_nearest = f32::MAX;
        let mut offset = Vec2::ZERO;
        let mut nearest_seed = Vec2::ZERO;
        for dy in -1..2 {
            for dx in -1..2 {
                let seed = self.vector(x + dx, y + dy, count);
                let from_seed = vec2(u - 0.5 - dx as f32, v - 0.5 - dy as f32) - 0.4 * seed;
                let distance = from_seed.length_squared();
                second_nearest = second_nearest.min(distance.max(nearest));
                if distance < nearest {
                    nearest = distance;
                    offset = from_seed;
                    nearest_seed = seed;
                }
            }
        }
        let (_, random) = split(nearest_seed.x * 97.0);
        VoronoiCell { border: second_nearest.sqrt() - nearest.sqrt(), offset, random }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_octave_leaves_each_lattice_point_at_zero_along_that_points_vector() {
        const STEP: f32 = 1.0 / 512.0;
        let noise = GradientNoise::new(Rng::new(3));
        for cell in -8..8 {
            let point = vec2(cell as f32, 3.0);
            let slope = 2.0 * noise.vector(cell, 3, [SIDE; 2]);
            assert_eq!(noise.fractal(point, 1), 0.0);
            for direction in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
                let rise = noise.fractal(point + direction * STEP, 1) / STEP;
                assert!((rise - slope.dot(direction)).abs() < 0.05, "{rise} at {point}");
            }
        }
    }

    #[test]
    fn noise_has_no_step_at_the_borders_of_its_cells() {
        let noise = GradientNoise::new(Rng::new(3));
        let along = |step: i32| noise.fractal(vec2(0.003, 0.002) * step as f32, 1);
        for step in -2000..2000 {
            assert!((along(step + 1) - along(step)).abs() < 0.03, "at step {step}");
        }
    }
}
