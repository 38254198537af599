//! The methods of a scene for rigs and tints.

use benilla_frame::unique;
use benilla_math::tint::Tint;
use glam::Affine3A;

use crate::error::Error;
use crate::rig::{Rig, RigId, TintTable};
use crate::scene::Scene;
use crate::{check, limits};

/// Rigs and tints.
impl Scene {
    /// Takes a free slot, untinted and with no pose.
    pub fn add_rig(&mut self) -> Result<RigId, Error> {
        self.rigs.insert(Rig::default())
    }

    /// Frees a slot and clears its tint. Instances that name the rig draw as if they had none.
    pub fn remove_rig(&mut self, id: RigId) -> Result<(), Error> {
        self.set_tint(id, Tint::NONE)?;
        self.set_pose(id, &[])?;
        self.rigs.remove(id).map(drop)
    }

    /// Tints the instances that have this rig, at once. [`Tint::NONE`] clears it.
    pub fn set_tint(&mut self, id: RigId, tint: Tint) -> Result<(), Error> {
        self.rigs.get(id)?;
        self.tints.set(id.slot().index(), tint);
        Ok(())
    }

    /// Poses the instances that have this rig, in place of their own animation. Entry i takes
    /// bone i from model space to posed space; bones past the end rest. An empty pose clears it.
    pub fn set_pose(&mut self, id: RigId, bones: &[Affine3A]) -> Result<(), Error> {
        check::limit("bones", bones.len() as u64, limits::BONES as u64)?;
        check::require(bones.iter().all(limits::is_transform), "pose", "a bone is out of bounds")?;
        bones.clone_into(&mut self.rigs.get_mut(id)?.pose);
        self.instances.revision = unique();
        Ok(())
    }

    /// The tint table.
    pub fn tints(&self) -> &TintTable {
        &self.tints
    }
}
