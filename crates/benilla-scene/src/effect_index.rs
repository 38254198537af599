//! Finds the instances that have effects, which reach farther than their meshes.

use rustc_hash::FxHashSet;

use crate::instance::{InstanceId, PlacedInstance};
use crate::instance_grid::{GridMember, InstanceGrid};

/// The instances whose models have effects.
#[derive(Debug, Default)]
pub(crate) struct EffectIndex {
    /// Those that stay in one place, each with a sphere that holds its effects.
    pub grid: InstanceGrid,
    /// Those with a rig or a parent, which may take them anywhere.
    pub outside_grid: FxHashSet<InstanceId>,
}

impl EffectIndex {
    /// Adds an instance, if it has effects.
    pub fn insert(&mut self, id: InstanceId, placed: &PlacedInstance) {
        let Some(member) = grid_member(id, placed) else { return };
        if placed.instance.rig.is_some() || placed.instance.parent.is_some() {
            self.outside_grid.insert(id);
        } else {
            self.grid.insert(member);
        }
    }

    /// Removes an instance, which is still as it was added.
    pub fn remove(&mut self, id: InstanceId, placed: &PlacedInstance) {
        if let Some(member) = grid_member(id, placed)
            && !self.outside_grid.remove(&id)
        {
            self.grid.remove(&member);
        }
    }
}

fn grid_member(id: InstanceId, placed: &PlacedInstance) -> Option<GridMember> {
    let extent = placed.instance.model.data().effects.as_ref()?;
    Some(GridMember {
        center: placed.instance.position(),
        radius: extent.reach.radius(placed.scale),
        shows_within: f32::INFINITY,
        slot: id.index() as u32,
    })
}
