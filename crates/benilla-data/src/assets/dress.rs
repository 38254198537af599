//! The methods of [`Assets`] that load what an outfit or a skin names.

use std::{collections::BTreeSet, sync::Arc};

use benilla_scene::{Appearance, Instance, Model, PartId, Texture, TextureSlot};
use glam::Affine3A;

use super::{Assets, Skin, models::SlotTextures};
use crate::{
    AnimationTable, ItemModel, Name, Outfit, Result, Source, Warning,
    formats::m2::{M2File, M2Texture, TextureOrigin},
    unit_tables::Wearer,
};

/// Skins and outfits.
impl Assets {
    /// The skins that a creature's or an item's model comes in, each once.
    ///
    /// First come those of its displays in the tables, even if their files are missing, and then
    /// textures that lie beside it. A character has none, since its body is composed, and nor has a
    /// model that cannot be read.
    pub fn skins(&self, model: impl Into<Name>) -> Vec<Skin> {
        let model = model.into().model_file();
        let listed = self.read(&model, |source| Ok(listed_textures(source))).unwrap_or_default();
        let has_slot = |slot: TextureSlot| listed.iter().any(|it| it.kind == slot.texture_type());
        let origins: Vec<_> = listed.iter().map(|texture| texture.origin.clone()).collect();
        if TextureSlot::CREATURE_SKINS.into_iter().any(has_slot) {
            self.models.skins.creature_skins(&model, &origins)
        } else if has_slot(TextureSlot::ITEM) && !has_slot(TextureSlot::BODY) {
            self.item_skins(&model, &origins)
        } else {
            Vec::new()
        }
    }

    /// An appearance, with a skin's textures in their slots. A missing one gets a stand-in.
    pub fn with_skin(&self, mut appearance: Appearance, skin: &Skin) -> Appearance {
        for (&texture_type, file) in &skin.textures {
            if let Some(slot) = TextureSlot::from_type(texture_type) {
                appearance = appearance.with_texture(slot, self.texture(file));
            }
        }
        appearance
    }

    /// The instance of the M2 in `source`, made without the cache. A character's model has the
    /// first looks of its race if the tables know it, and else shows its base set.
    pub(crate) fn lone_instance(&self, name: &Name, source: &Source) -> Result<Instance> {
        let is_body = |texture: &M2Texture| texture.kind == TextureSlot::BODY.texture_type();
        let mut outfit = None;
        if listed_textures(source).iter().any(is_body)
            && let Some((person, display)) = self.unit_tables.owner_of_model(name)
        {
            let wearer = Wearer { display, person: Some(person), ..Wearer::default() };
            outfit = self.unit_tables.outfit(&wearer).ok();
        }
        let slots = if outfit.is_some() { SlotTextures::StandIns } else { SlotTextures::Skins };
        let model = self.models.load_with(name, source, slots)?;
        let appearance = match outfit {
            Some(outfit) => self.appearance(&model, &outfit),
            None => Appearance::base(&model),
        };
        Ok(Instance { appearance, ..Instance::new(model, Affine3A::IDENTITY) })
    }

    /// The model of an outfit, or a cube. A skin that the outfit lacks is the model's likeliest.
    pub(crate) fn outfit_model(&self, outfit: &Outfit) -> Model {
        let Some(bare) = self.models.find_bare(&outfit.model) else {
            return self.stand_in(&outfit.model);
        };
        let is_empty = |slot| bare.has_slot(slot) && !outfit.textures.contains_key(&slot);
        if TextureSlot::CREATURE_SKINS.into_iter().any(is_empty) {
            return self.model(&outfit.model);
        }
        bare
    }

