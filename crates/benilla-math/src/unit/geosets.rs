//! Which parts of a character's model show.

use core::ops::RangeInclusive;

use super::{character::Race, items::ItemSlot};

/// A geoset's id is this many times its group, plus its variant.
const GROUP_SIZE: u16 = 100;
/// A character shows one variant of each of this many groups.
const GROUPS: u16 = 16;
const HAIR: u16 = 0;
const EARS: u16 = 7;
/// The groups of the three variants in a row of `CharacterFacialHairStyles`.
const FACIAL_HAIR_GROUPS: [u16; 3] = [1, 3, 2];
/// The groups of the five masks in a row of `HelmetGeosetVisData`.
const HELMET_GROUPS: [u16; 5] = [HAIR, 1, 2, 3, EARS];
/// The body, a variant of each group, and one id for each rule about items.
const CAPACITY: usize = 1 + GROUPS as usize + 7;

/// What the tables say about the looks and the items of one character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GeosetChoices {
    /// The geoset of the hair style, in `CharHairGeosets`.
    pub hair: u32,
    /// The three variants of the row in `CharacterFacialHairStyles`, if there is one.
    pub facial_hair: Option<[u32; 3]>,
    /// For a helmet that has a model: the wearer's race, and the masks in `HelmetGeosetVisData`.
    pub helmet: Option<(Race, [u32; 5])>,
    /// By [`ItemSlot`], the three geoset values of each item in `ItemDisplayInfo`.
    pub items: [Option<[u32; 3]>; ItemSlot::ALL.len()],
}

/// The ids of the geosets that a character shows. An id that its model lacks shows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Geosets {
    ids: [u16; CAPACITY],
    len: usize,
}

impl Geosets {
    /// What a bald character with no items shows.
    pub fn base() -> Self {
        Self::new(&GeosetChoices::default())
    }

    /// What a character with these looks and items shows.
    pub fn new(choices: &GeosetChoices) -> Self {
        let mut variants = [1; GROUPS as usize];
        variants[usize::from(EARS)] = 2;
        variants[usize::from(HAIR)] = choices.hair.max(1);
        for (group, variant) in
            FACIAL_HAIR_GROUPS.into_iter().zip(choices.facial_hair.iter().flatten())
        {
            variants[usize::from(group)] = *variant;
        }
        if let Some((race, masks)) = choices.helmet {
            for (group, mask) in HELMET_GROUPS.into_iter().zip(masks) {
                if race.is_in(mask) {
                    variants[usize::from(group)] = 1;
                }
            }
        }

        // Id 0 is the body, which always shows.
        let mut geosets = Self { ids: [0; CAPACITY], len: 1 };
        for (group, variant) in (0..GROUPS).zip(variants) {
            geosets.add(group * GROUP_SIZE, variant);
        }
        geosets.add_items(choices);
        geosets.ids[..geosets.len].sort_unstable();
        geosets
    }

    /// The ids, ascending.
    pub fn ids(&self) -> &[u16] {
        &self.ids[..self.len]
    }

    fn add_items(&mut self, choices: &GeosetChoices) {
        use ItemSlot::{Boots, Chest, Cloak, Gloves, Legs, Shirt, Tabard};
        let value = |slot: ItemSlot, index: usize| {
            choices.items[slot as usize].map(|values| values[index]).filter(|&value| value != 0)
        };

        if let Some(gloves) = value(Gloves, 0) {
            self.hide(401..=499);
            self.add(401, gloves);
        } else if let Some(sleeves) = value(Chest, 0) {
            self.add(801, sleeves);
        }
        if let Some(sleeves) = value(Shirt, 0)
            && choices.items[Chest as usize].is_none()
        {
            self.add(801, sleeves);
        }

        let robe = value(Chest, 2).or(value(Legs, 2));
        if let Some(robe) = robe {
            for covered in [501..=599, 902..=999, 1100..=1199, 1300..=1399] {
                self.hide(covered);
            }
            self.add(1301, robe);
        } else if let Some(boots) = value(Boots, 0) {
            self.hide(501..=599);
            self.add(501, boots);
        } else if let Some(cuffs) = value(Legs, 1) {
            self.add(901, cuffs);
        }

        if let (Some(tabard), None) = (value(Tabard, 0), robe) {
            self.add(1201, tabard);
        }
        if let Some(doublet) = value(Shirt, 1) {
            self.add(1001, doublet);
        }
        if let (Some(trousers), None) = (value(Legs, 0), robe) {
            self.add(1101, trousers);
        }
        if let Some(cloak) = value(Cloak, 0) {
            self.hide(1500..=1599);
            self.add(1501, cloak);
        }
    }

    /// Adds the id `first + offset`, unless it is there already or no model could have it.
    fn add(&mut self, first: u16, offset: u32) {
        let Ok(id) = u16::try_from(offset.saturating_add(first.into())) else { return };
        if !self.ids().contains(&id) {
            self.ids[self.len] = id;
            self.len += 1;
        }
    }

    fn hide(&mut self, range: RangeInclusive<u16>) {
        while let Some(index) = self.ids().iter().position(|id| range.contains(id)) {
            self.len -= 1;
            self.ids[index] = self.ids[self.len];
        }
    }
}
