//! A unit's mount.

use benilla_math::unit::{SADDLE, SheathState};
use benilla_scene::{AttachmentId, Instance, InstanceId, Parent, Scene};

use super::{Unit, new_body};
use crate::{Assets, Error, Result};

#[derive(Debug)]
pub(super) struct Mount {
    pub instance: InstanceId,
    display: u32,
    /// The scale in the mount's row of `CreatureDisplayInfo`.
    pub display_scale: f32,
    /// Where the rider hangs. A rider whose mount has no saddle stays at the unit's origin.
    pub saddle: Option<Parent>,
}

/// Mounts.
impl Unit {
    /// The id in `CreatureDisplayInfo` of the unit's mount.
    pub fn mount_display(&self) -> Option<u32> {
        self.mount.as_ref().map(|mount| mount.display)
    }

    /// Seats the unit on the creature with this display id, or with `None` takes its mount away.
    ///
    /// The rider sits down and stows its weapons. [`Self::root`] changes, and [`Self::body`] does not.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, as [`Self::from_display`] does.
    pub fn set_mount(
        &mut self,
        scene: &mut Scene,
        assets: &Assets,
        display: Option<u32>,
    ) -> Result<()> {
        self.check_is_in(scene)?;
        // The server sends 0 for no mount.
        let display = display.filter(|&display| display != 0);
        if display == self.mount_display() {
            return Ok(());
        }
        let new = display.map(|display| self.add_mount(scene, assets, display)).transpose()?;
        let wader = scene.remove_wader(self.root());
        let old = std::mem::replace(&mut self.mount, new);
        // The body leaves the old mount here, and so is not removed with it.
        self.settle(scene)?;
        if let Some(old) = old {
            _ = scene.remove_instance(old.instance);
        }
        if let Some(wader) = wader {
            scene.set_wader(self.root(), wader).map_err(Error::Unit)?;
        }
        if self.mount.is_some() {
            self.set_sheath(scene, SheathState::Stowed)?;
        }
        self.resume_gait(scene)
    }

    fn add_mount(&self, scene: &mut Scene, assets: &Assets, display: u32) -> Result<Mount> {
        let outfit = assets.unit_tables().display(display)?;
        let display_scale = assets.unit_tables().display_scale(display)?;
        let model = assets.outfit_model(&outfit);
        let point = model.attachment_point(AttachmentId(SADDLE)).map(|point| point.id);
        let mount = Instance { rig: self.rig, ..new_body(scene, assets, model, &outfit) };
        let instance = scene.add_instance(mount).map_err(Error::Unit)?;
        let saddle = point.map(|point| Parent { instance, point });
        Ok(Mount { instance, display, display_scale, saddle })
    }
}
