//! Follows a unit's looks and items through the tables.

use benilla_math::unit::{
    BodyRegion, CharacterSection, Equipment, GeosetChoices, Geosets, ItemKind, ItemSlot, Sex,
    SheathState,
};
use benilla_scene::TextureSlot;

use super::{BodyLayer, ItemModel, Outfit, Person, UnitTables, Wearer};
use crate::{
    Name, Result, Warning,
    formats::{
        columns::{
            character_section, facial_hair, hair_geoset, helmet_geosets, item_display, race,
        },
        dbc::DbcRow,
    },
};

pub(super) const HEAD_FOLDER: &str = r"Item\ObjectComponents\Head\";
pub(super) const SHOULDER_FOLDER: &str = r"Item\ObjectComponents\Shoulder\";
pub(super) const WEAPON_FOLDER: &str = r"Item\ObjectComponents\Weapon\";
pub(super) const SHIELD_FOLDER: &str = r"Item\ObjectComponents\Shield\";
const CLOAK_FOLDER: &str = r"Item\ObjectComponents\Cape\";
/// The hair style whose texture the beard of a bald character takes.
const STYLE_FOR_THE_BALD: u32 = 1;

/// What the stem of a helmet's model gains for one race and sex, with the extension.
pub(super) fn helmet_ending(race_row: DbcRow, sex: Sex) -> Result<String> {
    Ok(format!("_{}{}.m2", race_row.name(race::HELMET_PREFIX)?, sex.letter()))
}

/// Fills in an outfit. What cannot be read is left out, and noted among the outfit's warnings.
pub(super) struct Dresser<'a> {
    tables: &'a UnitTables,
    outfit: Outfit,
    /// By slot, each item's row in `ItemDisplayInfo`.
    items: [Option<DbcRow<'a>>; ItemSlot::ALL.len()],
}

impl<'a> Dresser<'a> {
    pub fn new(tables: &'a UnitTables, outfit: Outfit) -> Self {
        Self { tables, outfit, items: Default::default() }
    }

    /// Puts the creature's skin that a column names in a slot. It lies beside the model.
    pub fn put_on_skin(&mut self, slot: TextureSlot, row: DbcRow, column: usize) {
        let model = self.outfit.model.clone();
        let file = self.texture_beside(&model, row, column);
        self.fill(slot, file);
    }

    pub fn dress(mut self, wearer: &Wearer) -> Outfit {
        for (slot, item) in wearer.equipment.items() {
            self.items[slot as usize] = self.or_warn(self.tables.items.require(item.display));
        }
        if let Some(person) = &wearer.person {
            let race_row = self.or_warn(self.tables.races.require(person.race.0));
            self.fill(TextureSlot::BODY, wearer.baked_texture.clone());
            self.choose_geosets(person);
            self.choose_textures(person);
            self.paint_looks(person);
            self.paint_items(person.sex, race_row);
            self.attach_armour(person.sex, race_row);
        }
        self.attach_weapons(&wearer.equipment);
        self.outfit
    }

    fn choose_geosets(&mut self, person: &Person) {
        let Person { race, sex, looks } = *person;
        let hair = self.tables.hair_geosets.find(&[race.0, sex as u32, looks.hair_style]);
        let beard = self.tables.facial_hair.find(&[race.0, sex as u32, looks.facial_hair]);
        let hair = self.or_warn(hair).flatten();
        let beard = self.or_warn(beard).flatten();
        let choices = GeosetChoices {
            hair: hair.map_or(0, |row| row.u32(hair_geoset::GEOSET)),
            facial_hair: beard.map(|row| row.u32_array(facial_hair::VARIANTS)),
            helmet: self.helmet_masks(sex).map(|masks| (race, masks)),
            items: self.items.map(|row| Some(row?.u32_array(item_display::GEOSETS))),
        };
        self.outfit.geosets = Geosets::new(&choices).ids().to_vec();
    }

    /// What the helmet hides. One that has no model hides nothing.
    fn helmet_masks(&mut self, sex: Sex) -> Option<[u32; 5]> {
        let helmet = self.items[ItemSlot::Head as usize]?;
        self.name(helmet, item_display::MODELS)?;
        let id = helmet.u32(item_display::HELMET_ROWS + sex as usize);
        if id == 0 {
            return None;
        }
        Some(self.or_warn(self.tables.helmets.require(id))?.u32_array(helmet_geosets::MASKS))
    }

    /// Fills the slots of the hair, the fur and the cloak.
    fn choose_textures(&mut self, person: &Person) {
        let mut with_hair = *person;
        with_hair.looks.hair_style = STYLE_FOR_THE_BALD;
        let hair = self.section_file(person, CharacterSection::Hair, 0);
        let hair = hair.or_else(|| self.section_file(&with_hair, CharacterSection::Hair, 0));
        self.fill(TextureSlot::HAIR, hair);

        let fur = self.section_file(person, CharacterSection::Skin, 1);
        self.fill(TextureSlot::FUR, fur);

        if let Some(cloak) = self.items[ItemSlot::Cloak as usize] {
            let file = self.texture_beside(&CLOAK_FOLDER.into(), cloak, item_display::TEXTURES);
            self.fill(TextureSlot::ITEM, file);
        }
    }

