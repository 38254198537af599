//! Point lights: the table, and the index that finds those near a point.

use benilla_frame::unique;
use benilla_math::light::{Nearest, PointLight, is_chunk_candidate, is_model_candidate};
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::light_set::{LightSet, Search};
use crate::slots::{Handle, SceneObject, Slots};
use crate::{check, limits};

/// The handle of a point light in a scene.
pub type LightId = Handle<PointLight>;

/// The width of a cell of the index: a typical search visits two or three on each axis.
const CELL_SIZE: f32 = 64.0;
/// Lights of a longer range than this are offered to every model.
const INDEXED_RANGE: f32 = 64.0;

impl SceneObject for PointLight {
    const NAME: &'static str = "light";
    const PLURAL: &'static str = "lights";
    const LIMIT: usize = limits::LIGHTS;
}

/// A scene's point lights, with an index that finds those near a point.
#[derive(Debug, Default)]
pub struct LightTable {
    pub(crate) pool: Slots<PointLight>,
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
}

fn cell(position: Vec3) -> IVec2 {
    (position.truncate() / CELL_SIZE).floor().as_ivec2()
}

impl LightTable {
    pub(crate) fn check(light: &PointLight) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "light", why);
        require(limits::is_position(light.position), "it is not at a position in the world")?;
        require(light.color.is_finite(), "its colour is not finite")?;
        require(light.range >= 0.0, "its range is not a distance")
    }

    pub(crate) fn check_room(&self, more: usize) -> Result<(), Error> {
        self.pool.check_room(more)
    }

    pub(crate) fn add(&mut self, light: PointLight) -> Result<LightId, Error> {
        Self::check(&light)?;
        let id = self.pool.insert(light)?;
        self.table.resize(self.table.len().max(id.index() + 1), light);
        self.table[id.index()] = light;
        self.revision = unique();
        self.index(id, &light);
        Ok(id)
    }

    pub(crate) fn set(&mut self, id: LightId, light: PointLight) -> Result<(), Error> {
        Self::check(&light)?;
        let old = std::mem::replace(self.pool.get_mut(id)?, light);
        if old != light {
            self.table[id.index()] = light;
            self.revision = unique();
        }
        if (old.position, old.range) != (light.position, light.range) {
            self.unindex(id, &old);
            self.index(id, &light);
        }
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: LightId) -> Result<PointLight, Error> {
        let light = self.pool.remove(id)?;
        self.unindex(id, &light);
        Ok(light)
    }

    fn index(&mut self, id: LightId, light: &PointLight) {
        let slot = id.index() as u32;
        self.cells.entry(cell(light.position)).or_default().insert(slot);
        if light.range > INDEXED_RANGE {
            self.far_reaching.insert(slot);
        }
        self.placement = unique();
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
        self.placement = unique();
    }
}

/// The lights of a table that one view may choose from.
#[derive(Clone, Copy, Debug)]
pub struct ShownLights<'a> {
    pub(crate) table: &'a LightTable,
    /// The slots of the lights that are left out, in order.
    pub(crate) hidden: &'a [u32],
    /// A new number whenever a choice of lights may change.
    pub revision: u64,
}

impl ShownLights<'_> {
    /// Searches at least the lights within `reach` of `from` on both horizontal axes.
    fn search<F>(&self, from: Vec3, reach: f32, is_candidate: F) -> Search<'_, F>
    where
        F: Fn(&PointLight) -> bool,
    {
        let LightTable { table, cells, .. } = self.table;
        let hidden = self.hidden;
        let mut search = Search { table, hidden, from, is_candidate, nearest: Nearest::default() };
        // The yard more covers the rounding of the box's corners.
        let low = cell(from - reach - 1.0);
        let high = cell(from + reach + 1.0);
        if (high.as_vec2() - low.as_vec2() + 1.0).element_product() > cells.len() as f32 {
            cells.values().for_each(|set| search.visit(set));
            return search;
        }
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                if let Some(set) = cells.get(&IVec2::new(x, y)) {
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
