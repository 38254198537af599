//! The retained scene. Everything is checked as it comes in, so the planner trusts it.

mod buildings;
mod horizon;
mod instances;
mod lights;
mod marks;
mod rigs;
mod terrain;

use std::time::Duration;

use benilla_frame::unique;
use benilla_math::grid::TileId;
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::art::Art;
use crate::building::Building;
use crate::horizon::HorizonPatches;
use crate::instance_lights::InstanceLights;
use crate::instance_table::InstanceTable;
use crate::lights::LightTable;
use crate::liquid::InLiquid;
use crate::marks::Mark;
use crate::placed_building::PlacedBuilding;
use crate::rig::{Rig, TintTable};
use crate::sky::Sky;
use crate::slots::Slots;
use crate::terrain::Terrain;

/// Everything that can be drawn. It knows no device: any number of renderers can draw it, and it
/// outlives the loss of one.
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
    rigs: Slots<Rig>,
    marks: Slots<Mark>,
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

    /// Sets that time, forwards or backwards. The hour of the day is the view's.
    pub fn set_time(&mut self, time: Duration) {
        self.time = time;
        self.advance_model_lights();
    }

    /// The liquid that `point` is in, of the terrain or of a building.
    pub fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        let pool = || self.buildings.iter().find_map(|(_, placed)| placed.liquid_at(point));
        self.terrain.liquid_at(point).or_else(pool)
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
            removals: self.removals,
        }
    }

    fn note_removal(&mut self) {
        self.removals = unique();
    }
}
