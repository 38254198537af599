//! A two-level grid of spheres, so that what is out of view costs next to nothing.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::Bounds;
use crate::camera::Frustum;

const CELL_SIZE: f32 = 64.0;
const REGION_CELLS: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub center: Vec3,
    pub radius: f32,
    /// Farther than this from the eye, horizontally, it has faded away.
    pub shows_within: f32,
    pub slot: u32,
}

/// A sphere belongs to the cell under its centre. Boxes grow to hold it, until they are empty.
#[derive(Debug, Default)]
pub(crate) struct Index {
    regions: FxHashMap<IVec2, Region>,
    /// By slot, the place of each member in its cell, so that removing one needs no search.
    places: Vec<usize>,
}

#[derive(Debug, Default)]
struct Region {
    bounds: Bounds,
    cells: Vec<Cell>,
}

#[derive(Debug)]
struct Cell {
    at: IVec2,
    bounds: Bounds,
    members: Vec<Member>,
}

fn place(member: &Member) -> (IVec2, IVec2) {
    let cell = (member.center.truncate() / CELL_SIZE).floor().as_ivec2();
    (cell.div_euclid(IVec2::splat(REGION_CELLS)), cell)
}

impl Index {
    pub fn insert(&mut self, member: Member) {
        let ((region, at), bounds) = (place(&member), Bounds::around(member.center, member.radius));
        let region = self.regions.entry(region).or_default();
        region.bounds = region.bounds.union(bounds);
        let known = region.cells.iter().position(|cell| cell.at == at);
        let cell = match known {
            Some(index) => &mut region.cells[index],
            None => region.cells.push_mut(Cell { at, bounds, members: Vec::new() }),
        };
        let slot = member.slot as usize;
        self.places.resize(self.places.len().max(slot + 1), 0);
        self.places[slot] = cell.members.len();
        cell.bounds = cell.bounds.union(bounds);
        cell.members.push(member);
    }

    pub fn remove(&mut self, member: &Member) {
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

    pub fn visible(&self, frustum: &Frustum, mut visit: impl FnMut(&Member)) {
        let regions = self.regions.values().filter(|region| frustum.sees(region.bounds));
        for cell in regions.flat_map(|region| &region.cells) {
            if frustum.sees(cell.bounds) {
                let members = cell.members.iter();
                members.filter(|it| frustum.sees_sphere(it.center, it.radius)).for_each(&mut visit);
            }
        }
    }
}
