//! What a player chooses for a character.

use super::items::{Equipment, Item, ItemSlot};

/// An id in the table `ChrRaces`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Race(pub u32);

impl Race {
    /// Humans.
    pub const HUMAN: Self = Self(1);
    /// Orcs.
    pub const ORC: Self = Self(2);
    /// Dwarves.
    pub const DWARF: Self = Self(3);
    /// Night elves.
    pub const NIGHT_ELF: Self = Self(4);
    /// The undead, whom the files call Scourge.
    pub const UNDEAD: Self = Self(5);
    /// Tauren.
    pub const TAUREN: Self = Self(6);
    /// Gnomes.
    pub const GNOME: Self = Self(7);
    /// Trolls.
    pub const TROLL: Self = Self(8);

    /// Whether a mask of races has this one.
    pub fn is_in(self, mask: u32) -> bool {
        mask.checked_shr(self.0).is_some_and(|bits| bits & 1 != 0)
    }
}

/// A character's sex, numbered as in the tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sex {
    /// 0 in the tables.
    #[default]
    Male,
    /// 1 in the tables.
    Female,
}

impl Sex {
    /// The letter that marks this sex in the names of files.
    pub const fn letter(self) -> char {
        match self {
            Self::Male => 'M',
            Self::Female => 'F',
        }
    }
}

/// The five choices that make a character's own looks. Each counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Looks {
    /// The colour of the skin.
    pub skin_color: u32,
    /// The face.
    pub face: u32,
    /// The hair style.
    pub hair_style: u32,
    /// The colour of the hair and the beard.
    pub hair_color: u32,
    /// The beard, or what a race has in its place: tusks, markings or earrings.
    pub facial_hair: u32,
}

/// A character, as the server describes a player.
///
/// ```
/// use benilla_math::unit::{Character, Item, ItemSlot, Race, Sex};
///
/// let mut guard = Character::new(Race::HUMAN, Sex::Male)
///     .with_item(ItemSlot::Head, 14964)
///     .with_item(ItemSlot::OffHand, Item::shield(18730));
/// guard.looks.facial_hair = 1;
/// assert_eq!(guard.equipment.items().count(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Character {
    /// The character's race.
    pub race: Race,
    /// The character's sex.
    pub sex: Sex,
    /// The character's skin, face and hair.
    pub looks: Looks,
    /// What the character wears and holds.
    pub equipment: Equipment,
}

impl Character {
    /// A character with the first of each look, and no items.
    pub fn new(race: Race, sex: Sex) -> Self {
        Self { race, sex, looks: Looks::default(), equipment: Equipment::default() }
    }

    /// This character, with an item or an item's display id in a slot.
    #[must_use]
    pub fn with_item(mut self, slot: ItemSlot, item: impl Into<Item>) -> Self {
        self.equipment.set(slot, Some(item.into()));
        self
    }
}
