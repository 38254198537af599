//! Keeps the scene's point lights in step with the models that carry them.

use std::collections::BTreeMap;

use benilla_math::light::PointLight;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::instance::{Instance, InstanceId};
use crate::lights::{LightId, LightTable};
use crate::pose::Poser;

/// The point lights that instances have added to a scene.
#[derive(Debug, Default)]
pub(crate) struct InstanceLights {
    /// For each instance that has lights, one entry for each. It is `None` while the light is off.
    ids: FxHashMap<InstanceId, Vec<Option<LightId>>>,
    /// The instances whose lights may change with time, by slot.
    changing: BTreeMap<usize, InstanceId>,
    /// Scratch space for the bones of one instance.
    palette: Vec<Affine3A>,
}

impl InstanceLights {
    /// Brings an instance's lights up to date after it, its pose or its parent has changed.
    pub fn update(&mut self, id: InstanceId, poser: &Poser, table: &mut LightTable) {
        let Ok(placed) = poser.instances.get(id) else { return };
        let instance = &placed.instance;
        let count = instance.model.desc().lights.len();
        if count == 0 {
            return self.remove(id, table);
        }
        // An attachment moves with the bones of its parent.
        if instance.model.data().has_changing_lights || instance.parent.is_some() {
            self.changing.insert(id.index(), id);
        } else {
            self.changing.remove(&id.index());
        }
        let ids = self.ids.entry(id).or_default();
        for surplus in ids.drain(count.min(ids.len())..) {
            switch(table, surplus, None);
        }
        ids.resize(count, None);
        place_lights(instance, ids, poser, &mut self.palette, table);
    }

    /// Brings the lights that change with time to the poser's time.
    pub fn advance(&mut self, poser: &Poser, table: &mut LightTable) {
        for &id in self.changing.values() {
            if let Ok(placed) = poser.instances.get(id)
                && let Some(ids) = self.ids.get_mut(&id)
            {
                place_lights(&placed.instance, ids, poser, &mut self.palette, table);
            }
        }
    }

    /// Each instance that has lights, with their handles, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (InstanceId, &[Option<LightId>])> {
        self.ids.iter().map(|(&id, lights)| (id, &lights[..]))
    }

    /// Takes an instance's lights out of the scene.
    pub fn remove(&mut self, id: InstanceId, table: &mut LightTable) {
        let Some(ids) = self.ids.remove(&id) else { return };
        self.changing.remove(&id.index());
        for light in ids {
            switch(table, light, None);
        }
    }
}

/// Sets each light of an instance's model in the table. A light whose tracks hold nonsense is off.
fn place_lights(
    instance: &Instance,
    ids: &mut [Option<LightId>],
    poser: &Poser,
    palette: &mut Vec<Affine3A>,
    table: &mut LightTable,
) {
    let lights = &instance.model.desc().lights;
    let playhead = poser.playhead(instance);
    let transform = poser.transform(instance, Vec3::ZERO);
    let alpha = poser.alpha(instance);
    let is_shown = !poser.is_hidden(instance);
    if let Some(last_bone) = lights.iter().filter_map(|light| light.bone).max() {
        poser.pose(instance, &transform.matrix3, playhead, last_bone + 1, palette);
    }
    for (light, id) in lights.iter().zip(ids) {
        let bone = light.bone.map_or(Affine3A::IDENTITY, |bone| palette[bone]);
        let position = transform.transform_point3(bone.transform_point3(light.position));
        let strength = light.intensity.sample(playhead, 1.0) * alpha;
        let posed = PointLight::new(position, light.color.sample(playhead, Vec3::ONE) * strength);
        let is_on = is_shown
            && light.visible.sample(playhead, 1.0) > 0.0
            && LightTable::check(&posed).is_ok();
        *id = switch(table, *id, is_on.then_some(posed));
    }
}

/// Adds, changes or removes a light of the table so that it is `wanted`, and returns its new id.
fn switch(
    table: &mut LightTable,
    id: Option<LightId>,
    wanted: Option<PointLight>,
) -> Option<LightId> {
    match (id, wanted) {
        (Some(id), Some(light)) => table.set(id, light).is_ok().then_some(id),
        (None, Some(light)) => table.add(light).ok(),
        (Some(id), None) => {
            _ = table.remove(id);
            None
        }
        (None, None) => None,
    }
}
