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

/// An instance with a sphere that holds its effects, if it has any.
pub(crate) fn effect_member(id: InstanceId, placed: &PlacedInstance) -> Option<GridMember> {
    let extent = placed.instance.model.data().effects.as_ref()?;
    Some(GridMember {
        center: placed.instance.position(),
        radius: extent.reach.radius(placed.scale),
        shows_within: f32::INFINITY,
        slot: id.index() as u32,
    })
}
