//! All that the tables say about how one unit looks.

use std::collections::BTreeMap;

use benilla_math::unit::{BodyRegion, ItemSlot};
use benilla_scene::TextureSlot;

use crate::{Name, Warning};

/// The files and the geosets that make up one unit, by the tables. The files may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outfit {
    /// The unit's id in `CreatureDisplayInfo`.
    pub display: u32,
    /// The unit's M2.
    pub model: Name,
    /// The display's scale times its model's. A server sends a scale of its own.
    pub scale: f32,
    /// The part of `scale` that is the model's.
    pub model_scale: f32,
    /// The width of the model for collision, in yards before the scale.
    pub collision_width: f32,
    /// The height of the model for collision and for wading, in yards before the scale.
    pub collision_height: f32,
    /// The unit's opacity, from 0 to 1.
    pub alpha: f32,
    /// The file in each slot of the model. The body has one only if it is baked.
    pub textures: BTreeMap<TextureSlot, Name>,
    /// What a character's body texture is composed of, from the bottom up, where it has no baked one.
    pub body_layers: Vec<BodyLayer>,
    /// The geosets that a character asks for, ascending. A creature asks for none, and shows all.
    pub geosets: Vec<u16>,
    /// The models of the helmet, the shoulder pads and the weapons.
    pub attachments: Vec<ItemModel>,
    /// The tables and rows that could not be read, and that the unit does without.
    pub warnings: Vec<Warning>,
}

impl Outfit {
    /// The textures that the unit's own model is drawn with: those in its slots, and then the
    /// layers of a body that is not baked.
    pub fn texture_files(&self) -> impl Iterator<Item = &Name> {
        let is_baked = self.textures.contains_key(&TextureSlot::BODY);
        let layers = self.body_layers.iter().filter(move |_| !is_baked);
        self.textures.values().chain(layers.map(|layer| &layer.file))
    }
}

/// One file that is painted on a character's body texture.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BodyLayer {
    /// Where the file is painted.
    pub region: BodyRegion,
    /// The file.
    pub file: Name,
    /// For an item: the file for both sexes, which is painted if `file` is not there.
    pub fallback: Option<Name>,
}

/// The model of an item, which hangs on a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemModel {
    /// The item's slot.
    pub slot: ItemSlot,
    /// The attachment point of the unit's model. That of a weapon is where it is when drawn.
    pub point: u16,
    /// The item's M2.
    pub model: Name,
    /// The texture in that model's [`TextureSlot::ITEM`].
    pub texture: Option<Name>,
}
