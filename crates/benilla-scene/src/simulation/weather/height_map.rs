//! A height map of what the weather lands on: ground, liquids and the tops of buildings.

use glam::{DVec2, IVec2, Vec2, Vec3};

use crate::bounds::Bounds;
use crate::geometry::Geometry;
use crate::geometry::face::FaceKinds;
use crate::geometry::ray::Ray;

/// A slope is carried across its cell no more steeply than this.
const STEEPEST_SLOPE: f32 = 2.0;
/// Adding this to a number below 2²² rounds it to a whole one, which then fills the low bits. That
/// is much faster than `round` and a cast, on processors that have no instruction for them.
const ROUNDER: f32 = 12_582_912.0;

/// The surfaces that weather lands on in one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct LandingSurfaces<'a> {
    pub geometry: Geometry<'a>,
    pub has_buildings: bool,
}

/// The revisions of the terrain and, if they are shown, of the buildings.
type Revisions = (u64, Option<u64>);

/// The highest surface over the middle of each cell of a grid, for `SIDE` × `SIDE` cells at a time.
///
/// Weather asks for thousands of heights in each frame, mostly where it asked in the last one. So
/// each cell is found once, and kept until the terrain or a building changes. A cell's answer
/// depends on the scene alone, never on what was asked before.
#[derive(Debug, Default)]
pub(super) struct HeightMap<const SIDE: i32, const CELL_YARDS: u8> {
    revisions: Revisions,
    /// Wraps around in both directions. It is empty until it is first asked.
    cells: Vec<HeightCell>,
    /// The cell that the eye is in.
    eye_cell: IVec2,
    /// The eye's offset from the middle of that cell, in cells.
    eye_in_cell: Vec2,
}

#[derive(Clone, Copy, Debug)]
struct HeightCell {
    /// Which of the cells that share this entry it holds now.
    place: IVec2,
    /// The height at the cell's middle, or minus infinity where there is nothing.
    height: f32,
    /// The rise for each yard along x and y.
    slope: Vec2,
}

impl<const SIDE: i32, const CELL_YARDS: u8> HeightMap<SIDE, CELL_YARDS> {
    /// Begins a frame, in which places are offsets from `eye`.
    pub fn begin(&mut self, surfaces: &LandingSurfaces, eye: DVec2) {
        let geometry = &surfaces.geometry;
        let buildings = surfaces.has_buildings.then(|| geometry.buildings_revision());
        let revisions = (geometry.terrain.revision, buildings);
        if self.revisions != revisions {
            self.revisions = revisions;
            self.cells.clear();
        }
        let in_cells = eye / f64::from(CELL_YARDS);
        self.eye_cell = in_cells.floor().as_ivec2();
        self.eye_in_cell = (in_cells - in_cells.floor()).as_vec2() - 0.5;
    }

    /// The world height at `offset`, on the slope of its cell.
    #[inline]
    pub fn height(&mut self, surfaces: &LandingSurfaces, offset: Vec2) -> f32 {
        let (cell, from_middle) = self.locate(surfaces, offset);
        cell.height + cell.slope.dot(from_middle)
    }

    /// The world height at the middle of the cell that holds `offset`.
    #[inline]
    pub fn middle_height(&mut self, surfaces: &LandingSurfaces, offset: Vec2) -> f32 {
        self.locate(surfaces, offset).0.height
    }

    /// The cell that holds `offset`, and the yards from its middle to there.
    #[inline]
    fn locate(&mut self, surfaces: &LandingSurfaces, offset: Vec2) -> (HeightCell, Vec2) {
        let in_cells = offset / f32::from(CELL_YARDS) + self.eye_in_cell;
        let rounded = in_cells + ROUNDER;
        let whole = |rounded: f32| rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
        let place = self.eye_cell.wrapping_add(IVec2::new(whole(rounded.x), whole(rounded.y)));
        let wrapped = place & IVec2::splat(SIDE - 1);
        let index = (wrapped.y * SIDE + wrapped.x) as usize;
        let cell = match self.cells.get(index) {
            Some(cell) if cell.place == place => *cell,
            _ => self.fill(surfaces, place, index),
        };
        (cell, (in_cells - (rounded - ROUNDER)) * f32::from(CELL_YARDS))
    }

    #[cold]
    fn fill(&mut self, surfaces: &LandingSurfaces, place: IVec2, index: usize) -> HeightCell {
        let middle = (place.as_vec2() + 0.5) * f32::from(CELL_YARDS);
        let ground = find_ground(&surfaces.geometry, place, middle);
        let roof = surfaces.has_buildings.then(|| find_roof(&surfaces.geometry, place, middle));
        let mut cell = roof.flatten().filter(|roof| roof.height > ground.height).unwrap_or(ground);
        let slope = cell.slope.clamp_length_max(STEEPEST_SLOPE);
        cell.slope = if slope.is_finite() { slope } else { Vec2::ZERO };
        // The first fill pads the table with this cell. Its place maps to no other entry, so the
        // copies are never taken for hits.
        self.cells.resize((SIDE * SIDE) as usize, cell);
        self.cells[index] = cell;
        cell
    }
}

/// The top of the terrain or its liquid, with its mean slope over a yard.
fn find_ground(geometry: &Geometry, place: IVec2, middle: Vec2) -> HeightCell {
    let height = |point| geometry.terrain.top_height(point).unwrap_or(f32::NEG_INFINITY);
    let rise = |axis: Vec2| height(middle + axis / 2.0) - height(middle - axis / 2.0);
    HeightCell { place, height: height(middle), slope: Vec2::new(rise(Vec2::X), rise(Vec2::Y)) }
}

fn find_roof(geometry: &Geometry, place: IVec2, middle: Vec2) -> Option<HeightCell> {
    let column = Bounds { min: middle.extend(f32::MIN), max: middle.extend(f32::MAX) };
    let mut top = f32::NEG_INFINITY;
    geometry.visit_buildings(column, |_, placed| top = top.max(placed.bounds.max.z));
    let ray = Ray::new(middle.extend(top + 1.0), Vec3::NEG_Z, 0.0..=f32::INFINITY)?;
    let hit = geometry.raycast(&ray, FaceKinds::BUILDINGS, |_| true)?;

    let [a, b, c] = hit.face.corners_from(ray.origin());
    let normal = (b - a).cross(c - a);
    let height = ray.point_at(hit.intersection.distance).z;
    Some(HeightCell { place, height, slope: -normal.truncate() / normal.z })
}
