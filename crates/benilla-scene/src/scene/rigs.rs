//! The methods of a scene for rigs and tints.

use benilla_frame::unique;
use benilla_math::tint::Tint;
use glam::Affine3A;
use smallvec::SmallVec;

use crate::error::Error;
use crate::rig::{Rig, RigId, TintTable};
use crate::scene::Scene;
use crate::{check, limits};

/// Rigs and tints.
impl Scene {
    /// Takes a free rig slot, with no tint and no pose.
    ///
    /// ```
    /// use benilla_math::color::Rgb8;
    /// use benilla_scene::{Instance, Model, ModelDesc, Scene};
    /// use glam::Affine3A;
    ///
    /// let mut scene = Scene::new();
    /// let rig = scene.add_rig()?;
    /// scene.set_tint(rig, Rgb8::from_hex(0x8CB9FD).into())?;
    /// scene.set_pose(rig, &[Affine3A::from_rotation_z(1.0)])?;
    /// let unit = Instance::new(Model::new(ModelDesc::default())?, Affine3A::IDENTITY);
    /// scene.add_instance(Instance { rig: Some(rig), ..unit })?;
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if all 2047 slots are taken.
    pub fn add_rig(&mut self) -> Result<RigId, Error> {
        self.rigs.insert(Rig::default())
    }

    /// Frees a rig's slot and clears its tint. Instances that name the rig draw as if they had none.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the rig is not in the scene.
    pub fn remove_rig(&mut self, id: RigId) -> Result<(), Error> {
        self.set_tint(id, Tint::NONE)?;
        self.set_pose(id, &[])?;
        self.rigs.remove(id).map(drop)
    }

    /// Tints the instances that have this rig, and their attachments. [`Tint::NONE`] clears it.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the rig is not in the scene.
    pub fn set_tint(&mut self, id: RigId, tint: Tint) -> Result<(), Error> {
        self.rigs.get(id)?;
        self.tints.set(id.slot().index(), tint);
        Ok(())
    }

    /// Poses the instances that have this rig, in place of their own animation.
    ///
    /// Entry i takes bone i from model space to posed space, and bones past the end stay at rest.
    /// An empty pose clears the rig's. The instances' lights and attachments move with the bones
    /// that carry them, but the pose never skins an attachment: see [`Parent`](crate::Parent).
    ///
    /// # Errors
    ///
    /// - [`Error::Stale`] if the rig is not in the scene.
    /// - [`Error::Limit`] if there are more than [`limits::BONES`] entries.
    /// - [`Error::Invalid`] if an entry is not finite, or is out of bounds.
    pub fn set_pose(&mut self, id: RigId, bones: &[Affine3A]) -> Result<(), Error> {
        check::limit("bones", bones.len() as u64, limits::BONES as u64)?;
        check::require(bones.iter().all(limits::is_transform), "pose", "a bone is out of bounds")?;
        bones.clone_into(&mut self.rigs.get_mut(id)?.pose);
        self.instances.revision = unique();
        let posed: SmallVec<[_; 16]> = self.instances.with_rig(id).collect();
        for instance in posed {
            self.update_model_lights(instance);
        }
        Ok(())
    }

    /// The tint of every rig slot.
    pub fn tints(&self) -> &TintTable {
        &self.tints
    }
}

#[cfg(test)]
mod tests {
    use benilla_math::color::Rgb8;
    use benilla_math::tint::RigSlot;

    use super::*;

    const BLUE: Tint = Tint::new(Rgb8::new(0x8C, 0xB9, 0xFD));

    #[test]
    fn a_reused_slot_is_untinted_and_the_old_handle_is_stale() {
        let mut scene = Scene::new();
        let first = scene.add_rig().unwrap();
        scene.set_tint(first, BLUE).unwrap();
        scene.remove_rig(first).unwrap();
        let second = scene.add_rig().unwrap();
        assert_eq!(second.slot(), first.slot());
        assert_eq!(scene.set_tint(first, BLUE), Err(Error::Stale("rig")));
        assert_eq!(scene.tints().words()[second.slot().index()], Tint::NONE);
    }

    #[test]
    fn every_slot_but_the_shared_one_can_be_taken() {
        let mut scene = Scene::new();
        let slots: Vec<_> = std::iter::from_fn(|| scene.add_rig().ok()).map(RigId::slot).collect();
        assert!(slots.iter().map(|slot| slot.index()).eq(1..RigSlot::COUNT));
    }
}