    fn paint_looks(&mut self, person: &Person) {
        for section in CharacterSection::ALL {
            for (index, region) in section.regions().into_iter().enumerate() {
                if let Some(region) = region
                    && let Some(file) = self.section_file(person, section, index)
                {
                    self.outfit.body_layers.push(BodyLayer { region, file, fallback: None });
                }
            }
        }
    }

    fn paint_items(&mut self, sex: Sex, race_row: Option<DbcRow>) {
        let has_bare_feet = race_row.is_some_and(|row| row.u32(race::FLAGS) & race::BARE_FEET != 0);
        for (region, column) in BodyRegion::CLOTHED.into_iter().zip(item_display::REGIONS..) {
            let Some(folder) = region.folder() else { continue };
            if has_bare_feet && region == BodyRegion::Foot {
                continue;
            }
            for &slot in region.slots() {
                let Some(row) = self.items[slot as usize] else { continue };
                let Some(name) = self.name(row, column) else { continue };
                let stem = Name::from(format!(r"Item\TextureComponents\{folder}\")).sibling(&name);
                self.outfit.body_layers.push(BodyLayer {
                    region,
                    file: stem.with_ending(&format!("_{}.blp", sex.letter())),
                    fallback: Some(stem.with_ending("_U.blp")),
                });
            }
        }
    }

    fn attach_armour(&mut self, sex: Sex, race_row: Option<DbcRow>) {
        if let Some(race_row) = race_row
            && let Some(mut helmet) =
                self.item_model(ItemSlot::Head, 0, HEAD_FOLDER, ItemSlot::HEAD_POINT)
            && let Some(ending) = self.or_warn(helmet_ending(race_row, sex))
        {
            helmet.model = helmet.model.with_m2_ending(&ending);
            self.outfit.attachments.push(helmet);
        }
        for (side, point) in ItemSlot::SHOULDER_POINTS.into_iter().enumerate() {
            let pad = self.item_model(ItemSlot::Shoulders, side, SHOULDER_FOLDER, point);
            self.outfit.attachments.extend(pad);
        }
    }

    fn attach_weapons(&mut self, equipment: &Equipment) {
        for (slot, item) in equipment.items() {
            let is_ranged = slot == ItemSlot::Ranged;
            let drawn = if is_ranged { SheathState::Ranged } else { SheathState::Melee };
            let Some(point) = item.weapon_point(slot, drawn) else { continue };
            let folder = if item.kind == ItemKind::Shield { SHIELD_FOLDER } else { WEAPON_FOLDER };
            let weapon = self.item_model(slot, 0, folder, point);
            self.outfit.attachments.extend(weapon);
        }
    }

    /// The first or the second model of the item in a slot, if it has one.
    fn item_model(
        &mut self,
        slot: ItemSlot,
        index: usize,
        folder: &str,
        point: u16,
    ) -> Option<ItemModel> {
        let row = self.items[slot as usize]?;
        let name = self.name(row, item_display::MODELS + index)?;
        let model = Name::from(folder).sibling(&name.with_m2_ending(".m2"));
        let texture = self.texture_beside(&folder.into(), row, item_display::TEXTURES + index);
        Some(ItemModel { slot, point, model, texture })
    }

    /// One of the three files in a character's row of `CharSections`.
    fn section_file(
        &mut self,
        person: &Person,
        section: CharacterSection,
        index: usize,
    ) -> Option<Name> {
        let (variation, color) = section.variation_and_color(&person.looks);
        let key = [person.race.0, person.sex as u32, section as u32, variation, color];
        let row = self.or_warn(self.tables.sections.find(&key))??;
        self.name(row, character_section::PATHS + index)
    }

    /// The texture that a column names, in the folder of `neighbour`.
    fn texture_beside(&mut self, neighbour: &Name, row: DbcRow, column: usize) -> Option<Name> {
        Some(neighbour.sibling(&self.name(row, column)?.with_ending(".blp")))
    }

    fn fill(&mut self, slot: TextureSlot, file: Option<Name>) {
        self.outfit.textures.extend(file.map(|file| (slot, file)));
    }

    /// The string in a column, unless it is empty.
    fn name(&mut self, row: DbcRow, column: usize) -> Option<Name> {
        self.or_warn(row.name(column)).filter(|name| !name.is_empty())
    }

    fn or_warn<T>(&mut self, result: Result<T>) -> Option<T> {
        let warnings = &mut self.outfit.warnings;
        if let Err(error) = &result
            && let warning = Warning::SkippedRow(error.to_string())
            && !warnings.contains(&warning)
        {
            warnings.push(warning);
        }
        result.ok()
    }
}
