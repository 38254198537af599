//! A creature or a character in a scene.

mod items;
mod motion;
mod mount;
mod place;
mod walk;

use benilla_math::{
    tint::Tint,
    unit::{Character, Equipment, Item, ItemSlot, Looks, SheathState},
};
use benilla_scene::{Instance, InstanceId, InstanceKind, Model, RigId, Scene, TextureSlot};
use glam::{Affine3A, Vec3};
use items::CarriedItems;
use motion::UnitMotion;
use mount::Mount;
use place::Stance;

use crate::{
    Assets, Error, Outfit, Result,
    unit_tables::{Person, Wearer},
};

/// A creature or a character in a scene: its body, the models of its items, and its mount.
///
/// Units of one [`Assets`] share their meshes and textures. A file that is missing gets a stand-in
/// or is left out, and goes into [`Assets::report`]. A new unit stands at the origin, facing north.
///
/// ```no_run
/// use benilla_data::{Assets, Files, Unit};
/// use benilla_math::unit::{Item, ItemSlot};
///
/// let assets = Assets::new(&Files::open("WoW/Data")?);
/// let mut scene = benilla_scene::Scene::new();
/// let mut guard = Unit::from_display(&mut scene, &assets, 3167)?;
/// guard.equip(&mut scene, &assets, ItemSlot::OffHand, Some(Item::shield(18730)))?;
/// guard.place(&mut scene, glam::vec3(-8950.0, -132.0, 83.5), 0.0)?;
/// # Ok::<(), benilla_data::Error>(())
/// ```
///
/// Each method that takes a scene fails with [`Error::Unit`] if the unit is not in that scene.
#[derive(Debug)]
pub struct Unit {
    wearer: Wearer,
    outfit: Outfit,
    body: InstanceId,
    items: CarriedItems,
    mount: Option<Mount>,
    stance: Stance,
    motion: UnitMotion,
    /// The rig that holds the unit's tint, once it has had one.
    rig: Option<RigId>,
}

impl Unit {
    /// Adds the creature or the dressed NPC that has this id in `CreatureDisplayInfo`.
    ///
    /// A display that gives a race's model no looks gets the first looks of that race.
    ///
    /// # Errors
    ///
    /// Fails as [`UnitTables::display`](crate::UnitTables::display) does, or if the scene is full.
    pub fn from_display(scene: &mut Scene, assets: &Assets, display: u32) -> Result<Self> {
        Self::add(scene, assets, assets.unit_tables().display_wearer(display)?)
    }

    /// Adds a player's character.
    ///
    /// # Errors
    ///
    /// Fails as [`UnitTables::character`](crate::UnitTables::character) does, or if the scene is
    /// full.
    pub fn from_character(
        scene: &mut Scene,
        assets: &Assets,
        character: &Character,
    ) -> Result<Self> {
        Self::add(scene, assets, assets.unit_tables().character_wearer(character)?)
    }

    /// The instance of the unit's own model. Give it a name, an alpha or a highlight.
    pub fn body(&self) -> InstanceId {
        self.body
    }

    /// The instance that stands on the ground: the mount, or else the body. Give it a ring or a
    /// shadow, and ask it for footfalls.
    pub fn root(&self) -> InstanceId {
        self.mount.as_ref().map_or(self.body, |mount| mount.instance)
    }

    /// The files and the geosets that the unit is made of at present.
    pub fn outfit(&self) -> &Outfit {
        &self.outfit
    }

    /// What the unit wears and holds.
    pub fn equipment(&self) -> &Equipment {
        &self.wearer.equipment
    }

    /// The race, sex, looks and items of a character or a dressed NPC.
    pub fn character(&self) -> Option<Character> {
        let Person { race, sex, looks } = self.wearer.person?;
        Some(Character { race, sex, looks, equipment: self.wearer.equipment })
    }

    /// The instances of the item in a slot: two for shoulder pads, and none while it is hidden.
    pub fn item_instances(&self, slot: ItemSlot) -> impl Iterator<Item = InstanceId> {
        self.items.instances(slot)
    }

    /// Fills or empties one slot. All that the item has no part in stays as it is.
    ///
    /// A plain creature shows only weapons. An NPC whose painted clothes change is composed from
    /// then on, in place of its baked texture.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if `ItemDisplayInfo` cannot be read or lacks the item.
    pub fn equip(
        &mut self,
        scene: &mut Scene,
        assets: &Assets,
        slot: ItemSlot,
        item: Option<Item>,
    ) -> Result<()> {
        let mut wearer = self.wearer.clone();
        wearer.equipment.set(slot, item);
        if let Some(item) = wearer.equipment.get(slot) {
            assets.unit_tables().check_item(item)?;
        }
        self.dress(scene, assets, wearer)
    }

    /// Changes a character's skin, face and hair. A plain creature stays as it is.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownChoice`] if the tables lack one of the looks. Then nothing changes.
    pub fn set_looks(&mut self, scene: &mut Scene, assets: &Assets, looks: Looks) -> Result<()> {
        let mut wearer = self.wearer.clone();
        if let Some(person) = &mut wearer.person {
            person.looks = looks;
            assets.unit_tables().check_looks(person)?;
        }
        self.dress(scene, assets, wearer)
    }

