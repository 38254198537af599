//! What a planner reads of a scene, beyond the scene's own methods. Start at
//! [`Scene::tables`](crate::Scene::tables).

pub use crate::bounds::scale_of;
pub use crate::building::{BuildingData, GroupBounds};
pub use crate::frustum::Frustum;
pub use crate::horizon::{HorizonPatch, HorizonPatches};
pub use crate::instance::PlacedInstance;
pub use crate::instance_grid::{GridMember, InstanceGrid};
pub use crate::instance_table::InstanceTable;
pub use crate::lights::LightTable;
pub use crate::liquid::InLiquid;
pub use crate::model::{ModelData, rank};
pub use crate::placed_building::{Floor, PlacedBuilding};
pub use crate::pose::Poser;
pub use crate::scene::{Scene, Tables};
pub use crate::shared::{Shared, WeakShared};
pub use crate::slots::{SceneObject, Slots};
pub use crate::sphere::Sphere;
pub use crate::terrain::Terrain;
pub use crate::texture::TextureData;
pub use crate::texture_blocks::TextureBlocks;
pub use crate::tile::{ChunkRevisions, ChunkSummary, WeldedChunk};
