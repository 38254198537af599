//! A two-level grid of spheres, so that instances out of view cost next to nothing.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::frustum::Frustum;

/// The side of a cell, in yards.
const CELL_SIZE: f32 = 64.0;
/// The side of a region, in cells.
const REGION_CELLS: i32 = 8;

/// An instance as the grid holds it.
#[derive(Clone, Copy, Debug)]
pub struct GridMember {
    /// The centre of a sphere in the world that holds the instance.
    pub center: Vec3,
    /// The radius of that sphere.
    pub radius: f32,
    /// The horizontal distance from the eye beyond which the instance has faded away.
    pub shows_within: f32,
    /// The instance's slot in its table.
    pub slot: u32,
}

impl GridMember {
    fn cell(&self) -> IVec2 {
        (self.center.truncate() / CELL_SIZE).floor().as_ivec2()
    }

    fn region(&self) -> IVec2 {
        self.cell().div_euclid(IVec2::splat(REGION_CELLS))
    }
}

/// Finds the instances in a frustum.
///
/// A sphere belongs to the cell under its centre. The boxes of that cell and its region grow to
/// hold it, and do not shrink until they are empty.
#[derive(Debug, Default)]
pub struct InstanceGrid {
    regions: FxHashMap<IVec2, GridRegion>,
    /// By slot, the index of each member in its cell, so that removing one needs no search.
    index_in_cell: Vec<usize>,
    /// The memory of the last cell and region to be emptied, so that a lone instance can move
    /// without allocating.
    spare_members: Vec<GridMember>,
    spare_cells: Vec<GridCell>,
}

#[derive(Debug, Default)]
struct GridRegion {
    bounds: Bounds,
    cells: Vec<GridCell>,
}

impl GridRegion {
    fn find(&self, coordinates: IVec2) -> Option<usize> {
        self.cells.iter().position(|cell| cell.coordinates == coordinates)
    }
}

#[derive(Debug)]
struct GridCell {
    coordinates: IVec2,
    bounds: Bounds,
    members: Vec<GridMember>,
}

impl InstanceGrid {
    pub(crate) fn insert(&mut self, member: GridMember) {
        let bounds = Bounds::around(member.center, member.radius);
        let region = self.regions.entry(member.region()).or_insert_with(|| GridRegion {
            cells: std::mem::take(&mut self.spare_cells),
            ..GridRegion::default()
        });
        region.bounds = region.bounds.union(bounds);
        let coordinates = member.cell();
        let cell = match region.find(coordinates) {
            Some(index) => &mut region.cells[index],
            None => {
                let members = std::mem::take(&mut self.spare_members);
                region.cells.push_mut(GridCell { coordinates, bounds, members })
            }
        };
        let slot = member.slot as usize;
        self.index_in_cell.resize(self.index_in_cell.len().max(slot + 1), 0);
        self.index_in_cell[slot] = cell.members.len();
        cell.bounds = cell.bounds.union(bounds);
        cell.members.push(member);
    }

    pub(crate) fn remove(&mut self, member: &GridMember) {
        let Some(region) = self.regions.get_mut(&member.region()) else { return };
        let Some(cell) = region.find(member.cell()) else { return };
        let members = &mut region.cells[cell].members;
        let index = self.index_in_cell[member.slot as usize];
        members.swap_remove(index);
        if let Some(moved) = members.get(index) {
            self.index_in_cell[moved.slot as usize] = index;
        }
        if members.is_empty() {
            self.spare_members = region.cells.swap_remove(cell).members;
        }
        if region.cells.is_empty() {
            self.spare_cells = std::mem::take(&mut region.cells);
            self.regions.remove(&member.region());
        }
    }

    /// Visits each member whose sphere the frustum sees, in no particular order.
    pub fn visit_visible(&self, frustum: &Frustum, mut visit: impl FnMut(&GridMember)) {
        for region in self.regions.values().filter(|region| frustum.sees(region.bounds)) {
            for cell in region.cells.iter().filter(|cell| frustum.sees(cell.bounds)) {
                for member in &cell.members {
                    if frustum.sees_sphere(member.center, member.radius) {
                        visit(member);
                    }
                }
            }
        }
    }
}
