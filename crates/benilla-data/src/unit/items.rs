//! The models of a unit's items, and where each hangs.

use std::time::Duration;

use benilla_math::{
    animation::AnimationId,
    unit::{Equipment, Hand, Item, ItemSlot, SheathState},
};
use benilla_scene::{AttachmentId, Error, Instance, InstanceId, Parent, Scene};

use crate::{Assets, ItemModel};

#[derive(Debug, Default)]
pub(super) struct CarriedItems {
    models: Vec<CarriedModel>,
    /// The state that the weapons are in, or that the arms are reaching for.
    sheath: SheathState,
    /// By [`Hand`], the reach that its weapons are waiting for.
    reaches: [Option<PendingReach>; 2],
}

/// An arm that has not got to its weapon yet.
#[derive(Clone, Copy, Debug)]
struct PendingReach {
    /// The state that the arm's weapons are still in.
    from: SheathState,
    /// The scene's time at which they move.
    arrives: Duration,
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
        self.reaches = [None; 2];
    }

    /// Changes the state, and starts the animation of each arm that has a weapon to move.
    pub fn reach(
        &mut self,
        scene: &mut Scene,
        body: InstanceId,
        equipment: &Equipment,
        state: SheathState,
    ) -> Result<(), Error> {
        if state == self.sheath {
            return Ok(());
        }
        let model = scene.instance(body)?.model.clone();
        for hand in Hand::BOTH {
            let from = self.state_of(hand);
            let moves = |&(slot, item): &(ItemSlot, Item)| {
                item.hand(slot) == Some(hand)
                    && item.weapon_point(slot, from) != item.weapon_point(slot, state)
            };
            let mut reach = None;
            if let Some((_, item)) = equipment.items().find(moves)
                && let animation = item.sheath.animation()
                && let Some(delay) = model.event_time(animation, hand.sheath_event())
                && scene.play_animation_on(body, hand.arm(), animation)?.is_some()
            {
                reach = Some(PendingReach { from, arrives: scene.time() + delay });
            }
            self.reaches[hand as usize] = reach;
        }
        self.sheath = state;
        Ok(())
    }

    /// Ends the reaches that have arrived by `now`, and says whether there were any.
    pub fn finish_reaching(&mut self, now: Duration) -> bool {
        let mut has_arrived = false;
        for reach in &mut self.reaches {
            has_arrived |= reach.take_if(|reach| reach.arrives <= now).is_some();
        }
        has_arrived
    }

    /// The state that one hand's weapons are in.
    fn state_of(&self, hand: Hand) -> SheathState {
        self.reaches[hand as usize].map_or(self.sheath, |reach| reach.from)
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

    /// Puts each model where it now belongs, and closes the hands that hold one. A model whose point
    /// the body lacks is not drawn.
    pub fn hang(
        &mut self,
        scene: &mut Scene,
        body: InstanceId,
        equipment: &Equipment,
    ) -> Result<(), Error> {
        let body_model = scene.instance(body)?.model.clone();
        let states = Hand::BOTH.map(|hand| self.state_of(hand));
        for model in &mut self.models {
            let slot = model.source.slot;
            let point = match equipment.get(slot) {
                Some(item) if let Some(hand) = item.hand(slot) => {
                    item.weapon_point(slot, states[hand as usize])
                }
                _ => Some(model.source.point),
            };
            match point.map(AttachmentId).filter(|&id| body_model.attachment_point(id).is_some()) {
                Some(point) => model.show(scene, Parent { instance: body, point })?,
                None => model.hide(scene),
            }
        }
        if body_model.sequence(AnimationId::HANDS_CLOSED.0).is_some() {
            self.close_hands(scene, body)?;
        }
        Ok(())
    }

    fn close_hands(&self, scene: &mut Scene, body: InstanceId) -> Result<(), Error> {
        for hand in Hand::BOTH {
            let mut points = self.models.iter().filter_map(|model| Some(model.shown?.1));
            let is_closed = points.any(|point| point.0 == hand.point());
            // A body with open hands needs no animator, and can go on with its playback.
            if is_closed || scene.instance(body)?.animator.is_some() {
                let held = is_closed.then_some(AnimationId::HANDS_CLOSED);
                scene.hold_animation(body, hand.fingers(), held)?;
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
