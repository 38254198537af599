//! What the tables say about creatures, characters, items and game objects.

mod choices;
mod dressing;
mod models;
mod outfit;
mod table;

use benilla_math::{
    color::from_byte,
    unit::{Character, Equipment, Item, ItemSlot, Looks, Race, Sex},
};
use benilla_scene::TextureSlot;
pub use choices::LookChoices;
use dressing::Dresser;
pub use outfit::{BodyLayer, ItemModel, Outfit};
use table::LazyTable;

use crate::{
    Files, Name, Result, Warning,
    formats::{
        columns::{
            character_section, creature_display, creature_extra, creature_model, facial_hair,
            game_object_display, hair_geoset, helmet_geosets, item_display, race,
        },
        dbc::DbcRow,
    },
};

const BAKED_FOLDER: &str = r"Textures\BakedNpcTextures\";

/// The tables of creatures, characters, items and game objects.
///
/// It answers from the tables alone, and reads each when it is first needed.
/// [`Unit`](crate::Unit) loads the files that the answers name.
///
/// ```no_run
/// use benilla_data::{Files, UnitTables};
///
/// let tables = UnitTables::new(&Files::open("WoW/Data")?);
/// let wolf = tables.display(903)?;
/// println!("{} at a scale of {}", wolf.model, wolf.scale);
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Debug)]
pub struct UnitTables {
    files: Files,
    displays: LazyTable,
    models: LazyTable,
    extras: LazyTable,
    races: LazyTable,
    sections: LazyTable,
    hair_geosets: LazyTable,
    facial_hair: LazyTable,
    items: LazyTable,
    helmets: LazyTable,
    game_objects: LazyTable,
}

/// Everything that decides a unit's [`Outfit`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Wearer {
    pub display: u32,
    /// What a character has, and a plain creature lacks.
    pub person: Option<Person>,
    /// An NPC's finished body texture.
    pub baked_texture: Option<Name>,
    pub equipment: Equipment,
    /// What was wrong with the row that the rest came from.
    pub warning: Option<Warning>,
}

/// A character, apart from its items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Person {
    pub race: Race,
    pub sex: Sex,
    pub looks: Looks,
}

impl UnitTables {
    /// The tables in `files`. None is read yet.
    pub fn new(files: &Files) -> Self {
        let table = |name, columns| LazyTable::new(files, name, columns);
        let is_second_choice = |row: &DbcRow| {
            row.u32(character_section::FLAGS) & character_section::SECOND_CHOICE != 0
        };
        Self {
            files: files.clone(),
            displays: table("CreatureDisplayInfo", creature_display::COUNT),
            models: table("CreatureModelData", creature_model::COUNT),
            extras: table("CreatureDisplayInfoExtra", creature_extra::COUNT),
            races: table("ChrRaces", race::COUNT),
            sections: table("CharSections", character_section::COUNT)
                .keyed_by(character_section::KEY)
                .with_second_choices(is_second_choice),
            hair_geosets: table("CharHairGeosets", hair_geoset::COUNT).keyed_by(hair_geoset::KEY),
            facial_hair: table("CharacterFacialHairStyles", facial_hair::COUNT)
                .keyed_by(facial_hair::KEY),
            items: table("ItemDisplayInfo", item_display::COUNT),
            helmets: table("HelmetGeosetVisData", helmet_geosets::COUNT),
            game_objects: table("GameObjectDisplayInfo", game_object_display::COUNT),
        }
    }

    /// Reads every table that is there, and gives the errors of those that cannot be read.
    pub(crate) fn read_all(&self) -> impl Iterator<Item = crate::Error> {
        let tables = [
            &self.displays,
            &self.models,
            &self.extras,
            &self.races,
            &self.sections,
            &self.hair_geosets,
            &self.facial_hair,
            &self.items,
            &self.helmets,
            &self.game_objects,
        ];
        tables.into_iter().filter_map(LazyTable::flaw)
    }

    /// The id of every row of `CreatureDisplayInfo`, ascending.
    ///
    /// # Errors
    ///
    /// Fails if that table is missing, is damaged or has another version's layout.
    pub fn display_ids(&self) -> Result<Vec<u32>> {
        Ok(self.displays.rows(&[])?.map(|row| row.id()).collect())
    }

    /// As [`Self::display_ids`], but a table that is missing has none.
    pub(crate) fn display_ids_if_there(&self) -> Result<Vec<u32>> {
        Ok(self.displays.rows_if_there(&[])?.iter().map(DbcRow::id).collect())
    }

    /// The id of every row of `GameObjectDisplayInfo`, ascending.
    ///
    /// # Errors
    ///
    /// Fails if that table is missing, is damaged or has another version's layout.
    pub fn game_object_ids(&self) -> Result<Vec<u32>> {
        Ok(self.game_objects.rows(&[])?.map(|row| row.id()).collect())
    }

    /// The creature or the dressed NPC that a row of `CreatureDisplayInfo` stands for.
    ///
    /// # Errors
    ///
    /// Fails if that table or `CreatureModelData` cannot be read, lacks the row, or names no model.
    /// Trouble with any other table only goes into [`Outfit::warnings`].
    pub fn display(&self, id: u32) -> Result<Outfit> {
        self.outfit(&self.display_wearer(id)?)
    }

