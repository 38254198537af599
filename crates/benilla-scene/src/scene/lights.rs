//! The methods of a scene for point lights.

use benilla_math::light::PointLight;

use crate::error::Error;
use crate::lights::LightId;
use crate::scene::Scene;

/// Point lights.
impl Scene {
    /// Adds a point light. It takes the lowest free place in the table, and the lower place wins a
    /// tie between two lights that are equally near.
    ///
    /// ```
    /// use benilla_math::glam::{Vec3, vec3};
    /// use benilla_math::light::PointLight;
    ///
    /// let mut scene = benilla_scene::Scene::new();
    /// let torch = scene.add_light(PointLight::new(Vec3::Z, vec3(1.4, 0.87, 0.4)))?;
    /// assert_eq!(scene.light(torch)?.position, Vec3::Z);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the light is not finite, and [`Error::Limit`] past
    /// [`LIGHTS`](crate::limits::LIGHTS).
    pub fn add_light(&mut self, light: PointLight) -> Result<LightId, Error> {
        self.lights.add(light)
    }

    /// The point light that a handle names.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the light is not in this scene.
    pub fn light(&self, id: LightId) -> Result<&PointLight, Error> {
        self.lights.slots.get(id)
    }

    /// Moves or recolours a light. Only its entry is uploaded.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the light is not in this scene.
    /// [`Error::Invalid`] if the new one is not finite.
    pub fn set_light(&mut self, id: LightId, light: PointLight) -> Result<(), Error> {
        self.lights.set(id, light)
    }

    /// Removes a point light, and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the light is not in this scene.
    pub fn remove_light(&mut self, id: LightId) -> Result<PointLight, Error> {
        self.lights.remove(id)
    }

    /// Every light in table order, those of models included.
    pub fn lights(&self) -> impl Iterator<Item = &PointLight> {
        self.lights.slots.iter().map(|(_, light)| light)
    }
}
