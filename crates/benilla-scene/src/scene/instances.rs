//! The methods of a scene for instances of models.

use benilla_math::animation::CameraAxes;
use glam::{Affine3A, Vec3};

use crate::camera::Camera;
use crate::check;
use crate::error::Error;
use crate::instance::{InBuilding, Instance, InstanceId};
use crate::lights::LightId;
use crate::pose::Poser;
use crate::rig::RigId;
use crate::scene::Scene;

/// Instances of models.
impl Scene {
    /// Adds an instance, and the lights of its model.
    ///
    /// # Errors
    ///
    /// - [`Error::Invalid`] if its transform, alpha or light is out of bounds, its model lacks the
    ///   sequence that it plays, its parent's model lacks the attachment point, or its building
    ///   lacks a group that it names.
    /// - [`Error::Stale`] if its rig or its parent is not in the scene.
    /// - [`Error::Limit`] if the scene would hold too many instances or lights, or too long a chain
    ///   of attachments.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId, Error> {
        self.check_instance(&instance, None)?;
        let id = self.instances.insert(instance)?;
        self.update_model_lights(id);
        Ok(id)
    }

    /// The instance that a handle names.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn instance(&self, id: InstanceId) -> Result<&Instance, Error> {
        Ok(&self.instances.slots.get(id)?.instance)
    }

    /// Every instance in the scene, attachments included.
    pub fn instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> {
        self.instances.slots.iter().map(|(id, placed)| (id, &placed.instance))
    }

    /// The transform from an instance's model space to the world, at the scene's time.
    ///
    /// For an attachment it includes the posed bones that carry it. The scene has no camera, so
    /// billboard bones count as at rest.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn world_transform(&self, id: InstanceId) -> Result<Affine3A, Error> {
        Ok(self.poser(None).transform(self.instance(id)?, Vec3::ZERO))
    }

    /// Moves an instance, or changes anything else about it. Its attachments follow.
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the instance is not in the scene.
    /// - [`Error::Invalid`] if it would be attached to itself or to one of its own attachments, or
    ///   if its new model lacks a point that one of them is at.
    /// - Any error that [`Self::add_instance`] would give for the edited instance.
    pub fn edit_instance(
        &mut self,
        id: InstanceId,
        edit: impl FnOnce(&mut Instance),
    ) -> Result<(), Error> {
        let mut instance = self.instance(id)?.clone();
        let old_rig = instance.rig;
        edit(&mut instance);
        self.check_instance(&instance, old_rig)?;
        self.instances.replace(id, instance)?;
        self.update_model_lights(id);
        Ok(())
    }

    /// Removes an instance, everything that is attached to it, and the lights of them all.
    ///
    /// To keep an attachment, first change its [`Instance::parent`].
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<Instance, Error> {
        self.instance(id)?;
        let children: Vec<_> = self.instances.children(id).collect();
        for child in children {
            self.remove_instance(child)?;
        }
        self.instance_lights.remove(id, &mut self.lights);
        self.waders.remove(&id);
        self.instances.remove(id)
    }

    /// Poses the scene's instances for a planner. Billboard bones face `camera`, if there is one.
    #[inline]
    pub fn poser(&self, camera: Option<CameraAxes>) -> Poser<'_> {
        Poser { instances: &self.instances.slots, rigs: &self.rigs, time: self.time, camera }
    }

    /// The poser whose billboard bones face a camera.
    pub(crate) fn poser_facing(&self, camera: &Camera) -> Poser<'_> {
        self.poser(Some(camera.billboard_axes()))
    }

    /// Visits the lights of each instance that has some, with the top of its chain of attachments.
    /// A light that is off is `None`.
    pub(crate) fn visit_model_lights(&self, mut visit: impl FnMut(&Instance, &[Option<LightId>])) {
        let poser = self.poser(None);
        for (id, lights) in self.instance_lights.iter() {
            if let Ok(placed) = self.instances.slots.get(id) {
                visit(&poser.root(placed).instance, lights);
            }
        }
    }

    /// Brings the lights of models to the scene's time.
    pub(super) fn advance_model_lights(&mut self) {
        let Self { instances, rigs, time, .. } = self;
        let poser = Poser { instances: &instances.slots, rigs, time: *time, camera: None };
        self.instance_lights.advance(&poser, &mut self.lights);
    }

    /// Brings the lights of an instance, and of all that hangs below it, up to date.
    pub(super) fn update_model_lights(&mut self, id: InstanceId) {
        let Self { instances, instance_lights, lights, rigs, time, .. } = self;
        let poser = Poser { instances: &instances.slots, rigs, time: *time, camera: None };
        instances.visit_tree(id, &mut |id| instance_lights.update(id, &poser, lights));
    }

    /// An instance may keep a rig that has been removed, but a rig that it takes must be live.
    fn check_instance(&self, instance: &Instance, old_rig: Option<RigId>) -> Result<(), Error> {
        if let Some(rig) = instance.rig.filter(|_| instance.rig != old_rig) {
            self.rigs.get(rig)?;
        }
        if let Some(InBuilding { building, groups }) = &instance.in_building
            && let Ok(placed) = self.buildings.get(*building)
        {
            let exist = groups.iter().all(|&group| group < placed.groups.len());
            check::require(exist, "instance", "it names a group that its building lacks")?;
            check::require(!groups.is_empty(), "instance", "it names no group of its building")?;
        }
        self.lights.check_room(instance.model.desc().lights.len())?;
        instance.check()
    }
}
