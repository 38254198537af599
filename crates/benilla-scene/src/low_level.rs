//! What a planner reads of a scene, beyond the scene's own methods. Start at
//! [`Scene::tables`](crate::Scene::tables).

pub use crate::bounds::scale_of;
pub use crate::building::{BuildingData, GroupBounds};
pub use crate::frustum::Frustum;
pub use crate::geometry::face::{BuildingFace, Face, FaceKinds, GridVertex, RayHit, TerrainFace};
pub use crate::geometry::ray::{Intersection, Ray};
pub use crate::geometry::{Geometry, QueryBuffers};
pub use crate::horizon::{HorizonPatch, HorizonPatches};
pub use crate::instance::PlacedInstance;
pub use crate::instance_grid::{GridMember, InstanceGrid};
pub use crate::instance_table::InstanceTable;
pub use crate::lights::{LightTable, ShownLights};
pub use crate::liquid::InLiquid;
pub use crate::model::{ModelData, rank};
pub use crate::placed_building::PlacedBuilding;
pub use crate::pose::Poser;
pub use crate::room_fog::RoomFog;
pub use crate::scene::{Scene, Tables};
pub use crate::shared::{Shared, WeakShared};
pub use crate::simulation::clouds::{CloudField, CloudRow, CloudStrip};
pub use crate::simulation::discs::disc_in_view;
pub use crate::simulation::fade::Weighted;
pub use crate::simulation::glare::GlareSprite;
pub use crate::simulation::precipitation::{Precipitation, Raindrop, Snowflake, Splash};
pub use crate::simulation::sky::SkySnapshot;
pub use crate::simulation::stars::Star;
pub use crate::simulation::view_cone::ViewCone;
pub use crate::simulation::{Simulation, Snapshot};
pub use crate::slots::{SceneObject, Slots};
pub use crate::sphere::Sphere;
pub use crate::surroundings::Surroundings;
pub use crate::terrain::Terrain;
pub use crate::texture::TextureData;
pub use crate::texture_blocks::TextureBlocks;
pub use crate::tile::{ChunkRevisions, ChunkSummary, WeldedChunk};
pub use crate::visibility::{InstancePlace, Sight, Visibility};
pub use crate::whereabouts::Whereabouts;
