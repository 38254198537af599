//! A two-level grid of spheres, so that what is out of view costs next to nothing.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;
use crate::frustum::Frustum;

const CELL_SIZE: f32 = 64.0;
const REGION_CELLS: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct GridMember {
    pub center: Vec3,
    pub radius: f32,
    /// Farther than this from the eye, horizontally, it has faded away.
    pub shows_within: f32,
    pub slot: u32,
}

/// A sphere belongs to the cell under its centre. Boxes grow to hold it, until they are empty.
#[derive(Debug, Default)]
pub struct InstanceGrid {
    regions: FxHashMap<IVec2, GridRegion>,
    /// By slot, the place of each member in its cell, so that removing one needs no search.
    places: Vec<usize>,
}

#[derive(Debug, Default)]
struct GridRegion {
    bounds: Bounds,
    cells: Vec<GridCell>,
}

#[derive(Debug)]
struct GridCell {
    at: IVec2,
    bounds: Bounds,
    members: Vec<GridMember>,
}

fn place(member: &GridMember) -> (IVec2, IVec2) {
    let cell = (member.center.truncate() / CELL_SIZE).floor().as_ivec2();
    (cell.div_euclid(IVec2::splat(REGION_CELLS)), cell)
}

impl InstanceGrid {
    pub fn insert(&mut self, member: GridMember) {
        let ((region, at), bounds) = (place(&member), Bounds::around(member.center, member.radius));
        let region = self.regions.entry(region).or_default();
        region.bounds = region.bounds.union(bounds);
        let known = region.cells.iter().position(|cell| cell.at == at);
        let cell = match known {
            Some(index) => &mut region.cells[index],
            None => region.cells.push_mut(GridCell { at, bounds, members: Vec::new() }),
        };
        let slot = member.slot as usize;
        self.places.resize(self.places.len().max(slot + 1), 0);
        self.places[slot] = cell.members.len();
        cell.bounds = cell.bounds.union(bounds);
        cell.members.push(member);
    }

    pub fn remove(&mut self, member: &GridMember) {
        let (key, at) = place(member);
        let Some(region) = self.regions.get_mut(&key) else { return };
        let Some(index) = region.cells.iter().position(|cell| cell.at == at) else { return };
        let members = &mut region.cells[index].members;
        let place = self.places[member.slot as usize];
        members.swap_remove(place);
        if let Some(moved) = members.get(place) {
            self.places[moved.slot as usize] = place;
        }
        if members.is_empty() {
            region.cells.swap_remove(index);
        }
        if region.cells.is_empty() {
            self.regions.remove(&key);
        }
    }

    pub fn visible(&self, frustum: &Frustum, mut visit: impl FnMut(&GridMember)) {
        let regions = self.regions.values().filter(|region| frustum.sees(region.bounds));
        for cell in regions.flat_map(|region| &region.cells) {
            if frustum.sees(cell.bounds) {
                let members = cell.members.iter();
                members.filter(|it| frustum.sees_sphere(it.center, it.radius)).for_each(&mut visit);
            }
        }
    }
}
