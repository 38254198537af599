//! A placement of a map, with what it has put into a scene.

use benilla_math::grid::TileId;
use benilla_scene::{BuildingId, HitTarget, InstanceId};

use crate::Placement;

/// A doodad or a WMO of a map, and its handles in a scene.
///
/// A handle is stale if the host has since removed what it names.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedObject {
    /// The object as its file places it, whatever the host has done to it since.
    pub placement: Placement,
    /// The tiles in the scene that list the object, in map order. The one WMO of a map that has no
    /// terrain has none.
    pub tiles: Vec<TileId>,
    /// A WMO's building. A doodad has none, and nor has a WMO that could not be loaded.
    pub building: Option<BuildingId>,
    /// A doodad's one instance, the doodads inside a WMO, or the stand-in of a lost one.
    pub instances: Vec<InstanceId>,
}

impl PlacedObject {
    /// Whether what a ray has hit is the object, or a part of it.
    pub fn has(&self, target: HitTarget) -> bool {
        match target {
            HitTarget::Building { id, .. } | HitTarget::Pool { id, .. } => {
                self.building == Some(id)
            }
            HitTarget::Instance(id) => self.instances.contains(&id),
            HitTarget::Terrain { .. } | HitTarget::Liquid { .. } => false,
        }
    }
}
