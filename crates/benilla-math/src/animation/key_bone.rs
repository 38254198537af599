//! Key bones, and the parts of a body that they carry.

use core::ops::RangeInclusive;

/// The role of a bone that the game knows by name. A model maps each role to a bone, or to none.
///
/// Roles 8 to 12 are the fingers of the right hand, and 13 to 17 those of the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyBone(pub u8);

impl KeyBone {
    /// The left upper arm.
    pub const LEFT_ARM: Self = Self(0);
    /// The right upper arm.
    pub const RIGHT_ARM: Self = Self(1);
    /// The left shoulder.
    pub const LEFT_SHOULDER: Self = Self(2);
    /// The right shoulder.
    pub const RIGHT_SHOULDER: Self = Self(3);
    /// The lower spine, which carries the upper body.
    pub const SPINE: Self = Self(4);
    /// The waist, which carries the legs.
    pub const WAIST: Self = Self(5);
    /// The head.
    pub const HEAD: Self = Self(6);
}

/// A part of a body that can play an animation of its own, in place of the body's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyPart {
    /// Every bone.
    Whole,
    /// All from the lower spine up, or else the head, or else the whole body.
    Upper,
    /// The fingers of the left hand.
    LeftFingers,
    /// The fingers of the right hand.
    RightFingers,
    /// A key bone, and all that it carries.
    Below(KeyBone),
}

impl BodyPart {
    /// The roles of the key bones that carry the part, or `None` if it is the whole body.
    ///
    /// `has` says whether the model has a key bone.
    pub fn roles(self, has: impl Fn(KeyBone) -> bool) -> Option<RangeInclusive<u8>> {
        let key_bone = match self {
            Self::Whole => return None,
            Self::LeftFingers => return Some(13..=17),
            Self::RightFingers => return Some(8..=12),
            Self::Upper => [KeyBone::SPINE, KeyBone::HEAD].into_iter().find(|&bone| has(bone))?,
            Self::Below(key_bone) => key_bone,
        };
        Some(key_bone.0..=key_bone.0)
    }
}