    /// A player's character, with its looks and items.
    ///
    /// # Errors
    ///
    /// [`Error::MissingRow`](crate::Error::MissingRow) for a race or an item that the tables lack,
    /// [`Error::UnknownChoice`](crate::Error::UnknownChoice) for a look that they lack, and otherwise
    /// as [`Self::display`].
    pub fn character(&self, character: &Character) -> Result<Outfit> {
        self.outfit(&self.character_wearer(character)?)
    }

    /// The M2 or the WMO of a row of `GameObjectDisplayInfo`.
    ///
    /// # Errors
    ///
    /// Fails if that table cannot be read, lacks the row, or names no file in it.
    pub fn game_object(&self, id: u32) -> Result<Name> {
        model_path(self.game_objects.require(id)?, game_object_display::PATH)
    }

    pub(crate) fn display_wearer(&self, display: u32) -> Result<Wearer> {
        let plain = Wearer { display, ..Wearer::default() };
        Ok(match self.displays.require(display)?.u32(creature_display::EXTRA) {
            0 => plain,
            extra => self.npc(display, extra).unwrap_or_else(|error| Wearer {
                warning: Some(Warning::SkippedRow(error.to_string())),
                ..plain
            }),
        })
    }

    pub(crate) fn character_wearer(&self, character: &Character) -> Result<Wearer> {
        let Character { race, sex, looks, equipment } = *character;
        let display = self.races.require(race.0)?.u32(race::DISPLAYS + sex as usize);
        let person = Person { race, sex, looks };
        self.check_looks(&person)?;
        for (_, item) in equipment.items() {
            self.check_item(item)?;
        }
        Ok(Wearer { display, person: Some(person), equipment, ..Wearer::default() })
    }

    /// Fails if `ItemDisplayInfo` lacks an item.
    pub(crate) fn check_item(&self, item: Item) -> Result<()> {
        self.items.require(item.display).map(drop)
    }

    /// The factor by which a display scales its model's row.
    pub(crate) fn display_scale(&self, display: u32) -> Result<f32> {
        Ok(scale(self.displays.require(display)?, creature_display::SCALE))
    }

    pub(crate) fn outfit(&self, wearer: &Wearer) -> Result<Outfit> {
        let display = self.displays.require(wearer.display)?;
        let model = self.models.require(display.u32(creature_display::MODEL))?;
        let alpha = u8::try_from(display.u32(creature_display::ALPHA)).unwrap_or(u8::MAX);
        let model_scale = scale(model, creature_model::SCALE);
        let size = |column| Some(model.f32(column)).filter(|size| (0.0..=1e3).contains(size));
        let mut dresser = Dresser::new(
            self,
            Outfit {
                display: wearer.display,
                model: model_path(model, creature_model::PATH)?,
                scale: scale(display, creature_display::SCALE) * model_scale,
                model_scale,
                collision_width: size(creature_model::COLLISION_WIDTH).unwrap_or(0.0),
                collision_height: size(creature_model::COLLISION_HEIGHT).unwrap_or(0.0),
                alpha: from_byte(alpha),
                warnings: wearer.warning.iter().cloned().collect(),
                ..Outfit::default()
            },
        );
        for (slot, column) in TextureSlot::CREATURE_SKINS.into_iter().zip(creature_display::SKINS..)
        {
            dresser.put_on_skin(slot, display, column);
        }
        Ok(dresser.dress(wearer))
    }

    fn npc(&self, display: u32, extra: u32) -> Result<Wearer> {
        let row = self.extras.require(extra)?;
        let person = Person {
            race: Race(row.u32(creature_extra::RACE)),
            sex: if row.u32(creature_extra::SEX) == 0 { Sex::Male } else { Sex::Female },
            looks: Looks {
                skin_color: row.u32(creature_extra::SKIN_COLOR),
                face: row.u32(creature_extra::FACE),
                hair_style: row.u32(creature_extra::HAIR_STYLE),
                hair_color: row.u32(creature_extra::HAIR_COLOR),
                facial_hair: row.u32(creature_extra::FACIAL_HAIR),
            },
        };
        let mut equipment = Equipment::default();
        for (slot, column) in ItemSlot::ALL.into_iter().zip(creature_extra::ITEMS) {
            equipment.set(slot, Some(Item::new(row.u32(column))));
        }
        let baked = row.name(creature_extra::BAKED_TEXTURE)?;
        let baked_texture = (!baked.is_empty()).then(|| Name::from(BAKED_FOLDER).sibling(&baked));
        Ok(Wearer { display, person: Some(person), baked_texture, equipment, warning: None })
    }
}

/// The model that a column names.
fn model_path(row: DbcRow, column: usize) -> Result<Name> {
    let path = row.name(column)?;
    if path.is_empty() {
        return Err(row.damaged("it names no model"));
    }
    Ok(path.model_file())
}

/// The scale in a column. One that would hide the model, as the 0 of a few rows does, is read as 1.
fn scale(row: DbcRow, column: usize) -> f32 {
    Some(row.f32(column)).filter(|scale| (1e-3..=1e3).contains(scale)).unwrap_or(1.0)
}
