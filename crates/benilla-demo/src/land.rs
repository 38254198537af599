//! The shape of the land: where its hills, lake, path and woods are.

use benilla_math::grid::{CELL_SIZE, TILE_SIZE};
use benilla_scene::procedural::{GradientNoise, smoothstep};
use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

/// The terrain reaches this far from the origin on each axis.
pub const EXTENT: f32 = TILE_SIZE as f32;
/// The yards between neighbouring samples of the heightfield: half a cell.
pub const STEP: f32 = (CELL_SIZE / 2.0) as f32;
/// Samples along each side of the heightfield.
pub const SAMPLES: usize = 513;
/// The middle of the lake, whose surface is at height 0.
pub const LAKE: Vec2 = vec2(62.0, 48.0);
/// Where the default camera stands.
pub const EYE: Vec2 = vec2(-25.0, -12.5);
/// The middle of the cottage.
pub const COTTAGE: Vec2 = vec2(14.0, -22.0);
/// Where the campfire burns, between the path and the lake.
pub const CAMPFIRE: Vec2 = vec2(-8.0, -1.5);
/// Where the cottage's door opens.
const DOORSTEP: Vec2 = vec2(9.5, -17.5);

/// The point `aside` yards west of the middle of the path, where x is `north`.
pub fn on_path(north: f32, aside: f32) -> Vec2 {
    let bend = |yards: f32| Vec2::from_angle(north / yards).y;
    vec2(
        north,
        aside - 8.0 + 2.5 * bend(11.0) - 16.0 * bend(70.0) * smoothstep(0.0, 60.0, north.abs()),
    )
}

/// How far a point is from the middle of the path, or of its branch to the cottage.
pub fn path_distance(at: Vec2) -> f32 {
    let beyond_the_pass = 6.0 * smoothstep(200.0, 260.0, at.x.abs());
    let to_path = (at.y - on_path(at.x, 0.0).y).abs() + beyond_the_pass;
    let fork = on_path(3.0, 0.0);
    let along = (at - fork).dot(DOORSTEP - fork) / fork.distance_squared(DOORSTEP);
    let to_branch = at.distance(fork.lerp(DOORSTEP, along.clamp(0.0, 1.0))) + 0.5;
    to_path.min(to_branch)
}

/// The land as functions of a world (x, y).
#[derive(Clone, Copy)]
pub struct Land<'a> {
    pub noise: &'a GradientNoise,
}

impl<'a> Land<'a> {
    pub fn new(noise: &'a GradientNoise) -> Self {
        Self { noise }
    }

    pub fn height(self, at: Vec2) -> f32 {
        let noise = |yards: f32, octaves| self.noise.fractal(at / yards + yards, octaves);
        let from_lake = (at - LAKE).length_squared().sqrt();
        // The valley opens to the north-west, where the sun and the moon rise.
        let gap = smoothstep(0.72, 1.0, (at.x + at.y) / (2.0 * at.length_squared() + 1.0).sqrt());
        let mut height =
            3.2 + (0.9 + 4.0 * smoothstep(80.0, 200.0, from_lake)) * (noise(46.0, 2) + 0.3);
        height += smoothstep(85.0, 300.0, from_lake)
            * (1.0 - 0.6 * gap)
            * (30.0 + 22.0 * noise(150.0, 2));
        if from_lake > 220.0 {
            let ridges = (1.0 - noise(300.0, 4).abs()).powi(2);
            let rise = 115.0 * smoothstep(220.0, 520.0, from_lake)
                + 190.0 * smoothstep(700.0, 1700.0, from_lake);
            height += rise * (1.0 - 0.7 * gap) * (0.2 + 0.8 * ridges);
        } else if from_lake < 130.0 {
            let shore = ((at - LAKE) / vec2(74.0, 54.0)).length() + 0.1 * noise(33.0, 2);
            height += (-6.0 - height) * smoothstep(1.3, 0.35, shore);
            height += (3.8 - height) * smoothstep(17.0, 8.0, at.distance(COTTAGE));
        }
        height
    }

    /// How wooded a point is: above 0 in the woods, and below 0 in the open.
    pub fn woodland(self, at: Vec2) -> f32 {
        1.1 * self.noise.fractal(at / 70.0 + 40.0, 1) + 0.1
    }
}

/// The land's heights on a grid that holds every terrain vertex. Rows run south and columns east.
pub struct Heightfield<'a> {
    pub land: Land<'a>,
    heights: Vec<f32>,
}

impl<'a> Heightfield<'a> {
    pub fn new(land: Land<'a>) -> Self {
        let height = |at| land.height(Self::position(at / SAMPLES, at % SAMPLES));
        Self { land, heights: (0..SAMPLES * SAMPLES).into_par_iter().map(height).collect() }
    }

    /// The world (x, y) of a sample.
    pub fn position(row: usize, column: usize) -> Vec2 {
        EXTENT - vec2(row as f32, column as f32) * STEP
    }

    pub fn height(&self, row: usize, column: usize) -> f32 {
        self.heights[row.min(SAMPLES - 1) * SAMPLES + column.min(SAMPLES - 1)]
    }

    pub fn normal(&self, row: usize, column: usize) -> Vec3 {
        let south = self.height(row + 1, column) - self.height(row.saturating_sub(1), column);
        let east = self.height(row, column + 1) - self.height(row, column.saturating_sub(1));
        let normal = vec3(south, east, 2.0 * STEP);
        normal / normal.length_squared().sqrt()
    }

    /// The row and column of the sample north-west of a world (x, y), and the fraction of
    /// the way to the next sample.
    fn locate(at: Vec2) -> (usize, usize, Vec2) {
        let grid = (EXTENT - at) / STEP;
        (grid.x as usize, grid.y as usize, grid - grid.as_uvec2().as_vec2())
    }

    /// The point of the ground at a world (x, y).
    pub fn point(&self, at: Vec2) -> Vec3 {
        let (row, column, fraction) = Self::locate(at);
        let down = |column| vec2(self.height(row, column), self.height(row + 1, column));
        let ends = down(column).lerp(down(column + 1), fraction.y);
        at.extend(ends.x + (ends.y - ends.x) * fraction.x)
    }

    /// The steepness at a world (x, y), from 0 on level ground to 1 on a wall.
    pub fn steepness(&self, at: Vec2) -> f32 {
        let (row, column, _) = Self::locate(at);
        1.0 - self.normal(row, column).z
    }
}
