//! The instances of a scene, and the indexes that find them by place, parent, rig and building.

use std::collections::BTreeMap;

use benilla_frame::unique;
use benilla_math::model::fade_range;
use rustc_hash::FxHashSet;

use crate::effect_index::{EffectIndex, effect_member};
use crate::error::Error;
use crate::instance::{Instance, InstanceId, InstanceKind, Parent, PlacedInstance};
use crate::instance_grid::{GridMember, InstanceGrid};
use crate::model::{AttachmentId, Model};
use crate::placed_building::BuildingId;
use crate::rig::RigId;
use crate::slots::Slots;
use crate::sphere::Sphere;
use crate::{check, limits};

/// The instances of a scene, as a planner reads them.
///
/// Every parent is in the table and has the point that its attachments name, and no chain of
/// attachments is a circle or passes [`limits::ATTACHMENT_DEPTH`].
#[derive(Debug, Default)]
pub struct InstanceTable {
    /// Every instance, by slot.
    pub slots: Slots<Instance, PlacedInstance>,
    /// The instances with neither a rig nor a parent, by place.
    pub grid: InstanceGrid,
    /// The instances with a rig or a parent, which may take them anywhere.
    pub outside_grid: FxHashSet<InstanceId>,
    /// A new number whenever an instance or a pose changes.
    pub revision: u64,
    pub(crate) effects: EffectIndex,
    /// The instances whose collision meshes count, by place.
    pub(crate) colliders: InstanceGrid,
    /// The units and the game objects.
    pub(crate) objects: FxHashSet<InstanceId>,
    by_parent: InstanceGroups,
    by_rig: InstanceGroups,
    by_building: InstanceGroups,
}

/// Instances grouped by the slot of something that they name. Each group is in the order of slots.
#[derive(Debug, Default)]
struct InstanceGroups(BTreeMap<(usize, usize), InstanceId>);

impl InstanceGroups {
    /// Moves an instance from one group to another. `None` is no group.
    fn regroup(&mut self, id: InstanceId, from: Option<usize>, to: Option<usize>) {
        if from == to {
            return;
        }
        if let Some(group) = from {
            self.0.remove(&(group, id.index()));
        }
        if let Some(group) = to {
            self.0.insert((group, id.index()), id);
        }
    }

    fn members(&self, group: usize) -> impl Iterator<Item = InstanceId> {
        self.0.range((group, 0)..=(group, usize::MAX)).map(|(_, &id)| id)
    }
}

fn parent_slot(instance: &Instance) -> Option<usize> {
    instance.parent.map(|parent| parent.instance.index())
}

fn rig_slot(instance: &Instance) -> Option<usize> {
    instance.rig.map(RigId::index)
}

fn building_slot(instance: &Instance) -> Option<usize> {
    instance.in_building.as_ref().map(|place| place.building.index())
}

/// What the indexes by place and by kind hold of one instance. The default is nothing.
#[derive(Default)]
struct IndexEntries {
    mesh: Option<GridMember>,
    effects: Option<GridMember>,
    collider: Option<GridMember>,
    mesh_outside_grid: bool,
    effects_outside_grid: bool,
    is_object: bool,
}

impl IndexEntries {
    fn of(id: InstanceId, placed: &PlacedInstance) -> Self {
        let instance = &placed.instance;
        let is_outside_grid = instance.rig.is_some() || instance.parent.is_some();
        Self {
            mesh: (!is_outside_grid).then(|| grid_member(id, placed)),
            effects: effect_member(id, placed).filter(|_| !is_outside_grid),
            collider: collider(id, placed),
            mesh_outside_grid: is_outside_grid,
            effects_outside_grid: is_outside_grid && instance.model.has_effects(),
            is_object: instance.kind != InstanceKind::Doodad,
        }
    }
}

fn grid_member(id: InstanceId, placed: &PlacedInstance) -> GridMember {
    let instance = &placed.instance;
    let bound = instance.model.data().culling_sphere.transformed(&instance.transform, placed.scale);
    let shows_within = match fade_range(placed.sphere.radius, f32::INFINITY) {
        Some(fade) if instance.fades => {
            fade.end + placed.sphere.radius + bound.center.distance(placed.sphere.center)
        }
        _ => f32::INFINITY,
    };
    GridMember {
        center: bound.center,
        radius: bound.radius.min(limits::COORDINATE),
        shows_within,
        slot: id.index() as u32,
    }
}

/// An instance as the grid of colliders holds it, unless it stops nothing.
fn collider(id: InstanceId, placed: &PlacedInstance) -> Option<GridMember> {
    let instance = &placed.instance;
    let bounds = instance.model.data().trees.collision_bounds;
    let is_unit = matches!(instance.kind, InstanceKind::Unit | InstanceKind::DeadUnit);
    if bounds.is_empty() || is_unit || instance.parent.is_some() {
        return None;
    }
    let sphere = Sphere { center: bounds.center(), radius: bounds.half_size().length() };
    let Sphere { center, radius } = sphere.transformed(&instance.transform, placed.scale);
    Some(GridMember { center, radius, shows_within: f32::INFINITY, slot: id.index() as u32 })
}

fn check_point(model: &Model, point: AttachmentId) -> Result<(), Error> {
    if model.attachment_point(point).is_none() {
        let why = format!("the parent's model has no attachment point {}", point.0);
        return Err(Error::invalid("attachment", why));
    }
    Ok(())
}

