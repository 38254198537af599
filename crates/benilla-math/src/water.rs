//! Rivers, the ocean, magma and slime, on terrain and in buildings.

use glam::{Vec2, Vec3, Vec4};

use crate::color::{from_bytes, sat, sat3};
use crate::light::Sun;

/// Vertices along one side of a chunk's liquid.
pub const VERTICES_PER_SIDE: u32 = 9;
/// Frames in a liquid's texture animation.
pub const FRAMES: u32 = 30;
/// How long a liquid's texture animation takes, in milliseconds.
pub const PERIOD_MS: u32 = 1250;
/// Rows in a depth [`Ramp`].
pub const RAMP_ROWS: u32 = 64;
/// The depth byte of the vertices of an MH2O layer that stores none.
pub const DEFAULT_DEPTH: u8 = 255;
/// The exponent of the sun's glint: pass it to [`Sun::sheen`], with the normal straight up.
pub const WATER_SHININESS: u8 = 6;
/// The share of the ripple that shows on terrain water with no glint.
pub const RIPPLE_FLOOR: f32 = 0.25;
/// How far terrain water's texture coordinates move across one cell.
pub const UV_PER_CELL: f32 = 0.25;

/// A kind of liquid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Liquid {
    /// Rivers, lakes and the water of buildings.
    River,
    /// The sea.
    Ocean,
    /// Unlit and opaque.
    Magma,
    /// Like magma. The terrain of 1.12 has none.
    Slime,
}

impl Liquid {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::River, Self::Ocean, Self::Magma, Self::Slime];

    /// The liquid of an MCLQ cell byte, or `None` if nothing is drawn there.
    pub const fn of_terrain_cell(cell: u8) -> Option<Self> {
        match cell & 15 {
            4 => Some(Self::River),
            1 => Some(Self::Ocean),
            6 => Some(Self::Magma),
            _ => None,
        }
    }

    /// The liquid of an MH2O layer with this type.
    pub const fn of_layer_type(layer_type: u16) -> Self {
        match layer_type {
            1..=20 => Self::ALL[(layer_type as usize - 1) % 4],
            21 => Self::Slime,
            121 | 141 => Self::Magma,
            _ => Self::River,
        }
    }

    /// The liquid of an MLIQ cell byte, or `None` if nothing is drawn there.
    pub const fn of_wmo_cell(cell: u8) -> Option<Self> {
        match cell & 15 {
            0 | 4 | 8 => Some(Self::River),
            2 | 6 => Some(Self::Magma),
            3 | 7 => Some(Self::Slime),
            _ => None,
        }
    }

    /// Whether the liquid draws as its texel alone, with the opaque world.
    pub const fn is_opaque(self) -> bool {
        matches!(self, Self::Magma | Self::Slime)
    }

    /// Where a vertex with this depth byte lies on the [`Ramp`], from 0 to 1.
    #[inline]
    pub fn ramp_coordinate(self, depth: u8) -> f32 {
        sat(f32::from(depth) / if self == Self::Ocean { 255.0 } else { 42.0 })
    }

    /// Whether height `z` over a wet cell is in the liquid. The ocean counts as level with 0.
    ///
    /// That is the rule of 1.12. An MH2O layer of any kind takes [`is_submerged`] with its surface.
    pub fn covers(self, z: f32, surface: f32) -> bool {
        is_submerged(z, if self == Self::Ocean { 0.0 } else { surface })
    }
}

/// Whether height `z` over a wet cell is in a liquid that reaches up to `level`.
pub fn is_submerged(z: f32, level: f32) -> bool {
    z < level + 0.01
}

/// The number, from 1, of the texture frame shown at a time in milliseconds.
///
/// ```
/// assert_eq!([0, 42, 250, 1249].map(benilla_math::water::frame_number), [1, 2, 7, 30]);
/// ```
pub fn frame_number(time_ms: u64) -> u32 {
    let phase = (time_ms % u64::from(PERIOD_MS)) as u32;
    1 + libm::rintf((FRAMES * phase) as f32 / PERIOD_MS as f32 - 0.5) as u32
}

/// The two triangles of a wet cell, in a grid whose rows are `stride` vertices long.
pub const fn cell_triangles(row: u32, column: u32, stride: u32) -> [[u32; 3]; 2] {
    let v = stride * row + column;
    [[v, v + stride, v + 1], [v + 1, v + stride, v + stride + 1]]
}

