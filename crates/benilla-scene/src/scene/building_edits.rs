//! The methods of a scene that move and colour a building.

use benilla_math::light::PointLight;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::carried::{Carried, DoodadPlace};
use crate::error::Error;
use crate::instance::{Instance, InstanceId};
use crate::lights::LightId;
use crate::placed_building::{BuildingId, BuildingStyle, PlacedBuilding};
use crate::scene::Scene;
use crate::{check, limits};

/// Editing buildings.
impl Scene {
    /// Gives a building another transform. Its pools, its [doodads](Self::building_doodads) and its
    /// [lights](Self::add_building_light) go with it, and all handles stay valid.
    ///
    /// Moving it back puts each of those back exactly, however many moves lie between.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene. [`Error::Invalid`] if the transform is
    /// out of bounds, flat or mirrored, or would take a doodad or a light out of bounds. Nothing
    /// moves then.
    pub fn move_building(&mut self, id: BuildingId, transform: Affine3A) -> Result<(), Error> {
        PlacedBuilding::check_transform(&transform)?;
        let placed = self.buildings.get(id)?;
        if placed.transform == transform {
            return Ok(());
        }
        let doodads = self.moved_doodads(id, transform)?;
        let lights = self.moved_lights(placed, transform)?;

        for (&doodad, carried) in &doodads {
            let DoodadPlace { transform, light } = carried.current.clone();
            let instance = Instance { transform, light, ..self.instance(doodad)?.clone() };
            self.instances.replace(doodad, instance)?;
            self.update_model_lights(doodad);
        }
        for (&light, carried) in &lights {
            self.set_light(light, PointLight { position: carried.current, ..*self.light(light)? })?;
        }
        let placed = self.buildings.get_mut(id)?;
        let moved = PlacedBuilding::new(placed.building.clone(), transform);
        *placed = PlacedBuilding { style: placed.style, doodads, lights, ..moved };
        self.building_index.remove(id);
        self.building_index.insert(id, placed.outer_bounds);
        Ok(())
    }

    /// A building's tint, and whether it is highlighted.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene.
    pub fn building_style(&self, id: BuildingId) -> Result<BuildingStyle, Error> {
        Ok(self.buildings.get(id)?.style)
    }

    /// Tints or highlights a building. Its doodads and pools keep their own colours.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene.
    pub fn set_building_style(
        &mut self,
        id: BuildingId,
        style: BuildingStyle,
    ) -> Result<(), Error> {
        self.buildings.get_mut(id)?.style = style;
        Ok(())
    }

    /// Adds a point light that [moves with](Self::move_building) a building. Its position is in the
    /// world. In all else it is an ordinary light, and it stays if the building is removed.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the building is not in this scene, and those of [`Self::add_light`].
    pub fn add_building_light(
        &mut self,
        id: BuildingId,
        light: PointLight,
    ) -> Result<LightId, Error> {
        let placed = self.buildings.get_mut(id)?;
        let added = self.lights.add(light)?;
        // Drop the entries of removed lights before the map grows, so that they cannot pile up.
        if placed.lights.len() == placed.lights.capacity() {
            placed.lights.retain(|&light, _| self.lights.slots.get(light).is_ok());
            placed.lights.reserve(placed.lights.len());
        }
        let at_rest = Carried::follow(None, light.position, placed.transform, placed.transform);
        placed.lights.insert(added, at_rest);
        Ok(added)
    }

    /// The instances that name a building in their [`in_building`](Instance::in_building), and are
    /// not attachments.
    pub fn building_doodads(&self, id: BuildingId) -> impl Iterator<Item = InstanceId> {
        self.instances.in_building(id).filter(move |&doodad| {
            self.instance(doodad).is_ok_and(|instance| {
                let building = instance.in_building.as_ref().map(|place| place.building);
                building == Some(id) && instance.parent.is_none()
            })
        })
    }

    /// Where each doodad of a building is once that has the transform `to`.
    fn moved_doodads(
        &self,
        id: BuildingId,
        to: Affine3A,
    ) -> Result<FxHashMap<InstanceId, Carried<DoodadPlace>>, Error> {
        let placed = self.buildings.get(id)?;
        let mut moved = FxHashMap::default();
        for doodad in self.building_doodads(id) {
            let place = DoodadPlace::of(self.instance(doodad)?);
            let carried = Carried::follow(placed.doodads.get(&doodad), place, placed.transform, to);
            let is_placed = limits::is_transform(&carried.current.transform);
            check::require(is_placed, "building", "one of its doodads would be out of bounds")?;
            moved.insert(doodad, carried);
        }
        Ok(moved)
    }

    /// Where each light of a building is once that has the transform `to`.
    fn moved_lights(
        &self,
        placed: &PlacedBuilding,
        to: Affine3A,
    ) -> Result<FxHashMap<LightId, Carried<Vec3>>, Error> {
        let mut moved = FxHashMap::default();
        for (&id, last) in &placed.lights {
            let Ok(light) = self.light(id) else { continue };
            let carried = Carried::follow(Some(last), light.position, placed.transform, to);
            let is_placed = limits::is_position(carried.current);
            check::require(is_placed, "building", "one of its lights would be out of bounds")?;
            moved.insert(id, carried);
        }
        Ok(moved)
    }
}