impl InstanceTable {
    /// Adds an instance, unless it cannot be attached where it says.
    pub(crate) fn insert(&mut self, instance: Instance) -> Result<InstanceId, Error> {
        if let Some(parent) = instance.parent {
            self.check_parent(parent, 0)?;
        }
        let parent = parent_slot(&instance);
        let rig = rig_slot(&instance);
        let building = building_slot(&instance);
        let id = self.slots.insert(PlacedInstance::new(instance))?;
        self.by_parent.regroup(id, None, parent);
        self.by_rig.regroup(id, None, rig);
        self.by_building.regroup(id, None, building);
        let entries = IndexEntries::of(id, self.slots.get(id)?);
        self.reindex(id, &IndexEntries::default(), &entries);
        Ok(id)
    }

    /// Replaces an instance, unless that would break a chain of attachments.
    pub(crate) fn replace(&mut self, id: InstanceId, instance: Instance) -> Result<(), Error> {
        self.check_replacement(id, &instance)?;
        let placed = self.slots.get_mut(id)?;
        let old = IndexEntries::of(id, placed);
        self.by_parent.regroup(id, parent_slot(&placed.instance), parent_slot(&instance));
        self.by_rig.regroup(id, rig_slot(&placed.instance), rig_slot(&instance));
        self.by_building.regroup(id, building_slot(&placed.instance), building_slot(&instance));
        *placed = PlacedInstance::new(instance);
        let new = IndexEntries::of(id, placed);
        self.reindex(id, &old, &new);
        Ok(())
    }

    /// Removes an instance. The caller has already removed its attachments.
    pub(crate) fn remove(&mut self, id: InstanceId) -> Result<Instance, Error> {
        let placed = self.slots.remove(id)?;
        self.reindex(id, &IndexEntries::of(id, &placed), &IndexEntries::default());
        let instance = placed.instance;
        self.by_parent.regroup(id, parent_slot(&instance), None);
        self.by_rig.regroup(id, rig_slot(&instance), None);
        self.by_building.regroup(id, building_slot(&instance), None);
        Ok(instance)
    }

    /// The instances that are attached directly to this one.
    pub(crate) fn children(&self, id: InstanceId) -> impl Iterator<Item = InstanceId> {
        self.by_parent.members(id.index())
    }

    /// Visits an instance, and then everything that hangs below it.
    pub(crate) fn visit_tree(&self, id: InstanceId, visit: &mut impl FnMut(InstanceId)) {
        visit(id);
        for child in self.children(id) {
            self.visit_tree(child, visit);
        }
    }

    /// The instances that name this rig, or an earlier one that had its slot.
    pub(crate) fn with_rig(&self, rig: RigId) -> impl Iterator<Item = InstanceId> {
        self.by_rig.members(rig.index())
    }

    /// The instances that name this building, or an earlier one that had its slot.
    pub(crate) fn in_building(&self, building: BuildingId) -> impl Iterator<Item = InstanceId> {
        self.by_building.members(building.index())
    }

    /// Brings the indexes from what they hold of an instance to what they should.
    fn reindex(&mut self, id: InstanceId, old: &IndexEntries, new: &IndexEntries) {
        let set_member = |set: &mut FxHashSet<InstanceId>, was: bool, is: bool| match (was, is) {
            (false, true) => _ = set.insert(id),
            (true, false) => _ = set.remove(&id),
            _ => {}
        };
        self.revision = unique();
        self.grid.replace(old.mesh, new.mesh);
        self.effects.grid.replace(old.effects, new.effects);
        self.colliders.replace(old.collider, new.collider);
        set_member(&mut self.outside_grid, old.mesh_outside_grid, new.mesh_outside_grid);
        let effects = &mut self.effects.outside_grid;
        set_member(effects, old.effects_outside_grid, new.effects_outside_grid);
        set_member(&mut self.objects, old.is_object, new.is_object);
    }

    /// Checks that an instance, with `levels_below` levels of attachments, can hang on `parent`.
    fn check_parent(&self, parent: Parent, levels_below: usize) -> Result<(), Error> {
        let Ok(carrier) = self.slots.get(parent.instance) else {
            return Err(Error::Stale("parent instance"));
        };
        check_point(&carrier.instance.model, parent.point)?;
        let depth = carrier.instance.ancestors(&self.slots).count() + 1 + levels_below;
        check::limit("attachments in a chain", depth as u64, limits::ATTACHMENT_DEPTH as u64)
    }

    fn check_replacement(&self, id: InstanceId, new: &Instance) -> Result<(), Error> {
        let old = &self.slots.get(id)?.instance;
        if let Some(parent) = new.parent.filter(|_| new.parent != old.parent) {
            let mut is_circle = false;
            self.visit_tree(id, &mut |below| is_circle |= below == parent.instance);
            check::require(!is_circle, "attachment", "the instance would be attached to itself")?;
            self.check_parent(parent, self.levels_below(id))?;
        }
        if new.model != old.model {
            for child in self.children(id) {
                if let Some(link) = self.slots.get(child)?.instance.parent {
                    check_point(&new.model, link.point)?;
                }
            }
        }
        Ok(())
    }

    /// The length of the longest chain of attachments that hangs below an instance.
    fn levels_below(&self, id: InstanceId) -> usize {
        self.children(id).map(|child| 1 + self.levels_below(child)).max().unwrap_or(0)
    }
}
