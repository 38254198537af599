//! A unit that collides with the world.

use benilla_math::{
    unit::MountScales,
    walk::{Walker, WalkerShape, orbit_height},
};
use benilla_scene::{AttachmentId, InstanceId, Scene};

use super::Unit;
use crate::{Error, Result};

/// Walking.
impl Unit {
    /// A walker with the unit's [shape](Self::walker_shape), at rest where the unit is.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the unit is not in the scene.
    pub fn walker(&self, scene: &Scene) -> Result<Walker> {
        let mut walker = Walker::new(self.position().as_dvec3(), self.facing());
        walker.shape = self.walker_shape(scene)?;
        Ok(walker)
    }

    /// The shape that collides in place of the unit, at its present scale. A rider keeps its own,
    /// but its camera rises with the saddle.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the unit is not in the scene.
    pub fn walker_shape(&self, scene: &Scene) -> Result<WalkerShape> {
        let outfit = &self.outfit;
        let scale = f64::from(self.scale());
        let mut shape = WalkerShape::new(
            outfit.collision_width.into(),
            outfit.collision_height.into(),
            scale,
            outfit.model_scale.into(),
        );
        let orbit_point = AttachmentId(WalkerShape::ORBIT_POINT);
        if let Some(height) = point_height(scene, self.body, orbit_point)? {
            shape.orbit_height = orbit_height(height, scale);
        }
        if let Some(mount) = &self.mount
            && let Some(saddle) = mount.saddle
            && let Some(height) = point_height(scene, mount.instance, saddle.point)?
        {
            let mount_scale = MountScales::new(self.scale(), mount.display_scale).mount;
            shape.orbit_height += height.max(0.0) * f64::from(mount_scale);
        }
        Ok(shape)
    }

    /// [Updates](Self::update) the unit to where a walker is, and starts the walker's jumps.
    ///
    /// Call it after each [`Scene::walk`], with the scene's time set.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::update`] does.
    pub fn follow_walker(&mut self, scene: &mut Scene, walker: &Walker) -> Result<()> {
        if walker.has_jumped() {
            self.start_jump(scene)?;
        }
        self.update(scene, walker.feet().as_vec3(), walker.facing, &walker.mover)
    }
}

/// The height of an attachment point in an instance's model at rest, if it has that point.
fn point_height(scene: &Scene, id: InstanceId, point: AttachmentId) -> Result<Option<f64>> {
    let model = &scene.instance(id).map_err(Error::Unit)?.model;
    Ok(model.attachment_point(point).map(|point| point.position.z.into()))
}
