//! What `benilla info` prints about units and skins. An entry of a list is an object in JSON, and a
//! line of text otherwise.

use std::collections::BTreeMap;

use benilla::data::{ItemModel, Name, Outfit, Skin};
use serde_json::{Value, json};

use crate::args::slot_name;

/// What the tables say about a unit.
#[derive(serde::Serialize)]
pub struct OutfitRecord<'a> {
    display: u32,
    model: &'a Name,
    scale: f32,
    alpha: f32,
    /// Every file that the unit's own model is textured from.
    textures: Vec<&'a Name>,
    /// The file for each texture type that has a single one.
    #[serde(skip_serializing_if = "Option::is_none")]
    texture_types: Option<BTreeMap<u32, &'a Name>>,
    geosets: &'a [u16],
    attachments: Vec<Value>,
}

impl<'a> OutfitRecord<'a> {
    pub fn new(outfit: &'a Outfit, json: bool) -> Self {
        let by_type = outfit.textures.iter().map(|(slot, file)| (slot.texture_type(), file));
        Self {
            display: outfit.display,
            model: &outfit.model,
            scale: outfit.scale,
            alpha: outfit.alpha,
            textures: outfit.texture_files().collect(),
            texture_types: json.then(|| by_type.collect()),
            geosets: &outfit.geosets,
            attachments: outfit.attachments.iter().map(|item| attachment(item, json)).collect(),
        }
    }
}

fn attachment(item: &ItemModel, json: bool) -> Value {
    let ItemModel { point, model, texture, .. } = item;
    let slot = slot_name(item.slot);
    if json {
        return json!({ "id": point, "slot": slot, "model": model, "texture": texture });
    }
    let texture = texture.as_ref().map(|file| format!(" with {file}")).unwrap_or_default();
    format!("{point} {slot}: {model}{texture}").into()
}

/// A model's skins, each with the number and the name that `--skin` takes.
pub fn skin_list(skins: &[Skin], json: bool) -> Vec<Value> {
    let entry = |(number, skin): (usize, &Skin)| match skin.display {
        _ if json => json!(skin),
        Some(display) => format!("{number} {} (display {display})", skin.name).into(),
        None => format!("{number} {}", skin.name).into(),
    };
    skins.iter().enumerate().map(entry).collect()
}