    /// Which weapons the unit has drawn. A new unit has its melee weapons out.
    pub fn sheath(&self) -> SheathState {
        self.items.sheath()
    }

    /// Draws or stows the unit's weapons at once. A rider's stay stowed.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the scene refuses an item's instance.
    pub fn set_sheath(&mut self, scene: &mut Scene, state: SheathState) -> Result<()> {
        self.items.set_sheath(if self.mount.is_some() { SheathState::Stowed } else { state });
        self.hang_items(scene)
    }

    /// Multiplies the colour of the unit, its items and its mount, as a ghost's is.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the unit has had no tint so far, and the scene has no rig left.
    pub fn set_tint(&mut self, scene: &mut Scene, tint: Tint) -> Result<()> {
        self.check_is_in(scene)?;
        let rig = match self.rig {
            Some(rig) => rig,
            None => *self.rig.insert(scene.add_rig().map_err(Error::Unit)?),
        };
        scene.set_tint(rig, tint).map_err(Error::Unit)?;
        for id in [self.body, self.root()] {
            scene.edit_instance(id, |instance| instance.rig = Some(rig)).map_err(Error::Unit)?;
        }
        Ok(())
    }

    /// Takes the unit out of the scene, with its items and its mount.
    pub fn remove(self, scene: &mut Scene) {
        // The host may have removed any of these already.
        _ = scene.remove_instance(self.body);
        _ = scene.remove_instance(self.root());
        if let Some(rig) = self.rig {
            _ = scene.remove_rig(rig);
        }
    }

    fn add(scene: &mut Scene, assets: &Assets, mut wearer: Wearer) -> Result<Self> {
        let tables = assets.unit_tables();
        let mut outfit = tables.outfit(&wearer)?;
        let model = assets.outfit_model(&outfit);
        if wearer.person.is_none()
            && model.has_slot(TextureSlot::BODY)
            && let Some((person, _)) = tables.owner_of_model(&outfit.model)
        {
            wearer.person = Some(person);
            outfit = tables.outfit(&wearer)?;
        }
        let body =
            scene.add_instance(new_body(scene, assets, model, &outfit)).map_err(Error::Unit)?;
        let mut unit = Self {
            stance: Stance::new(outfit.scale),
            items: CarriedItems::default(),
            motion: UnitMotion::new(assets.animation_table()),
            mount: None,
            rig: None,
            wearer,
            outfit,
            body,
        };
        match unit.finish(scene, assets) {
            Ok(()) => Ok(unit),
            Err(error) => {
                unit.remove(scene);
                Err(error)
            }
        }
    }

    /// Completes a unit whose body has just been added.
    fn finish(&mut self, scene: &mut Scene, assets: &Assets) -> Result<()> {
        // Each unit gets a seed of its own, so that a crowd does not play the same variations.
        let seed = self.body.index() as u32;
        scene.edit_instance(self.body, |body| body.playback.seed = seed).map_err(Error::Unit)?;
        self.load_items(scene, assets)?;
        self.place(scene, Vec3::ZERO, 0.0)
    }

    /// Brings the body and the items up to date with `wearer`, where they differ.
    fn dress(&mut self, scene: &mut Scene, assets: &Assets, mut wearer: Wearer) -> Result<()> {
        let model = scene.instance(self.body).map_err(Error::Unit)?.model.clone();
        let mut outfit = assets.unit_tables().outfit(&wearer)?;
        let is_repainted = outfit.body_layers != self.outfit.body_layers;
        if is_repainted {
            wearer.baked_texture = None;
            outfit.textures.remove(&TextureSlot::BODY);
        }
        if is_repainted
            || outfit.geosets != self.outfit.geosets
            || outfit.textures != self.outfit.textures
        {
            let appearance = assets.appearance(&model, &outfit);
            scene
                .edit_instance(self.body, |body| body.appearance = appearance)
                .map_err(Error::Unit)?;
        }
        if is_repainted {
            assets.trim_bodies();
        }
        self.wearer = wearer;
        self.outfit = outfit;
        self.load_items(scene, assets)
    }

    fn load_items(&mut self, scene: &mut Scene, assets: &Assets) -> Result<()> {
        self.items.load(scene, assets, &self.outfit.attachments);
        self.hang_items(scene)
    }

    fn hang_items(&mut self, scene: &mut Scene) -> Result<()> {
        self.items.hang(scene, self.body, &self.wearer.equipment).map_err(Error::Unit)
    }

    fn check_is_in(&self, scene: &Scene) -> Result<()> {
        scene.instance(self.body).map(drop).map_err(Error::Unit)
    }
}

/// The instance of an outfit's own model. Its animations begin at the scene's time.
fn new_body(scene: &Scene, assets: &Assets, model: Model, outfit: &Outfit) -> Instance {
    let appearance = assets.appearance(&model, outfit);
    let mut body =
        Instance { appearance, alpha: outfit.alpha, ..Instance::new(model, Affine3A::IDENTITY) };
    body.kind = InstanceKind::Unit;
    body.playback.started = scene.time();
    body.playback.born = scene.time();
    body
}
