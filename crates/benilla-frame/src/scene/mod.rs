//! The retained scene. Everything is checked as it comes in, so the planner trusts it.

pub(crate) mod animation;
pub(crate) mod art;
mod building;
mod chunk;
mod horizon;
mod index;
mod instance;
mod lettering;
mod light_set;
mod lights;
mod liquid;
mod marks;
mod model;
mod pool;
mod rig;
pub(crate) mod shared;
mod site;
mod terrain;
mod texture;
mod tile;

use std::time::Duration;

pub use animation::{Bone, Motion, Playback, Sequence, Track};
pub use art::Art;
pub use benilla_math::codes::Coordinates;
use benilla_math::grid::TileId;
pub use benilla_math::water::Liquid as LiquidKind;
pub use building::{Building, BuildingDesc, Group, GroupBatch, GroupFog, GroupVertex, Pool};
pub use chunk::{Chunk, Layer, MAP_TEXELS, ShadowMap, Weights};
use glam::Vec3;
pub use horizon::HorizonTile;
pub(crate) use instance::Standing;
pub use instance::{Instance, InstanceId, InstanceLight};
pub use lights::LightId;
pub use liquid::{Liquid, LiquidPoint};
pub use marks::{Effect, GroundEffect, Mark, MarkId, Name, Quad};
pub(crate) use model::rank;
pub use model::{Batch, BatchSorting, Material, Model, ModelDesc, ModelLight, Stage, Vertex};
pub use pool::Handle;
pub use rig::{Rig, RigId, TintTable};
pub use site::BuildingId;
pub(crate) use site::{Floor, Site};
pub use texture::Texture;
pub use tile::Tile;
pub(crate) use tile::{Placed, Revisions, Summary};

use crate::sky::Sky;
use crate::unique;

/// Everything that can be drawn. It knows no device: any number of renderers can draw it, and it
/// outlives the loss of one.
#[derive(Debug, Default)]
pub struct Scene {
    /// The daylight, and what the sky is made of.
    pub sky: Sky,
    /// The textures of liquids and decals.
    pub art: Art,
    pub(crate) terrain: terrain::Terrain,
    pub(crate) horizon: rustc_hash::FxHashMap<TileId, horizon::Patches>,
    pub(crate) lights: lights::Lights,
    pub(crate) instances: instance::Instances,
    pub(crate) sites: pool::Pool<Building, Site>,
    pub(crate) rigs: pool::Pool<Rig>,
    pub(crate) marks: pool::Pool<Mark>,
    tints: TintTable,
    time: Duration,
    /// A new number whenever much memory may have been let go, so that planners follow at once.
    pub(crate) removals: u64,
}

/// A liquid that holds a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InLiquid {
    /// What it is.
    pub kind: LiquidKind,
    /// The height of its surface there.
    pub surface: f32,
}

impl InLiquid {
    fn test(kind: LiquidKind, surface: f32, point: Vec3) -> Option<Self> {
        kind.covers(point.z, surface).then_some(Self { kind, surface })
    }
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
        self.instances.advance(time, &mut self.lights);
    }

    /// The liquid that `point` is in, of the terrain or of a building.
    pub fn liquid_at(&self, point: Vec3) -> Option<InLiquid> {
        let pool = || self.sites.iter().find_map(|(_, site)| site.liquid_at(point));
        self.terrain.liquid_at(point).or_else(pool)
    }

    fn note_removal(&mut self) {
        self.removals = unique();
    }
}
