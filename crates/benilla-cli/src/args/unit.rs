//! The options that name a creature, a character or a game object, and dress it.

use anyhow::Result;
use benilla::{
    Scene,
    data::{Assets, Outfit, Unit, UnitTables},
    math::unit::{Character, Item, ItemSlot, Looks, Sex, SheathState, SheathType},
};
use benilla_viewer::default_sheath;

use super::parse::Parsed;
use crate::console;

/// The names of `--item`'s slots, in the order of [`ItemSlot`]. The last two also give the kind of
/// item.
const SLOTS: [(&str, ItemSlot); 16] = [
    ("head", ItemSlot::Head),
    ("shoulders", ItemSlot::Shoulders),
    ("shirt", ItemSlot::Shirt),
    ("chest", ItemSlot::Chest),
    ("belt", ItemSlot::Belt),
    ("legs", ItemSlot::Legs),
    ("boots", ItemSlot::Boots),
    ("wrists", ItemSlot::Wrists),
    ("gloves", ItemSlot::Gloves),
    ("tabard", ItemSlot::Tabard),
    ("cloak", ItemSlot::Cloak),
    ("main-hand", ItemSlot::MainHand),
    ("off-hand", ItemSlot::OffHand),
    ("ranged", ItemSlot::Ranged),
    ("shield", ItemSlot::OffHand),
    ("bow", ItemSlot::Ranged),
];

/// Which unit is meant, and how it is dressed.
#[derive(clap::Args)]
#[command(next_help_heading = "Units")]
#[command(group = clap::ArgGroup::new("unit").requires("data").conflicts_with("file"))]
pub struct UnitOptions {
    /// A creature or a dressed NPC of --data, by its id in CreatureDisplayInfo
    #[arg(long, value_name = "ID", group = "unit")]
    display: Option<u32>,
    /// A character of --data, such as troll:female or nightelf
    #[arg(long, value_name = "RACE[:SEX]", group = "unit", value_parser = race_and_sex)]
    character: Option<(String, Sex)>,
    /// A game object of --data, by its id in GameObjectDisplayInfo
    #[arg(long, value_name = "ID", requires = "data", conflicts_with_all = ["unit", "file"])]
    pub object: Option<u32>,
    /// The character's skin colour. Each of the looks counts from 0
    #[arg(long, value_name = "N", requires = "unit")]
    skin_color: Option<u32>,
    /// The character's face
    #[arg(long, value_name = "N", requires = "unit")]
    face: Option<u32>,
    /// The character's hair style
    #[arg(long, value_name = "N", requires = "unit")]
    hair_style: Option<u32>,
    /// The character's hair colour
    #[arg(long, value_name = "N", requires = "unit")]
    hair_color: Option<u32>,
    /// The character's beard, tusks or markings
    #[arg(long, value_name = "N", requires = "unit")]
    facial_hair: Option<u32>,
    /// Items by their ids in ItemDisplayInfo, as in chest=7223,main-hand=7483:back
    ///
    /// The slots are head, shoulders, shirt, chest, belt, legs, boots, wrists, gloves, tabard,
    /// cloak, main-hand, off-hand, shield, ranged and bow. The id 0 empties a slot. A weapon is
    /// stowed at the hip, unless :back, :lower-back or :hidden follows.
    #[arg(long, value_name = "SLOT=ID", requires = "unit", value_delimiter = ',')]
    #[arg(value_parser = item)]
    item: Vec<(ItemSlot, Item)>,
}

/// How a unit is shown.
#[derive(clap::Args)]
#[command(next_help_heading = "Units")]
pub struct UnitStanceOptions {
    /// Which weapons are out: stowed, melee or ranged [default: melee, or ranged if it has no other]
    #[arg(long, value_name = "STATE", requires = "unit", value_parser = sheath_state)]
    pub sheath: Option<SheathState>,
    /// Seat the unit on the creature with this id in CreatureDisplayInfo
    #[arg(long, value_name = "ID", requires = "unit")]
    mount: Option<u32>,
}

impl UnitOptions {
    /// Whether the options name a creature or a character.
    pub fn names_unit(&self) -> bool {
        self.display.is_some() || self.character.is_some()
    }

    /// Whether the options name a player's character.
    pub fn names_character(&self) -> bool {
        self.character.is_some()
    }

    /// Adds the unit that the options name. `skin_color` counts where `--skin-color` is not given.
    pub fn add(&self, scene: &mut Scene, assets: &Assets, skin_color: Option<u32>) -> Result<Unit> {
        if let Some(character) = self.character(assets.unit_tables(), skin_color)? {
            return Ok(Unit::from_character(scene, assets, &character)?);
        }
        let mut unit = Unit::from_display(scene, assets, self.display.unwrap_or_default())?;
        match unit.character() {
            Some(npc) if self.has_looks() => {
                unit.set_looks(scene, assets, self.looks(npc.looks))?
            }
            None if self.has_looks() || self.item.iter().any(|(slot, _)| !slot.is_weapon()) => {
                return Err(console::usage("a creature takes weapons, but no looks or clothes"));
            }
            _ => {}
        }
        for &(slot, item) in &self.item {
            unit.equip(scene, assets, slot, Some(item))?;
        }
        Ok(unit)
    }

