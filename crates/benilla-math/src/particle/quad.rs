//! The quads that show a particle, and their light.

use core::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3, Vec4, vec2};

use crate::color::sat3;
use crate::model::Directional;

/// A tail that is shorter than this across the view, in yards, is drawn as a square.
pub const SHORTEST_TAIL: f32 = 1.0 / 36.0;

/// The corners of a quad's two triangles, as coordinates within its cell.
pub const QUAD_CORNERS: [Vec2; 6] = [Vec2::ZERO, Vec2::Y, Vec2::X, Vec2::X, Vec2::Y, Vec2::ONE];

/// Which quads show a particle. As an integer it is the file's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ParticleQuads {
    /// A square.
    #[default]
    Head,
    /// A streak behind the particle, along its velocity.
    Tail,
    /// The square, and then the streak.
    HeadAndTail,
}

impl ParticleQuads {
    /// How many quads a particle has.
    pub const fn count(self) -> usize {
        if matches!(self, Self::HeadAndTail) { 2 } else { 1 }
    }
}

/// A texture's division into equal cells, which are numbered in rows from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atlas {
    columns: u32,
    rows: u32,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl Atlas {
    /// The whole texture is one cell.
    pub const WHOLE: Self = Self { columns: 1, rows: 1 };

    /// An atlas of this size. As in the game, it is [whole](Self::WHOLE) unless both numbers are
    /// powers of two.
    pub const fn new(columns: u32, rows: u32) -> Self {
        if columns.is_power_of_two() && rows.is_power_of_two() {
            Self { columns, rows }
        } else {
            Self::WHOLE
        }
    }

    /// The number of cells in a row.
    pub const fn columns(self) -> u32 {
        self.columns
    }

    /// The number of rows.
    pub const fn rows(self) -> u32 {
        self.rows
    }

    /// The texture coordinates of a `corner` of a cell. Past the last row comes the first.
    #[inline]
    pub fn uv(self, cell: u32, corner: Vec2) -> Vec2 {
        cell_uv(UVec2::new(self.columns, self.rows), cell, corner)
    }
}

/// The texture coordinates of a point `within` a cell, of a texture that has so many `cells` across
/// and down. Cells count by rows, and past the last row comes the first. Neither count may be 0.
#[inline]
pub fn cell_uv(cells: UVec2, cell: u32, within: Vec2) -> Vec2 {
    let place = UVec2::new(cell % cells.x, cell / cells.x % cells.y);
    (place.as_vec2() + within) / cells.as_vec2()
}

/// The offset from a particle to a `corner` of its head, which has turned anticlockwise by `angle`.
///
/// `axes` are right and up: the camera's, or those of an emitter whose heads lie flat.
#[inline]
pub fn head_corner(corner: Vec2, axes: [Vec3; 2], half_size: f32, angle: f32) -> Vec3 {
    // A GPU's sine is only accurate within half a turn of 0.
    let (sin, cos) = libm::sincosf(angle - TAU * libm::rintf(angle / TAU));
    let upright = vec2(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y) * half_size;
    let turned = vec2(cos, sin).rotate(upright);
    axes[0] * turned.x + axes[1] * turned.y
}

/// The offset from a particle to the end of its tail: back along its velocity for `time`, which is no
/// more than its `age` if the tail `grows`.
#[inline]
pub fn tail(velocity: Vec3, time: f32, age: f32, grows: bool) -> Vec3 {
    -velocity * if grows { time.min(age) } else { time }
}

/// The offset from a particle to a `corner` of its tail, along which u runs.
///
/// `camera` is the camera's right and up.
#[inline]
pub fn tail_corner(corner: Vec2, camera: [Vec3; 2], half_size: f32, tail: Vec3) -> Vec3 {
    let [right, up] = camera;
    let seen = vec2(tail.dot(right), tail.dot(up));
    let length = seen.length();
    if length < SHORTEST_TAIL {
        return head_corner(corner, camera, half_size, 0.0);
    }
    let across = (up * seen.x - right * seen.y) * (half_size / length);
    tail * corner.x + across * (1.0 - 2.0 * corner.y)
}

/// What a directional light adds to a particle, whose normal is the world's up however it is turned.
#[inline]
pub fn upward_light(light: &Directional) -> Vec3 {
    light.color * light.direction.z.max(0.0)
}

/// The colour of a particle's vertex under all its `light`, which is 1 if it is unlit. The texel
/// multiplies it, in every blend mode.
#[inline]
pub fn lit_color(color: Vec4, light: Vec3) -> Vec4 {
    sat3(color.truncate() * light).extend(color.w)
}
