//! The methods of a scene for buildings.

use benilla_math::color::{Rgb8, to_bytes};
use benilla_math::model::Receiver;
use glam::{Affine3A, Vec3};

use crate::building::Building;
use crate::error::Error;
use crate::instance::InstanceLight;
use crate::model::rank;
use crate::placed_building::{BuildingId, Floor, PlacedBuilding};
use crate::scene::Scene;
use crate::{check, limits};

/// A unit's floor is looked for from this far above its feet, which rounding may put under it.
const STEP_HEIGHT: f32 = 0.5;

/// Buildings.
impl Scene {
    /// Places a building. `transform` takes its model space to the world.
    pub fn add_building(
        &mut self,
        building: Building,
        transform: Affine3A,
    ) -> Result<BuildingId, Error> {
        let sane = limits::is_transform(&transform) && transform.matrix3.determinant() > 1e-12;
        check::require(sane, "building", "its transform is out of bounds, flat or mirrored")?;
        let groups = building.0.extents.iter().map(|extent| extent.mesh.transformed(&transform));
        self.buildings.insert(PlacedBuilding {
            inverse: transform.inverse(),
            bounds: building.bounds().transformed(&transform),
            groups: groups.collect(),
            rank: rank([transform.translation.into()]) ^ building.0.rank,
            building,
            transform,
        })
    }

    /// A building, with its transform.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene.
    pub fn building(&self, id: BuildingId) -> Result<(&Building, Affine3A), Error> {
        let placed = self.buildings.get(id)?;
        Ok((&placed.building, placed.transform))
    }

    /// Every building, with its transform.
    pub fn buildings(&self) -> impl Iterator<Item = (BuildingId, &Building, Affine3A)> {
        self.buildings.iter().map(|(id, placed)| (id, &placed.building, placed.transform))
    }

    /// Removes a building.
    pub fn remove_building(&mut self, id: BuildingId) -> Result<Building, Error> {
        let placed = self.buildings.remove(id)?;
        self.note_removal();
        Ok(placed.building)
    }

    /// The height of the first surface at or below `point`, of terrain or of a building. A hole in
    /// the terrain is no surface.
    pub fn floor_height(&self, point: Vec3) -> Option<f32> {
        self.floor(point).map(|floor| floor.height).or_else(|| self.ground_below(point))
    }

    fn ground_below(&self, point: Vec3) -> Option<f32> {
        self.solid_ground_height(point.truncate()).filter(|&ground| ground <= point.z)
    }

    /// The light of a unit whose feet are at `point`: by the floor, or by the terrain's shadow.
    pub fn unit_light(&self, point: Vec3) -> InstanceLight {
        let receiver = Receiver::Unit;
        match self.floor(point + Vec3::Z * STEP_HEIGHT) {
            Some(floor) if floor.group.interior => {
                let [r, g, b, daylight] = to_bytes(floor.color);
                let (color, lamps) = (Rgb8::new(r, g, b), Default::default());
                InstanceLight::Indoors { color, receiver, daylight, lamps }
            }
            Some(_) => InstanceLight::Outdoors(receiver.intensity(false)),
            None => InstanceLight::Outdoors(receiver.intensity(self.is_shadowed(point.truncate()))),
        }
    }

    /// The building's surface below `point`, unless terrain comes first.
    pub fn floor(&self, point: Vec3) -> Option<Floor<'_>> {
        let floors = self.buildings.iter().filter_map(|(_, placed)| placed.floor(point));
        let floor = floors.max_by(|a, b| a.height.total_cmp(&b.height))?;
        self.ground_below(point).is_none_or(|ground| ground <= floor.height).then_some(floor)
    }
}
