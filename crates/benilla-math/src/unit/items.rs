//! Items, and the attachment points at which their models hang.

use crate::animation::{AnimationId, BodyPart, KeyBone};

/// A place where a unit can have an item that shows.
///
/// The first ten are in the order of the columns of `CreatureDisplayInfoExtra`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ItemSlot {
    /// A helmet.
    Head,
    /// A pair of shoulder pads.
    Shoulders,
    /// A shirt.
    Shirt,
    /// Chest armour, or a robe.
    Chest,
    /// A belt.
    Belt,
    /// Trousers, or a kilt.
    Legs,
    /// Boots.
    Boots,
    /// Bracers.
    Wrists,
    /// Gloves.
    Gloves,
    /// A tabard.
    Tabard,
    /// A cloak.
    Cloak,
    /// The melee weapon of the right hand.
    MainHand,
    /// A shield, or whatever the left hand holds.
    OffHand,
    /// A bow, a gun, a wand or a thrown weapon.
    Ranged,
}

impl ItemSlot {
    /// Every slot, in order.
    pub const ALL: [Self; 14] = [
        Self::Head,
        Self::Shoulders,
        Self::Shirt,
        Self::Chest,
        Self::Belt,
        Self::Legs,
        Self::Boots,
        Self::Wrists,
        Self::Gloves,
        Self::Tabard,
        Self::Cloak,
        Self::MainHand,
        Self::OffHand,
        Self::Ranged,
    ];

    /// The attachment point of a helmet.
    pub const HEAD_POINT: u16 = 11;
    /// The attachment points of the left and the right shoulder pad.
    pub const SHOULDER_POINTS: [u16; 2] = [6, 5];

    /// Whether the slot is one of the three for weapons and shields.
    pub const fn is_weapon(self) -> bool {
        matches!(self, Self::MainHand | Self::OffHand | Self::Ranged)
    }
}

/// One of a unit's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hand {
    /// The main hand.
    Right,
    /// The off hand.
    Left,
}

impl Hand {
    /// Both hands, in order.
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];

    /// The arm that reaches for the hand's weapon.
    pub const fn arm(self) -> BodyPart {
        match self {
            Self::Right => BodyPart::Below(KeyBone::RIGHT_ARM),
            Self::Left => BodyPart::Below(KeyBone::LEFT_ARM),
        }
    }

    /// The fingers that close on the hand's weapon.
    pub const fn fingers(self) -> BodyPart {
        match self {
            Self::Right => BodyPart::RightFingers,
            Self::Left => BodyPart::LeftFingers,
        }
    }

    /// The event of a [sheathing animation](SheathType::animation) at which the hand's weapon moves.
    pub const fn sheath_event(self) -> [u8; 4] {
        match self {
            Self::Right => *b"$SHR",
            Self::Left => *b"$SHL",
        }
    }

    /// The attachment point of what the hand holds.
    pub const fn point(self) -> u16 {
        match self {
            Self::Right => 1,
            Self::Left => 2,
        }
    }
}

/// The kinds of item that are carried in a way of their own. The tables do not tell them apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// Anything but a shield or a bow.
    #[default]
    Other,
    /// A shield, which is strapped to the left forearm.
    Shield,
    /// A bow, which is held in the left hand.
    Bow,
}

/// Where a weapon goes when it is stowed, as the server sends it. With any value that has no name
/// here, a stowed weapon is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheathType(pub u8);

impl SheathType {
    /// Out of sight.
    pub const HIDDEN: Self = Self(0);
    /// On the back, as a two-handed sword.
    pub const BACK: Self = Self(1);
    /// On the lower back, as a staff.
    pub const LOWER_BACK: Self = Self(2);
    /// At the opposite hip.
    pub const HIP: Self = Self(3);
    /// On the middle of the back, as a shield.
    pub const SHIELD: Self = Self(4);

    /// The attachment point of a stowed weapon that belongs in `hand`.
    pub const fn point(self, hand: Hand) -> Option<u16> {
        let points = match self {
            Self::BACK => [26, 27],
            Self::LOWER_BACK => [30, 31],
            Self::HIP => [32, 33],
            Self::SHIELD => [28, 28],
            _ => return None,
        };
        Some(points[hand as usize])
    }

