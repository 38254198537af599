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
        match region.cells.iter_mut().find(|cell| cell.at == at) {
            Some(cell) => {
                cell.bounds = cell.bounds.union(bounds);
                cell.members.push(member);
            }
            None => region.cells.push(Cell { at, bounds, members: vec![member] }),
        }
    }

    pub fn remove(&mut self, member: &Member) {
        let (key, at) = place(member);
        let Some(region) = self.regions.get_mut(&key) else { return };
        region.cells.retain_mut(|cell| {
            if cell.at == at {
                cell.members.retain(|other| other.slot != member.slot);
            }
            !cell.members.is_empty()
        });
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
