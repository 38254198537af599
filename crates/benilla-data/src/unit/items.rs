//! The models of a unit's items, and where each hangs.

use benilla_math::unit::{Equipment, ItemSlot, SheathState};
use benilla_scene::{AttachmentId, Error, Instance, InstanceId, Parent, Scene};

use crate::{Assets, ItemModel};

#[derive(Debug, Default)]
pub(super) struct CarriedItems {
    models: Vec<CarriedModel>,
    sheath: SheathState,
}

#[derive(Debug)]
struct CarriedModel {
    source: ItemModel,
    /// What goes into the scene whenever the item shows.
    instance: Instance,
    /// The item in the scene, and its point, while it shows.
    shown: Option<(InstanceId, AttachmentId)>,
}

impl CarriedItems {
    pub fn sheath(&self) -> SheathState {
        self.sheath
    }

    /// Changes the state. [`Self::hang`] moves the weapons.
    pub fn set_sheath(&mut self, state: SheathState) {
        self.sheath = state;
    }

    pub fn instances(&self, slot: ItemSlot) -> impl Iterator<Item = InstanceId> {
        let in_slot = self.models.iter().filter(move |model| model.source.slot == slot);
        in_slot.filter_map(|model| Some(model.shown?.0))
    }

    /// Lets go of the models that are not `wanted`, and loads those that are new.
    pub fn load(&mut self, scene: &mut Scene, assets: &Assets, wanted: &[ItemModel]) {
        for mut unwanted in self.models.extract_if(.., |model| !wanted.contains(&model.source)) {
            unwanted.hide(scene);
        }
        for source in wanted {
            if !self.models.iter().any(|model| model.source == *source)
                && let Some(mut instance) = assets.item_instance(source)
            {
                instance.playback.started = scene.time();
                instance.playback.born = scene.time();
                self.models.push(CarriedModel { source: source.clone(), instance, shown: None });
            }
        }
    }

    /// Puts each model where it now belongs. One whose point the body lacks is not drawn.
    pub fn hang(
        &mut self,
        scene: &mut Scene,
        body: InstanceId,
        equipment: &Equipment,
    ) -> Result<(), Error> {
        let body_model = scene.instance(body)?.model.clone();
        for model in &mut self.models {
            let slot = model.source.slot;
            let point = match equipment.get(slot) {
                Some(item) if slot.is_weapon() => item.weapon_point(slot, self.sheath),
                _ => Some(model.source.point),
            };
            match point.map(AttachmentId).filter(|&id| body_model.attachment_point(id).is_some()) {
                Some(point) => model.show(scene, Parent { instance: body, point })?,
                None => model.hide(scene),
            }
        }
        Ok(())
    }
}

impl CarriedModel {
    fn show(&mut self, scene: &mut Scene, parent: Parent) -> Result<(), Error> {
        let id = match self.shown {
            Some((_, point)) if point == parent.point => return Ok(()),
            Some((id, _)) if scene.instance(id).is_ok() => {
                scene.edit_instance(id, |item| item.parent = Some(parent))?;
                id
            }
            _ => scene.add_instance(Instance { parent: Some(parent), ..self.instance.clone() })?,
        };
        self.shown = Some((id, parent.point));
        Ok(())
    }

    fn hide(&mut self, scene: &mut Scene) {
        // What the host has changed of the instance is kept for when it shows again.
        if let Some((id, _)) = self.shown.take()
            && let Ok(instance) = scene.remove_instance(id)
        {
            self.instance = instance;
        }
    }
}