    /// The animation in which an arm draws or stows such a weapon.
    pub const fn animation(self) -> AnimationId {
        if matches!(self.0, 3 | 7) { AnimationId::HIP_SHEATH } else { AnimationId::SHEATH }
    }
}

/// Which weapons a unit has drawn, numbered as the server sends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SheathState {
    /// The hands are empty.
    Stowed,
    /// The main hand and the off hand hold their items.
    #[default]
    Melee,
    /// The ranged weapon is out, and the others are stowed.
    Ranged,
}

impl SheathState {
    /// The state after an animation is asked for. `weapon_flags` are that id's in `AnimationData`.
    #[must_use]
    pub fn after_animation(self, id: AnimationId, weapon_flags: u32) -> Self {
        const STOWS: u32 = 0x4;
        const STOWS_UNLESS_SHOOTING: u32 = 0x10;
        const DRAWS_MELEE: u32 = 0x20;
        let is_ranged = self == Self::Ranged;
        let is_shooting = is_ranged && matches!(id.0, 46 | 49 | 105..=107 | 109..=112);
        let has = |flag| weapon_flags & flag != 0;
        if has(STOWS) || (has(STOWS_UNLESS_SHOOTING) && !is_shooting) {
            Self::Stowed
        } else if has(DRAWS_MELEE) && !is_ranged {
            Self::Melee
        } else {
            self
        }
    }
}

/// An item, as far as it shows. A bare display id converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// An id in the table `ItemDisplayInfo`. It is not the item's own id, which only servers know.
    pub display: u32,
    /// Whether the item is a shield or a bow.
    pub kind: ItemKind,
    /// Where the item goes when it is stowed, if it is a melee weapon or a shield.
    pub sheath: SheathType,
}

impl Item {
    /// A piece of armour, or a weapon that is stowed at the hip.
    pub const fn new(display: u32) -> Self {
        Self::weapon(display, SheathType::HIP)
    }

    /// A weapon that is stowed at `sheath`.
    pub const fn weapon(display: u32, sheath: SheathType) -> Self {
        Self { display, kind: ItemKind::Other, sheath }
    }

    /// A shield, for [`ItemSlot::OffHand`].
    pub const fn shield(display: u32) -> Self {
        Self { display, kind: ItemKind::Shield, sheath: SheathType::SHIELD }
    }

    /// A bow, for [`ItemSlot::Ranged`].
    pub const fn bow(display: u32) -> Self {
        Self { display, kind: ItemKind::Bow, sheath: SheathType::HIDDEN }
    }

    /// The hand that wields the item when it is in a weapon's slot.
    pub const fn hand(self, slot: ItemSlot) -> Option<Hand> {
        match (slot, self.kind) {
            (ItemSlot::OffHand, _) | (ItemSlot::Ranged, ItemKind::Bow) => Some(Hand::Left),
            (ItemSlot::MainHand | ItemSlot::Ranged, _) => Some(Hand::Right),
            _ => None,
        }
    }

    /// The attachment point of the item in a weapon's slot, unless it is hidden in `state`.
    pub fn weapon_point(self, slot: ItemSlot, state: SheathState) -> Option<u16> {
        const LEFT_FOREARM: u16 = 0;
        let hand = self.hand(slot)?;
        if slot == ItemSlot::Ranged {
            (state == SheathState::Ranged).then_some(hand.point())
        } else if state != SheathState::Melee {
            self.sheath.point(hand)
        } else if self.kind == ItemKind::Shield {
            Some(LEFT_FOREARM)
        } else {
            Some(hand.point())
        }
    }
}

impl From<u32> for Item {
    fn from(display: u32) -> Self {
        Self::new(display)
    }
}

/// The item in each of a unit's slots. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Equipment([Option<Item>; ItemSlot::ALL.len()]);

impl Equipment {
    /// The item in a slot.
    pub const fn get(&self, slot: ItemSlot) -> Option<Item> {
        self.0[slot as usize]
    }

    /// Fills or empties a slot. As in the game, the display id 0 means no item.
    pub fn set(&mut self, slot: ItemSlot, item: Option<Item>) {
        self.0[slot as usize] = item.filter(|item| item.display != 0);
    }

    /// Each slot that has an item, with that item.
    pub fn items(&self) -> impl Iterator<Item = (ItemSlot, Item)> {
        ItemSlot::ALL.into_iter().filter_map(|slot| Some((slot, self.get(slot)?)))
    }
}
