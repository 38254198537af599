//! The methods of a scene for buildings.

use benilla_math::color::{Rgb8, from_bytes, to_bytes};
use benilla_math::model::Receiver;
use benilla_math::portal::UNIT_REACH;
use glam::{Affine3A, Vec3};

use crate::building::Building;
use crate::error::Error;
use crate::geometry::face::{Face, FaceKinds};
use crate::geometry::ray::Ray;
use crate::instance::InstanceLight;
use crate::placed_building::{BuildingId, Floor, PlacedBuilding, STEP_HEIGHT};
use crate::scene::Scene;

/// Buildings.
impl Scene {
    /// Places a building. `transform` takes its model space to the world.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the transform is out of bounds, flat or mirrored, and [`Error::Limit`]
    /// if the scene is full of buildings.
    pub fn add_building(
        &mut self,
        building: Building,
        transform: Affine3A,
    ) -> Result<BuildingId, Error> {
        PlacedBuilding::check_transform(&transform)?;
        let placed = PlacedBuilding::new(building, transform);
        let bounds = placed.outer_bounds;
        let id = self.buildings.insert(placed)?;
        self.building_index.insert(id, bounds);
        Ok(id)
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

    /// Removes a building, and gives it back. Its doodads stay, as ordinary instances.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene.
    pub fn remove_building(&mut self, id: BuildingId) -> Result<Building, Error> {
        let placed = self.buildings.remove(id)?;
        self.building_index.remove(id);
        self.note_removal();
        Ok(placed.building)
    }

    /// The height of the first surface at or below `point`, of terrain or of a building. A hole in
    /// the terrain is no surface.
    pub fn floor_height(&self, point: Vec3) -> Option<f32> {
        self.floor(point).map(|floor| floor.height).or_else(|| self.ground_below(point))
    }

    pub(crate) fn ground_below(&self, point: Vec3) -> Option<f32> {
        self.solid_ground_height(point.truncate()).filter(|&ground| ground <= point.z)
    }

    /// The light of a unit whose feet are at `point`: by the floor, or by the terrain's shadow.
    pub fn unit_light(&self, point: Vec3) -> InstanceLight {
        let receiver = Receiver::Unit;
        match self.floor(point + Vec3::Z * STEP_HEIGHT) {
            Some(floor) if floor.group.interior => {
                let [r, g, b, daylight] = to_bytes(floor.color);
                let color = Rgb8::new(r, g, b);
                InstanceLight::Indoors { color, receiver, daylight, lamps: Default::default() }
            }
            Some(_) => InstanceLight::Outdoors(receiver.intensity(false)),
            None => InstanceLight::Outdoors(receiver.intensity(self.is_shadowed(point.truncate()))),
        }
    }

    /// The first surface of a building at or below `point`, unless the terrain comes sooner.
    pub(crate) fn floor(&self, point: Vec3) -> Option<Floor<'_>> {
        let ray = Ray::down(point, UNIT_REACH)?;
        let hit = self.geometry().raycast(&ray, FaceKinds::BUILDINGS, |_| true)?;
        let Face::Building(face) = hit.face else { return None };
        let height = point.z - hit.intersection.distance.max(0.0);
        if self.ground_below(point).is_some_and(|ground| ground > height) {
            return None;
        }
        let [a, b, c] = face.vertices().map(|vertex| from_bytes(vertex.color));
        let weights = hit.intersection.weights;
        let color = a * weights.x + b * weights.y + c * weights.z;
        Some(Floor { group: face.group(), height, color })
    }
}