/// The surface within a cell, from its corners row by row. `at` is (column, row), from 0 to 1.
pub fn surface_height(corners: [f32; 4], at: Vec2) -> f32 {
    let [a, b, c, d] = corners;
    let Vec2 { x: near, y: far } = Vec2::new(a, c).lerp(Vec2::new(b, d), at.x);
    near + (far - near) * at.y
}

/// The texture coordinates of a vertex of terrain magma or slime.
pub fn terrain_magma_uv(stored: [u16; 2]) -> Vec2 {
    Vec2::from_array(stored.map(f32::from)) * (3.0 / 256.0)
}

/// The texture coordinates of a vertex of a building's magma or slime.
pub fn wmo_magma_uv(stored: [i16; 2]) -> Vec2 {
    Vec2::from_array(stored.map(f32::from)) / 256.0
}

/// Whether a building's liquid with this cell byte flows, by [`flow`].
pub const fn wmo_cell_flows(cell: u8) -> bool {
    matches!(cell & 15, 6 | 7)
}

/// What flowing liquid adds to v at a time in milliseconds.
pub fn flow(time_ms: u64) -> f32 {
    (time_ms % 10_000) as f32 / 10_000.0
}

/// The byte of one of the Light tables' water alphas. It is cut, not rounded.
pub fn alpha_byte(alpha: f32) -> u8 {
    (255.0 * alpha) as u8
}

/// The colour and alpha of water by its depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ramp {
    /// RGBA at the shore.
    pub shallow: [u8; 4],
    /// The RGBA that the rows run towards.
    pub deep: [u8; 4],
    /// Whether the last row is darker and opaque, as the ocean's is.
    pub ocean: bool,
}

/// The tenths of its colour that the ocean's last row keeps.
pub const ABYSS_TENTHS: u32 = 9;

impl Ramp {
    /// One of the 64 rows. Rows past the last count as the last.
    #[inline]
    pub fn row(&self, row: u32) -> [u8; 4] {
        let row = row.min(RAMP_ROWS - 1);
        let blend = |shallow: u8, deep: u8| {
            (u32::from(shallow) * (RAMP_ROWS - row) + u32::from(deep) * row) / RAMP_ROWS
        };
        let mut bytes: [u32; 4] = core::array::from_fn(|i| blend(self.shallow[i], self.deep[i]));
        if self.ocean && row == RAMP_ROWS - 1 {
            bytes = bytes.map(|byte| byte * ABYSS_TENTHS / 10);
            bytes[3] = 255;
        }
        bytes.map(|byte| byte as u8)
    }

    /// The rows, filtered linearly, at an interpolated [`Liquid::ramp_coordinate`].
    #[inline]
    pub fn sample(&self, coordinate: f32) -> Vec4 {
        let at = (RAMP_ROWS as f32 * sat(coordinate) - 0.5).max(0.0);
        let row = at as u32;
        from_bytes(self.row(row)).lerp(from_bytes(self.row(row + 1)), at - row as f32)
    }

    /// The alpha of a vertex of a building's water, from its depth byte and the river's ramp.
    #[inline]
    pub fn wmo_alpha(&self, depth: u8) -> u8 {
        let depth = u32::from(depth);
        ((u32::from(self.shallow[3]) * (256 - depth) + u32::from(self.deep[3]) * depth) >> 8) as u8
    }
}

/// A pixel of terrain water before fog.
///
/// `primary` and `glint` are [`Sun::primary`] and [`Sun::sheen`] of the vertices, `ramp` is a
/// [`Ramp::sample`], and the frame's `texel` carries the ripple in its alpha.
#[inline]
pub fn shade(texel: Vec4, ramp: Vec4, primary: Vec3, glint: Vec3) -> Vec4 {
    sat3(primary * ramp.truncate() + texel.truncate() + (glint + RIPPLE_FLOOR) * texel.w)
        .extend(ramp.w)
}

/// The colour of the water of an exterior group, from the river's deep colour.
#[inline]
pub fn exterior_color(sun: &Sun, deep: Vec3) -> Vec3 {
    sat3(deep * sun.light(Vec3::Z))
}

/// A pixel of an exterior group's water before fog. `color` is [`exterior_color`] with
/// [`Ramp::wmo_alpha`].
#[inline]
pub fn shade_exterior(texel: Vec4, color: Vec4, glint: Vec3) -> Vec4 {
    sat3(color.truncate() + texel.truncate() + glint * texel.w).extend(color.w)
}

/// A pixel of a room's water before fog. `color` is the material's second, with [`Ramp::wmo_alpha`].
#[inline]
pub fn shade_interior(texel: Vec4, color: Vec4) -> Vec4 {
    (color + texel).min(Vec4::ONE)
}
