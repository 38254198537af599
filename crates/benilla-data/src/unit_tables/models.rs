//! The models that the tables name.

use std::collections::BTreeSet;

use benilla_math::unit::Sex;

use super::{
    UnitTables,
    dressing::{HEAD_FOLDER, SHIELD_FOLDER, SHOULDER_FOLDER, WEAPON_FOLDER, helmet_ending},
    model_path,
};
use crate::{
    Name, Result,
    formats::{
        columns::{creature_model, game_object_display, item_display},
        dbc::DbcRow,
    },
};

/// The most races whose helmets are looked for. A mask of races has no more bits.
const HELMET_RACES: usize = 32;

impl UnitTables {
    /// The M2s and WMOs of creatures, characters, game objects and items. An archive needs no list
    /// file for them to be found.
    ///
    /// Those of creatures and game objects are listed whether or not they are there. An item's row
    /// does not say which folder its model is in, so it is listed only where it is found.
    ///
    /// # Errors
    ///
    /// Fails if a folder cannot be read, or a table is damaged or has another version's layout. A
    /// table that is missing names no model.
    pub fn models(&self) -> Result<BTreeSet<Name>> {
        let mut models = BTreeSet::new();
        for (table, column) in
            [(&self.models, creature_model::PATH), (&self.game_objects, game_object_display::PATH)]
        {
            let rows = table.rows_if_there(&[])?;
            models.extend(rows.into_iter().filter_map(|row| model_path(row, column).ok()));
        }

        // Each folder that an item's model may be in, with the ending that its name has there.
        let mut places = Vec::new();
        for folder in [SHOULDER_FOLDER, WEAPON_FOLDER, SHIELD_FOLDER] {
            places.push((Name::from(folder), ".m2".to_owned()));
        }
        places.extend(self.helmet_endings()?.into_iter().map(|it| (HEAD_FOLDER.into(), it)));
        let stems: BTreeSet<_> = self.item_models()?.map(|(stem, ..)| stem).collect();
        for stem in stems {
            for (folder, ending) in &places {
                let name = folder.sibling(&stem.with_m2_ending(ending));
                if self.files.contains(&name)? {
                    models.insert(name);
                }
            }
        }
        Ok(models)
    }

    /// The texture of each item display that has this model, with the display's id.
    pub(crate) fn item_textures(&self, model: &Name) -> Result<Vec<(Name, u32)>> {
        let wanted = model.base();
        let mut endings = self.helmet_endings()?;
        endings.push(".m2".to_owned());
        let stems: Vec<_> = endings.iter().filter_map(|it| wanted.without_ending(it)).collect();
        let mut textures = Vec::new();
        for (stem, row, index) in self.item_models()? {
            if stems.contains(&stem)
                && let Ok(texture) = row.name(item_display::TEXTURES + index)
                && !texture.is_empty()
            {
                textures.push((model.sibling(&texture.with_ending(".blp")), row.id()));
            }
        }
        Ok(textures)
    }

    /// The stem of each model that an item display names, with its row and its index there.
    fn item_models(&self) -> Result<impl Iterator<Item = (Name, DbcRow<'_>, usize)>> {
        let rows = self.items.rows_if_there(&[])?;
        let columns = rows.into_iter().flat_map(|row| [(row, 0), (row, 1)]);
        Ok(columns.filter_map(|(row, index)| {
            let name = row.name(item_display::MODELS + index).ok()?;
            (!name.is_empty()).then(|| (name.with_m2_ending(""), row, index))
        }))
    }

    fn helmet_endings(&self) -> Result<Vec<String>> {
        let mut endings = Vec::new();
        for row in self.races.rows_if_there(&[])?.into_iter().take(HELMET_RACES) {
            for sex in [Sex::Male, Sex::Female] {
                endings.extend(helmet_ending(row, sex).ok());
            }
        }
        Ok(endings)
    }
}
