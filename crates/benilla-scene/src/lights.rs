//! Point lights: the table, and the index that finds those near a point.

use benilla_frame::unique;
use benilla_math::light::{Nearest, PointLight, is_chunk_candidate, is_model_candidate};
use glam::{IVec2, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::light_set::{LightSearch, LightSet};
use crate::slots::{Handle, SceneObject, Slots};
use crate::{check, limits};

/// The handle of a point light in a scene.
pub type LightId = Handle<PointLight>;

/// The width of a cell of the index: a typical search visits two or three on each axis.
const CELL_SIZE: f32 = 64.0;
/// Lights of a longer range than this are offered to every model. The others reach no farther than
/// the cells next to their own, with a yard to spare for rounding.
const INDEXED_RANGE: f32 = CELL_SIZE - 1.0;
/// The side of [`CellRevisions`], in cells.
const REVISION_CELLS: usize = 32;

impl SceneObject for PointLight {
    const NAME: &'static str = "light";
    const PLURAL: &'static str = "lights";
    const LIMIT: usize = limits::LIGHTS;
}

/// A scene's point lights, with an index that finds those near a point.
#[derive(Debug, Default)]
pub struct LightTable {
    pub(crate) slots: Slots<PointLight>,
    /// The lights by slot, as the device gets them. A free slot keeps its last light, which nothing
    /// chooses.
    pub table: Vec<PointLight>,
    cells: FxHashMap<IVec2, LightSet>,
    /// The lights whose range is longer than [`INDEXED_RANGE`]. They are in `cells` too.
    far_reaching: LightSet,
    /// A new number whenever the table changes.
    pub revision: u64,
    /// A new number whenever a light comes, goes or moves, so that a choice of lights may change.
    pub placement: u64,
    cell_revisions: CellRevisions,
    /// The last `placement` at which a light of `far_reaching` came, went or moved.
    far_placement: u64,
}

/// For each cell, the last [`LightTable::placement`] at which a light came, went or moved in it or
/// next to it. The grid repeats across the world, so cells that are far apart share an entry.
#[derive(Debug, Default)]
struct CellRevisions(Box<[[u64; REVISION_CELLS]; REVISION_CELLS]>);

impl CellRevisions {
    #[inline]
    fn get(&self, cell: IVec2) -> u64 {
        self.0[Self::wrap(cell.x)][Self::wrap(cell.y)]
    }

    fn set_around(&mut self, cell: IVec2, revision: u64) {
        for x in cell.x - 1..=cell.x + 1 {
            for y in cell.y - 1..=cell.y + 1 {
                self.0[Self::wrap(x)][Self::wrap(y)] = revision;
            }
        }
    }

    #[inline]
    fn wrap(coordinate: i32) -> usize {
        coordinate.rem_euclid(REVISION_CELLS as i32) as usize
    }
}

#[inline]
fn cell(position: Vec3) -> IVec2 {
    (Vec3A::from(position) / CELL_SIZE).floor().truncate().as_ivec2()
}

#[inline]
fn distance_squared_to_cell(point: Vec3, cell: IVec2) -> f32 {
    let low = cell.as_vec2() * CELL_SIZE;
    let point = point.truncate();
    point.max(low).min(low + CELL_SIZE).distance_squared(point)
}

impl LightTable {
    pub(crate) fn check(light: &PointLight) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "light", why);
        require(limits::is_position(light.position), "it is not at a position in the world")?;
        require(light.color.is_finite(), "its colour is not finite")?;
        require(light.range >= 0.0, "its range is not a distance")
    }

    pub(crate) fn check_room(&self, more: usize) -> Result<(), Error> {
        self.slots.check_room(more)
    }

    pub(crate) fn add(&mut self, light: PointLight) -> Result<LightId, Error> {
        Self::check(&light)?;
        let id = self.slots.insert(light)?;
        self.table.resize(self.table.len().max(id.index() + 1), light);
        self.table[id.index()] = light;
        self.revision = unique();
        self.index(id, &light);
        Ok(id)
    }

    pub(crate) fn set(&mut self, id: LightId, light: PointLight) -> Result<(), Error> {
        Self::check(&light)?;
        let old = std::mem::replace(self.slots.get_mut(id)?, light);
        if old != light {
            self.table[id.index()] = light;
            self.revision = unique();
        }
        if (old.position, old.range) == (light.position, light.range) {
            return Ok(());
        }
        if old.range.max(light.range) <= INDEXED_RANGE
            && cell(old.position) == cell(light.position)
            && let Some(set) = self.cells.get_mut(&cell(light.position))
        {
            set.note_move();
            self.note_placement(&light);
        } else {
            self.unindex(id, &old);
            self.index(id, &light);
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: LightId) -> Result<PointLight, Error> {
        let light = self.slots.remove(id)?;
        self.unindex(id, &light);
        Ok(light)
    }

    fn index(&mut self, id: LightId, light: &PointLight) {
        let slot = id.index() as u32;
        self.cells.entry(cell(light.position)).or_default().insert(slot);
        if light.range > INDEXED_RANGE {
            self.far_reaching.insert(slot);
        }
        self.note_placement(light);
    }

    fn unindex(&mut self, id: LightId, light: &PointLight) {
        let slot = id.index() as u32;
        let cell = cell(light.position);
        if let Some(set) = self.cells.get_mut(&cell) {
            set.remove(slot);
            if set.is_empty() {
                self.cells.remove(&cell);
            }
        }
        self.far_reaching.remove(slot);
        self.note_placement(light);
    }

    /// Outdates the choices that a light may be part of, as it comes or goes.
    fn note_placement(&mut self, light: &PointLight) {
        self.placement = unique();
        self.cell_revisions.set_around(cell(light.position), self.placement);
        if light.range > INDEXED_RANGE {
            self.far_placement = self.placement;
        }
    }
}

