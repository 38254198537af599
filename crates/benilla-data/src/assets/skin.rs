//! The skins of creatures and items, which their models do not name.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use benilla_scene::{Texture, TextureSlot};

use super::{
    cache::CachedValue,
    reader::ReportingReader,
    skin_tables::{SkinSet, SkinTables},
    textures::TextureLoader,
};
use crate::{
    Name, Warning,
    formats::m2::{M2File, TextureOrigin},
};

/// One of the sets of textures that a creature's or an item's model comes in.
///
/// [`Assets::skins`](crate::Assets::skins) lists them, and
/// [`Assets::with_skin`](crate::Assets::with_skin) puts one on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Skin {
    /// The name of the first texture, without its folders and its extension.
    pub name: Name,
    /// The first display that wears the skin: a creature's, or an item's.
    pub display: Option<u32>,
    /// The file for each [texture type](TextureSlot::texture_type).
    pub textures: BTreeMap<u32, Name>,
}

impl Skin {
    /// A skin with these files in these slots.
    pub fn new(textures: impl IntoIterator<Item = (TextureSlot, Name)>) -> Self {
        let textures: BTreeMap<_, _> =
            textures.into_iter().map(|(slot, file)| (slot.texture_type(), file)).collect();
        let first = textures.values().next().cloned().unwrap_or_default();
        Self { name: first.base().with_ending(""), display: None, textures }
    }
}

/// Finds the textures that a model leaves to the game's tables.
#[derive(Debug)]
pub(super) struct SkinFinder {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    tables: CachedValue<Arc<SkinTables>>,
}

impl SkinFinder {
    pub fn new(reader: Arc<ReportingReader>, textures: Arc<TextureLoader>) -> Self {
        Self { reader, textures, tables: CachedValue::default() }
    }

    /// The texture that `m2` lists with no name, or a stand-in.
    pub fn texture(&self, model: &Name, origin: &TextureOrigin, m2: &M2File) -> Texture {
        let listed = m2.textures().unwrap_or_default();
        let origins: Vec<_> = listed.into_iter().map(|texture| texture.origin).collect();
        match self.find_skin(model, origin, &origins) {
            Some(skin) => self.textures.get(&skin),
            None => {
                self.reader.warn(Warning::MissingSkin(model.clone()));
                self.textures.stand_ins.opaque(&model.base())
            }
        }
    }

    /// The skin of each display of a creature's model. If none of those is there, also each
    /// texture beside the model that it does not name.
    pub fn creature_skins(&self, model: &Name, origins: &[TextureOrigin]) -> Vec<Skin> {
        let mut skins = Vec::new();
        let mut is_any_there = false;
        if let Some(tables) = self.tables() {
            let mut listed = BTreeSet::new();
            for display in tables.displays_of(&self.reader.files, model) {
                if !listed.insert(tables.skins(display.row)) {
                    continue;
                }
                let mut files = tables.skins_beside(display, model);
                if !self.has_any(&files) {
                    files = tables.skins_beside(display, &display.model);
                }
                is_any_there |= self.has_any(&files);
                let slots = TextureSlot::CREATURE_SKINS.into_iter().zip(files);
                let skin = Skin::new(slots.filter_map(|(slot, file)| Some((slot, file?))));
                skins.push(Skin { display: Some(tables.id(display)), ..skin });
            }
        }
        if !is_any_there {
            let beside = self.unused_textures_beside(model, origins).into_iter();
            skins.extend(beside.map(|file| Skin::new([(TextureSlot::CREATURE_SKINS[0], file)])));
        }
        skins
    }

    /// The textures beside an item's model that are named after it.
    pub fn item_textures(&self, model: &Name, origins: &[TextureOrigin]) -> BTreeSet<Name> {
        let mut textures = self.unused_textures_beside(model, origins);
        textures.retain(|name| is_named_after(name, model));
        textures
    }

    /// The name of the texture for `origin`. `origins` are all that the model lists.
    fn find_skin(
        &self,
        model: &Name,
        origin: &TextureOrigin,
        origins: &[TextureOrigin],
    ) -> Option<Name> {
        let TextureOrigin::CreatureSkin(slot) = *origin else {
            // An item has one such texture. A character has several, which no name tells apart.
            let unnamed = origins.iter().filter(|&other| *other == TextureOrigin::CharacterOrItem);
            if unnamed.count() != 1 {
                return None;
            }
            return self.item_textures(model, origins).pop_first();
        };
        let choices = match self.tables() {
            Some(tables) => tables.choices(&self.reader.files, model),
            None => Vec::new(),
        };
        if let Some(skins) = choices.iter().find(|skins| self.has_any(skins))
            && let Some(skin) = &skins[slot]
        {
            return Some(skin.clone());
        }
        // If no skin is there, the table's name is the one to report as missing.
        let listed = choices.first().and_then(|skins| skins[slot].clone());
        self.skin_beside(model, slot, origins).or(listed)
    }

    fn has_any(&self, skins: &SkinSet) -> bool {
        skins.iter().flatten().any(|skin| self.textures.exists(skin))
    }

    fn tables(&self) -> Option<Arc<SkinTables>> {
        let open = || self.reader.or_report(SkinTables::open(&self.reader.files))?.map(Arc::new);
        self.tables.get(&(), open)
    }

    /// The texture beside a model whose name makes it the likeliest skin.
    fn skin_beside(&self, model: &Name, slot: usize, origins: &[TextureOrigin]) -> Option<Name> {
        let candidates = self.unused_textures_beside(model, origins);
        let says_skin = |name: &Name| lower_case_stem(name).contains("skin");
        let rules: [&dyn Fn(&Name) -> bool; 4] = [
            &|name| is_named_after(name, model) && says_skin(name),
            &|name| is_named_after(name, model),
            &says_skin,
            &|_| candidates.len() == 1,
        ];
        for rule in rules {
            // A creature's skins are numbered, so each slot takes the next name.
            let matches = candidates.iter().filter(|name| rule(name));
            if let Some(skin) = matches.take(slot + 1).last() {
                return Some(skin.clone());
            }
        }
        None
    }

    /// The textures in a model's folder that it does not name itself, in order.
    fn unused_textures_beside(&self, model: &Name, origins: &[TextureOrigin]) -> BTreeSet<Name> {
        let listed =
            self.reader.or_report(self.reader.files.siblings(&model.sibling(&"*.blp".into())));
        let mut names = listed.unwrap_or_default();
        names.retain(|name| name.has_extension("blp") || name.has_extension("tga"));
        // An archive may have no list of its files, so the commonest names are tried as well.
        let stem = lower_case_stem(model);
        names.extend([format!("{stem}Skin.blp").into(), format!("{stem}.blp").into()]);

        let mut textures: BTreeSet<_> = names.iter().map(|it| it.with_ending(".blp")).collect();
        for origin in origins {
            if let TextureOrigin::Named(name) = origin {
                textures.remove(&name.base().with_ending(".blp"));
            }
        }
        let paths = textures.iter().map(|name| model.sibling(name));
        paths.filter(|path| self.textures.exists(path)).collect()
    }
}

fn is_named_after(texture: &Name, model: &Name) -> bool {
    lower_case_stem(texture).starts_with(&lower_case_stem(model))
}

/// A name without its folders and its extension.
fn lower_case_stem(name: &Name) -> String {
    let base = name.base().to_string().to_ascii_lowercase();
    base.rsplit_once('.').map_or(&*base, |(stem, _)| stem).to_owned()
}
