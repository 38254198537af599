//! A two-level grid of spheres, so that instances out of view cost next to nothing.

use std::sync::OnceLock;

use glam::{IVec2, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::frustum::Frustum;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::geometry::ray::SlabRay;

/// The side of a cell, in yards.
const CELL_SIZE: f32 = 64.0;
/// The side of a region, in cells.
const REGION_CELLS: i32 = 8;
/// A cell with no more members than this is searched without a tree.
const FEW_MEMBERS: usize = 16;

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
    fn bounds(&self) -> Bounds {
        Bounds::around(self.center, self.radius)
    }

    fn cell(&self) -> IVec2 {
        (Vec3A::from(self.center) / CELL_SIZE).floor().truncate().as_ivec2()
    }

    fn region(&self) -> IVec2 {
        self.cell().div_euclid(IVec2::splat(REGION_CELLS))
    }
}

/// Finds the instances in a frustum, in a box or along a ray.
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
    /// The tree over the members, from the first query that needs it until the next change.
    tree: OnceLock<Bvh>,
}

impl GridCell {
    /// The tree whose items are places in `members`, if there are enough of them for one.
    fn tree(&self) -> Option<&Bvh> {
        let item =
            |(member, number): (&GridMember, u32)| BvhItem { number, bounds: member.bounds() };
        let build = || Bvh::new(self.members.iter().zip(0..).map(item));
        (self.members.len() > FEW_MEMBERS).then(|| self.tree.get_or_init(build))
    }
}

impl InstanceGrid {
    /// Puts `new` in the place of `old`, which is as it was added. Both have the same slot.
    #[inline]
    pub(crate) fn replace(&mut self, old: Option<GridMember>, new: Option<GridMember>) {
        if let (Some(old), Some(new)) = (old, new)
            && old.cell() == new.cell()
        {
            return self.move_within_cell(new);
        }
        if let Some(old) = old {
            self.remove(&old);
        }
        if let Some(new) = new {
            self.insert(new);
        }
    }

    fn move_within_cell(&mut self, member: GridMember) {
        let Some(region) = self.regions.get_mut(&member.region()) else { return };
        let Some(cell) = region.find(member.cell()) else { return };
        let cell = &mut region.cells[cell];
        region.bounds = region.bounds.union(member.bounds());
        cell.bounds = cell.bounds.union(member.bounds());
        cell.members[self.index_in_cell[member.slot as usize]] = member;
        cell.tree.take();
    }

    fn insert(&mut self, member: GridMember) {
        let bounds = member.bounds();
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
                region.cells.push_mut(GridCell {
                    coordinates,
                    bounds,
                    members,
                    tree: OnceLock::new(),
                })
            }
        };
        let slot = member.slot as usize;
        self.index_in_cell.resize(self.index_in_cell.len().max(slot + 1), 0);
        self.index_in_cell[slot] = cell.members.len();
        cell.bounds = cell.bounds.union(bounds);
        cell.members.push(member);
        cell.tree.take();
    }

    fn remove(&mut self, member: &GridMember) {
        let Some(region) = self.regions.get_mut(&member.region()) else { return };
        let Some(cell) = region.find(member.cell()) else { return };
        region.cells[cell].tree.take();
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

    /// Visits the slot of each member whose box touches `area`, in no particular order.
    pub(crate) fn visit_touching(&self, area: Bounds, mut visit: impl FnMut(u32)) {
        for region in self.regions.values().filter(|region| region.bounds.touches(area)) {
            for cell in region.cells.iter().filter(|cell| cell.bounds.touches(area)) {
                let mut test = |member: &GridMember| {
                    if member.bounds().touches(area) {
                        visit(member.slot);
                    }
                };
                match cell.tree() {
                    Some(tree) => tree.visit_near(area, |at| test(&cell.members[at as usize])),
                    None => cell.members.iter().for_each(test),
                }
            }
        }
    }

    /// Visits the slot of each member whose box `ray` enters within `far`, which `visit` may lower.
    pub(crate) fn cast(&self, ray: &SlabRay, far: &mut f32, mut visit: impl FnMut(u32, &mut f32)) {
        let mut test = |member: &GridMember, far: &mut f32| {
            if ray.entry(member.bounds(), *far).is_some() {
                visit(member.slot, far);
            }
        };
        for region in self.regions.values() {
            if ray.entry(region.bounds, *far).is_none() {
                continue;
            }
            for cell in &region.cells {
                if ray.entry(cell.bounds, *far).is_none() {
                    continue;
                }
                match cell.tree() {
                    Some(tree) => {
                        tree.cast(ray, far, |at, far| test(&cell.members[at as usize], far))
                    }
                    None => cell.members.iter().for_each(|member| test(member, far)),
                }
            }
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