/// A value that changes whenever the choice of lights at one place may. Lights that move far from
/// that place seldom change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LocalRevision {
    placement: u64,
    hidden: u64,
}

/// The lights of a table that one view may choose from.
#[derive(Clone, Copy, Debug)]
pub struct ShownLights<'a> {
    pub(crate) table: &'a LightTable,
    /// The slots of the lights that are left out, in order.
    pub(crate) hidden: &'a [u32],
    /// A new number whenever `hidden` changes.
    pub(crate) hidden_revision: u64,
    /// A new number whenever a choice of lights may change, anywhere.
    pub revision: u64,
}

impl ShownLights<'_> {
    /// The revision of what [`Self::for_chunk`] gives for these arguments.
    #[inline]
    pub fn chunk_revision(&self, anchor: Vec3, reach: f32) -> LocalRevision {
        let placement = if reach <= INDEXED_RANGE {
            self.table.cell_revisions.get(cell(anchor))
        } else {
            self.table.placement
        };
        LocalRevision { placement, hidden: self.hidden_revision }
    }

    /// The revision of what [`Self::for_model`] gives for this origin.
    #[inline]
    pub fn model_revision(&self, origin: Vec3) -> LocalRevision {
        let placement = self.table.cell_revisions.get(cell(origin)).max(self.table.far_placement);
        LocalRevision { placement, hidden: self.hidden_revision }
    }

    /// Searches at least the lights within `reach` of `from` on both horizontal axes.
    fn search<F>(&self, from: Vec3, reach: f32, is_candidate: F) -> LightSearch<'_, F>
    where
        F: Fn(&PointLight) -> bool,
    {
        let LightTable { table, cells, .. } = self.table;
        let hidden = self.hidden;
        let mut search =
            LightSearch { table, hidden, from, is_candidate, nearest: Nearest::default() };
        // The yard more covers the rounding of the box's corners.
        let low = cell(from - reach - 1.0);
        let high = cell(from + reach + 1.0);
        let cells_in_reach = (high.as_vec2() - low.as_vec2() + 1.0).element_product();
        if cells.is_empty() || (reach > INDEXED_RANGE && cells_in_reach > cells.len() as f32) {
            cells.values().for_each(|set| search.visit(set));
            return search;
        }
        // The lights of the point's own cell are often nearer than the whole of another cell.
        let own = cell(from);
        if let Some(set) = cells.get(&own) {
            search.visit(set);
        }
        for x in low.x..high.x + 1 {
            for y in low.y..high.y + 1 {
                let other = IVec2::new(x, y);
                if other != own
                    && search.nearest.would_take(0, distance_squared_to_cell(from, other))
                    && let Some(set) = cells.get(&other)
                {
                    search.visit(set);
                }
            }
        }
        search
    }

    /// The three lights of the chunk at `anchor`, of those within `reach` of it.
    pub fn for_chunk(&self, anchor: Vec3, reach: f32) -> Nearest {
        self.search(anchor, reach, |light| is_chunk_candidate(anchor, reach, light.position))
            .nearest
    }

    /// The three lights of a model whose origin is at `origin`.
    pub fn for_model(&self, origin: Vec3) -> Nearest {
        let mut search =
            self.search(origin, INDEXED_RANGE, |light| is_model_candidate(origin, light));
        search.visit(&self.table.far_reaching);
        search.nearest
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_moving_light_outdates_only_the_choices_that_it_may_reach() {
        // Whether a model and a chunk at the origin must choose again.
        let outdates = |north: f32, range: f32, chunk_reach: f32| {
            let light = |up| PointLight { position: vec3(north, 0.0, up), color: Vec3::ONE, range };
            let revisions = |table: &LightTable| {
                let shown = ShownLights { table, hidden: &[], hidden_revision: 0, revision: 0 };
                [shown.model_revision(Vec3::ZERO), shown.chunk_revision(Vec3::ZERO, chunk_reach)]
            };
            let mut table = LightTable::default();
            let id = table.add(light(0.0)).unwrap();
            let before = revisions(&table);
            table.set(id, light(1.0)).unwrap();
            let after = revisions(&table);
            [before[0] != after[0], before[1] != after[1]]
        };
        assert_eq!(outdates(-30.0, 48.0, 35.0), [true, true]);
        assert_eq!(outdates(200.0, 48.0, 35.0), [false, false]);
        assert_eq!(outdates(200.0, 300.0, 35.0), [true, false]);
        assert_eq!(outdates(200.0, 48.0, 300.0), [false, true]);
    }
}
