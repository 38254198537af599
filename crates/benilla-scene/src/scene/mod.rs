//! The retained scene. Everything is checked as it comes in, so the planner trusts it.

mod animation;
mod building_edits;
mod buildings;
mod cameras;
mod horizon;
mod instances;
mod lights;
mod lines;
mod marks;
mod one_shots;
mod rigs;
mod terrain;
mod terrain_edits;
mod waders;
mod walkers;

use std::time::Duration;

use benilla_frame::unique;
use benilla_math::grid::TileId;
use glam::Vec3;
use rustc_hash::FxHashMap;

pub use self::animation::AnimationEvent;
use crate::art::Art;
use crate::bounds::Bounds;
use crate::building::Building;
use crate::geometry::Geometry;
use crate::geometry::top_level::TopLevel;
use crate::horizon::HorizonPatches;
use crate::instance::InstanceId;
use crate::instance_lights::InstanceLights;
use crate::instance_table::InstanceTable;
use crate::lights::LightTable;
use crate::lines::Lines;
use crate::liquid::InLiquid;
use crate::marks::Mark;
use crate::placed_building::PlacedBuilding;
use crate::rig::{Rig, TintTable};
use crate::sky::Sky;
use crate::slots::Slots;
use crate::terrain::Terrain;
use crate::wader::Wader;

/// A point this far above a pool, and so perhaps outside its building's box, is still in it.
const POOL_REACH: f32 = 0.01;

/// Everything that can be drawn. It knows no device: any number of renderers can draw it, and it
/// outlives the loss of one.
///
/// ```
/// use benilla_math::grid::ChunkId;
/// use benilla_scene::{Chunk, Scene};
///
/// let mut scene = Scene::new();
/// let id = ChunkId::new(512, 512).unwrap();
/// scene.set_chunk(id, Chunk::flat(3.0))?;
/// assert_eq!(scene.ground_height(id.center().as_vec2()), Some(3.0));
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Scene {
    /// The daylight, and what the sky is made of.
    pub sky: Sky,
    /// The textures of liquids and decals.
    pub art: Art,
    terrain: Terrain,
    horizon: FxHashMap<TileId, HorizonPatches>,
    lights: LightTable,
    instances: InstanceTable,
    instance_lights: InstanceLights,
    buildings: Slots<Building, PlacedBuilding>,
    /// Finds the placed buildings by their boxes.
    building_index: TopLevel<Building>,
    rigs: Slots<Rig>,
    marks: Slots<Mark>,
    lines: Slots<Lines>,
    waders: FxHashMap<InstanceId, Wader>,
    tints: TintTable,
    time: Duration,
    /// See [`Tables::removals`].
    removals: u64,
}

/// A scene's objects, with what it has derived from them, as a planner reads them.
#[derive(Clone, Copy, Debug)]
pub struct Tables<'a> {
    /// The tiles.
    pub terrain: &'a Terrain,
    /// The horizon's patches, by tile.
    pub horizon: &'a FxHashMap<TileId, HorizonPatches>,
    /// The point lights.
    pub lights: &'a LightTable,
    /// The instances of models.
    pub instances: &'a InstanceTable,
    /// The placed buildings.
    pub buildings: &'a Slots<Building, PlacedBuilding>,
    /// The rigs.
    pub rigs: &'a Slots<Rig>,
    /// The decals, names and effects.
    pub marks: &'a Slots<Mark>,
    /// The sets of lines.
    pub lines: &'a Slots<Lines>,
    /// A new number whenever much memory may have been let go, so that planners follow at once.
    pub removals: u64,
}

impl Scene {
    /// An empty scene under the built-in day cycle.
    pub fn new() -> Self {
        Self::default()
    }

    /// The time that drives animation, water, clouds and weather. It starts at zero.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Sets the scene's time, forwards or backwards. The hour of the day is the view's.
    pub fn set_time(&mut self, time: Duration) {
        self.time = time;
        self.advance_model_lights();
    }

    /// The liquid that `point` is in, of the terrain or of a building.
    pub fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        self.terrain.liquid_at(point).or_else(|| self.pool_at(point))
    }

    /// The pool that holds `point`. Where several buildings have one, the first building's counts.
    fn pool_at(&self, point: Vec3) -> Option<InLiquid> {
        let mut first_slot = usize::MAX;
        let mut pool = None;
        self.geometry().visit_buildings(Bounds::around(point, POOL_REACH), |id, placed| {
            if id.index() < first_slot
                && let Some(liquid) = placed.liquid_at(point)
            {
                first_slot = id.index();
                pool = Some(liquid);
            }
        });
        pool
    }

    /// The index of the scene's triangles, which finds those in a box or along a ray.
    #[inline]
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry {
            terrain: &self.terrain,
            buildings: &self.buildings,
            top_level: &self.building_index,
            instances: &self.instances,
        }
    }

    /// The scene's tables, for a planner. Other programs have no need of them.
    #[inline]
    pub fn tables(&self) -> Tables<'_> {
        let Self { terrain, horizon, lights, instances, buildings, rigs, marks, .. } = self;
        Tables {
            terrain,
            horizon,
            lights,
            instances,
            buildings,
            rigs,
            marks,
            lines: &self.lines,
            removals: self.removals,
        }
    }

    fn note_removal(&mut self) {
        self.removals = unique();
    }
}
