//! benilla's retained scene: what exists, how it moves in time, and questions about it.
//!
//! A [`Scene`] holds what can be drawn, and a [`View`] says how to look at it. All input is checked
//! here, once. Most programs depend on the `benilla` crate, which re-exports what they need of this.

mod animation;
mod animator;
mod appearance;
pub mod art;
mod boom;
mod bounds;
mod brush;
mod building;
mod camera;
mod carried;
pub mod check;
mod chunk;
mod clutter;
mod directional_lights;
mod effect_index;
mod error;
mod frustum;
mod geometry;
mod horizon;
mod instance;
mod instance_grid;
mod instance_lights;
mod instance_table;
mod light_set;
mod lights;
pub mod limits;
mod lines;
mod liquid;
pub mod low_level;
mod marks;
mod model;
mod name;
mod normals;
mod outline;
mod overlays;
mod picking;
mod placed_building;
mod portal;
mod pose;
pub mod procedural;
mod rig;
mod room_fog;
mod scene;
mod shared;
mod simulation;
pub mod sky;
mod slots;
mod sphere;
mod surroundings;
mod terrain;
mod text;
mod texture;
mod texture_blocks;
mod tile;
mod tufts;
mod view;
mod visibility;
mod wader;
mod whereabouts;

pub use animation::{Bone, Motion, Playback, Sequence, Track};
pub use animator::Animator;
pub use appearance::Appearance;
pub use art::Art;
pub use benilla_frame::codes::Coordinates;
pub use benilla_frame::{BlockFormat, Samples, Size, Wrap};
pub use benilla_math::water::Liquid as LiquidKind;
pub use boom::Boom;
pub use bounds::Bounds;
pub use brush::Brush;
pub use building::{Building, BuildingDesc, Group, GroupBatch, GroupVertex, Pool, Reflection};
pub use camera::{Camera, Lens};
pub use chunk::{Chunk, Layer, MAP_TEXELS, ShadowMap, VertexColors, Weights};
pub use clutter::{Clutter, ClutterSet};
pub use error::Error;
pub use geometry::hit::{Hit, HitRules, HitTarget};
pub use geometry::ray::Ray;
pub use horizon::HorizonTile;
pub use instance::{InBuilding, Instance, InstanceId, InstanceKind, InstanceLight, Parent};
pub use lights::LightId;
pub use lines::{LineStyle, Lines, LinesId};
pub use liquid::{InLiquid, Liquid, LiquidPoint};
pub use marks::{Effect, GroundEffect, Mark, MarkId, Quad};
pub use model::{
    AttachmentId, AttachmentPoint, Batch, BatchSorting, CameraRole, CollisionMesh,
    DirectionalLight, Emitter, EmitterShape, Material, Model, ModelCamera, ModelDesc, ModelEvent,
    ModelLight, PartId, Ribbon, RibbonLayer, Stage, TextureSlot, Vertex,
};
pub use name::Name;
pub use outline::Outline;
pub use overlays::{Overlays, Selection};
pub use placed_building::{BuildingId, BuildingStyle};
pub use portal::Portal;
pub use rig::{Rig, RigId, TintTable};
pub use room_fog::{BlendedFog, GroupFog};
pub use scene::{AnimationEvent, Scene};
pub use slots::Handle;
pub use text::{Font, PlacedGlyph, Text};
pub use texture::Texture;
pub use texture_blocks::BlockAlpha;
pub use tile::Tile;
pub use tufts::PlacedTuft;
pub use view::{Glow, Overrides, PlayerMotion, Show, View};
pub use wader::Wader;
