//! The methods of a scene for point lights.

use benilla_math::light::PointLight;

use crate::error::Error;
use crate::lights::LightId;
use crate::scene::Scene;

/// Point lights.
impl Scene {
    /// Adds a light. It takes the lowest free place in the table, and the lower place wins a tie.
    pub fn add_light(&mut self, light: PointLight) -> Result<LightId, Error> {
        self.lights.add(light)
    }

    /// A light.
    pub fn light(&self, id: LightId) -> Result<&PointLight, Error> {
        self.lights.pool.get(id)
    }

    /// Moves or recolours a light. Only its entry is uploaded.
    pub fn set_light(&mut self, id: LightId, light: PointLight) -> Result<(), Error> {
        self.lights.set(id, light)
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<PointLight, Error> {
        self.lights.remove(id)
    }

    /// Every light in table order, those of models included.
    pub fn lights(&self) -> impl Iterator<Item = &PointLight> {
        self.lights.pool.iter().map(|(_, light)| light)
    }
}
