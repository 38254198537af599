//! The methods of a scene for instances of models.

use crate::error::Error;
use crate::instance::{Instance, InstanceId, PlacedInstance};
use crate::rig::RigId;
use crate::scene::Scene;

/// Instances of models.
impl Scene {
    /// Adds an instance, and the lights of its model.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId, Error> {
        self.check_instance(&instance, None)?;
        let id = self.instances.pool.insert(PlacedInstance::new(instance, Vec::new()))?;
        self.instances.enter(id, self.time, &mut self.lights)?;
        Ok(id)
    }

    /// An instance.
    pub fn instance(&self, id: InstanceId) -> Result<&Instance, Error> {
        Ok(&self.instances.pool.get(id)?.instance)
    }

    /// Every instance.
    pub fn instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.instances.pool.iter().map(|(id, placed)| (id, &placed.instance))
    }

    /// Moves an instance, or changes anything else about it.
    pub fn edit_instance(
        &mut self,
        id: InstanceId,
        edit: impl FnOnce(&mut Instance),
    ) -> Result<(), Error> {
        let mut instance = self.instance(id)?.clone();
        let rig = instance.rig;
        edit(&mut instance);
        self.check_instance(&instance, rig)?;
        self.instances.leave(id)?;
        let placed = self.instances.pool.get_mut(id)?;
        *placed = PlacedInstance::new(instance, std::mem::take(&mut placed.lights));
        self.instances.enter(id, self.time, &mut self.lights)
    }

    /// Removes an instance and its lights.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<Instance, Error> {
        self.instances.leave(id)?;
        let placed = self.instances.pool.remove(id)?;
        for light in placed.lights.into_iter().flatten() {
            self.lights.remove(light)?;
        }
        Ok(placed.instance)
    }

    /// A rig that the instance `had` may have been removed since; a new one must be live.
    fn check_instance(&self, instance: &Instance, had: Option<RigId>) -> Result<(), Error> {
        if let Some(rig) = instance.rig.filter(|&rig| Some(rig) != had) {
            self.rigs.get(rig)?;
        }
        self.lights.check_room(instance.model.desc().lights.len())?;
        instance.check()
    }
}
