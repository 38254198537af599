//! The surfaces of liquids.

use benilla_math::water;
use benilla_math::water::Liquid as LiquidKind;
use glam::{UVec2, Vec2, Vec3};

use crate::error::Error;
use crate::{check, limits};

/// The most cells along a side of a liquid.
const MAX_SIDE: u64 = 1024;

/// A grid of liquid, in cells 4⅙ yards wide.
#[derive(Clone, Debug, PartialEq)]
pub struct Liquid {
    /// Whether it is river, ocean, magma or slime.
    pub kind: LiquidKind,
    /// Columns and rows of cells.
    pub cells: [u32; 2],
    /// The cells' corners, row by row. A corner that touches no wet cell may hold anything.
    pub points: Vec<LiquidPoint>,
    /// Which cells are drawn, row by row.
    pub wet: Vec<bool>,
}

/// A corner of a liquid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LiquidPoint {
    /// The height of the surface: in world space on terrain, and in model space in a building.
    pub height: f32,
    /// For water, the file's depth byte.
    pub depth: u8,
    /// For magma and slime, texture coordinates.
    pub uv: Vec2,
}

impl Liquid {
    /// A level liquid over the whole of a chunk.
    pub fn level(kind: LiquidKind, height: f32, depth: u8) -> Self {
        const SIDE: u32 = water::VERTICES_PER_SIDE;
        let uv = |at| UVec2::new(at % SIDE, at / SIDE).as_vec2() * water::UV_PER_CELL;
        Self {
            kind,
            cells: [SIDE - 1; 2],
            points: (0..SIDE * SIDE).map(|at| LiquidPoint { height, depth, uv: uv(at) }).collect(),
            wet: vec![true; (SIDE as usize - 1).pow(2)],
        }
    }

    /// Checks the liquid as a scene would, for a loader that wants to name the place at fault.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if its lists do not fit its cells or a wet height is not finite, and
    /// [`Error::Limit`] if it is over 1024 cells wide.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "liquid", why);
        let [columns, rows] = self.cells.map(u64::from);
        check::limit("cells along a liquid", columns.max(rows), MAX_SIDE)?;
        require(self.wet.len() as u64 == columns * rows, "it has not one flag for each cell")?;
        let points = (columns + 1) * (rows + 1);
        require(self.points.len() as u64 == points, "it has not one point for each corner")?;
        let in_bounds = self.wet_heights().all(|height| height.abs() <= limits::COORDINATE);
        require(in_bounds, "a wet cell's height is not a position in the world")
    }

    /// The number of points in a row.
    pub fn stride(&self) -> u32 {
        self.cells[0] + 1
    }

    /// The column and row of a point, by its place in [`points`](Self::points).
    pub fn place(&self, point: u32) -> UVec2 {
        UVec2::new(point % self.stride(), point / self.stride())
    }

    /// The wet cells' triangles, as places in [`points`](Self::points).
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let wet = self.wet.iter().zip(0..).filter(|(wet, _)| **wet);
        let columns = self.cells[0];
        wet.flat_map(move |(_, at)| water::cell_triangles(at / columns, at % columns, columns + 1))
    }

    /// Those of the [`triangles`](Self::triangles) whose cells touch a rectangle, which is given in
    /// columns and rows.
    pub(crate) fn triangles_in(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = [u32; 3]> {
        let first = (min.ceil() - 1.0).as_uvec2();
        let end = (max + 1.0).as_uvec2().min(self.cells.into());
        let cells =
            (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)));
        cells.flat_map(|cell| self.triangles_of_cell(cell))
    }

    /// The triangles of the cell at a column and row. A dry cell has none.
    pub(crate) fn triangles_of_cell(&self, cell: UVec2) -> impl Iterator<Item = [u32; 3]> {
        let triangles = || water::cell_triangles(cell.y, cell.x, self.stride());
        self.is_wet(cell).then(triangles).into_iter().flatten()
    }

    fn is_wet(&self, cell: UVec2) -> bool {
        self.wet[(cell.y * self.cells[0] + cell.x) as usize]
    }

    pub(crate) fn wet_heights(&self) -> impl Iterator<Item = f32> {
        self.triangles().flatten().map(|point| self.points[point as usize].height)
    }

    /// The surface at `at`, in columns and rows, if that cell is wet.
    pub(crate) fn surface(&self, at: Vec2) -> Option<f32> {
        let cell = at.as_uvec2();
        let inside = at.cmpge(Vec2::ZERO).all() && cell.cmplt(self.cells.into()).all();
        if !inside || !self.is_wet(cell) {
            return None;
        }
        let [[a, c, b], [.., d]] = water::cell_triangles(cell.y, cell.x, self.stride());
        let corners = [a, b, c, d].map(|point| self.points[point as usize].height);
        Some(water::surface_height(corners, at - cell.as_vec2()))
    }
}

/// The liquid that holds a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InLiquid {
    /// Whether it is river, ocean, magma or slime.
    pub kind: LiquidKind,
    /// The height of the liquid's surface over the point.
    pub surface: f32,
}

impl InLiquid {
    /// The liquid of this kind and surface height, if it covers `point`.
    pub(crate) fn covering(kind: LiquidKind, surface: f32, point: Vec3) -> Option<Self> {
        kind.covers(point.z, surface).then_some(Self { kind, surface })
    }
}