    /// What the tables say about the unit that the options name.
    pub fn outfit(&self, tables: &UnitTables) -> Result<Outfit> {
        if let Some(character) = self.character(tables, None)? {
            return Ok(tables.character(&character)?);
        }
        if self.has_looks() || !self.item.is_empty() {
            return Err(console::usage("here, looks and items are for --character"));
        }
        Ok(tables.display(self.display.unwrap_or_default())?)
    }

    fn character(&self, tables: &UnitTables, skin_color: Option<u32>) -> Result<Option<Character>> {
        let Some((race, sex)) = &self.character else { return Ok(None) };
        let mut character = Character::new(tables.race(race)?, *sex);
        character.looks.skin_color = skin_color.unwrap_or_default();
        character.looks = self.looks(character.looks);
        for &(slot, item) in &self.item {
            character.equipment.set(slot, Some(item));
        }
        Ok(Some(character))
    }

    fn has_looks(&self) -> bool {
        let looks =
            [self.skin_color, self.face, self.hair_style, self.hair_color, self.facial_hair];
        looks.iter().any(Option::is_some)
    }

    /// The looks that the options give, and those of `base` for the rest.
    fn looks(&self, base: Looks) -> Looks {
        Looks {
            skin_color: self.skin_color.unwrap_or(base.skin_color),
            face: self.face.unwrap_or(base.face),
            hair_style: self.hair_style.unwrap_or(base.hair_style),
            hair_color: self.hair_color.unwrap_or(base.hair_color),
            facial_hair: self.facial_hair.unwrap_or(base.facial_hair),
        }
    }
}

impl UnitStanceOptions {
    pub fn apply(&self, unit: &mut Unit, scene: &mut Scene, assets: &Assets) -> Result<()> {
        unit.set_sheath(scene, self.sheath.unwrap_or(default_sheath(unit)))?;
        Ok(unit.set_mount(scene, assets, self.mount)?)
    }
}

/// The name that `--item` has for a slot.
pub fn slot_name(slot: ItemSlot) -> &'static str {
    SLOTS[slot as usize].0
}

/// The sex follows the race, with or without a mark between them, as in `TrollFemale`.
fn race_and_sex(text: &str) -> Parsed<(String, Sex)> {
    let text = text.to_lowercase();
    let endings =
        [("female", Sex::Female), ("male", Sex::Male), (":f", Sex::Female), (":m", Sex::Male)];
    let split = |(ending, sex)| Some((text.strip_suffix(ending)?, sex));
    let (race, sex) = endings.into_iter().find_map(split).unwrap_or((&text, Sex::Male));
    let race = race.trim_end_matches(|letter: char| !letter.is_alphanumeric());
    if race.is_empty() || race.contains(':') {
        return Err("expected a race, with an optional :male or :female".into());
    }
    Ok((race.to_owned(), sex))
}

fn item(text: &str) -> Parsed<(ItemSlot, Item)> {
    let text = text.trim().to_lowercase();
    let (name, value) = text.split_once('=').ok_or("expected SLOT=ID, as in chest=7223")?;
    let Some(&(_, slot)) = SLOTS.iter().find(|(known, _)| *known == name) else {
        return Err(format!(
            "expected one of the slots {}",
            SLOTS.map(|(name, _)| name).join(", ")
        ));
    };
    let (id, place) = value.split_once(':').unwrap_or((value, ""));
    let id = id.parse().map_err(|_| "expected an id in ItemDisplayInfo after the =")?;
    let mut item = match name {
        "shield" => Item::shield(id),
        "bow" => Item::bow(id),
        _ => Item::new(id),
    };
    item.sheath = match place {
        "" => item.sheath,
        "hip" => SheathType::HIP,
        "back" => SheathType::BACK,
        "lower-back" => SheathType::LOWER_BACK,
        "hidden" => SheathType::HIDDEN,
        _ => return Err("expected hip, back, lower-back or hidden after the :".into()),
    };
    Ok((slot, item))
}

fn sheath_state(text: &str) -> Parsed<SheathState> {
    match text.to_lowercase().as_str() {
        "stowed" => Ok(SheathState::Stowed),
        "melee" => Ok(SheathState::Melee),
        "ranged" => Ok(SheathState::Ranged),
        _ => Err("expected stowed, melee or ranged".into()),
    }
}