    /// The geosets and the textures of an outfit. Only what shows on `model` is loaded.
    pub(crate) fn appearance(&self, model: &Model, outfit: &Outfit) -> Appearance {
        outfit.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        let mut appearance = match &outfit.geosets[..] {
            [] => Appearance::base(model),
            ids => Appearance::default().with_parts(ids.iter().copied().map(PartId)),
        };
        let shown = model.desc().batches.iter().filter(|batch| appearance.shows(batch.part));
        let slots: BTreeSet<_> = shown.flat_map(|batch| batch.slots()).collect();
        for slot in slots {
            if let Some(texture) = self.slot_texture(outfit, slot) {
                appearance = appearance.with_texture(slot, texture);
            }
        }
        appearance
    }

    /// An instance of an item's model, with its texture and no parent yet.
    pub(crate) fn item_instance(&self, item: &ItemModel) -> Option<Instance> {
        let model = match item.texture {
            Some(_) => self.models.find_bare(&item.model),
            None => self.models.find(&item.model),
        };
        if model.is_none() && matches!(self.files().contains(&item.model), Ok(false)) {
            self.warn(Warning::MissingItemModel(item.model.clone()));
        }
        let mut instance = Instance::new(model?, Affine3A::IDENTITY);
        if instance.model.has_slot(TextureSlot::ITEM)
            && let Some(texture) = item.texture.as_ref().and_then(|it| self.texture_or_warn(it))
        {
            instance.appearance = Appearance::default().with_texture(TextureSlot::ITEM, texture);
        }
        Some(instance)
    }

    /// The game's table of animations. If it cannot be read, the built-in rows stand in.
    pub(crate) fn animation_table(&self) -> Arc<AnimationTable> {
        let open = || {
            let skip = |error: &crate::Error| self.warn(Warning::SkippedRow(error.to_string()));
            AnimationTable::open(self.files()).inspect_err(skip).ok().map(Arc::new)
        };
        self.animation_table.get(&(), open).unwrap_or_default()
    }

    /// Drops the composed body textures that nothing uses any longer.
    pub(crate) fn trim_bodies(&self) {
        self.bodies.trim();
    }

    fn slot_texture(&self, outfit: &Outfit, slot: TextureSlot) -> Option<Texture> {
        let file = outfit.textures.get(&slot);
        let is_composed = slot == TextureSlot::BODY && !outfit.body_layers.is_empty();
        match file {
            // An NPC whose baked texture is missing can be composed like a player.
            Some(baked) if is_composed => self.textures.find(baked).or_else(|| {
                if !self.textures.exists(baked) {
                    self.warn(Warning::MissingBodyLayer(baked.clone()));
                }
                self.bodies.find(&outfit.body_layers)
            }),
            Some(file) => self.texture_or_warn(file),
            None if is_composed => self.bodies.find(&outfit.body_layers),
            // The model has found a skin of its own.
            None if TextureSlot::CREATURE_SKINS.contains(&slot) => None,
            None => {
                self.warn(Warning::MissingSkin(outfit.model.clone()));
                None
            }
        }
    }

    /// A texture for a slot. If it is missing the slot is left as the model has it, with a stand-in
    /// that suits its blend modes.
    fn texture_or_warn(&self, name: &Name) -> Option<Texture> {
        let texture = self.textures.find(name);
        if texture.is_none() {
            self.textures.warn_if_missing(name);
        }
        texture
    }

    fn item_skins(&self, model: &Name, origins: &[TextureOrigin]) -> Vec<Skin> {
        let listed = self.or_report(self.unit_tables.item_textures(model)).unwrap_or_default();
        let listed = listed.into_iter().map(|(file, display)| (file, Some(display)));
        let beside = self.models.skins.item_textures(model, origins).into_iter();
        let mut seen = BTreeSet::new();
        let mut skins = Vec::new();
        for (file, display) in listed.chain(beside.map(|file| (file, None))) {
            if seen.insert(file.clone()) {
                skins.push(Skin { display, ..Skin::new([(TextureSlot::ITEM, file)]) });
            }
        }
        skins
    }
}

/// The textures that an M2 lists. One that cannot be read lists none; loading it says why.
fn listed_textures(source: &Source) -> Vec<M2Texture> {
    M2File::parse(source).and_then(|m2| m2.textures()).unwrap_or_default()
}
