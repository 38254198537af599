//! The regions of a character's body texture, and what is painted on each.

use super::{character::Looks, items::ItemSlot};

/// Texels along each side of the body texture.
pub const BODY_SIDE: u32 = 256;

/// A rectangle of texels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelRect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// A part of the body texture that one file covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyRegion {
    /// The upper arms.
    ArmUpper,
    /// The forearms.
    ArmLower,
    /// The hands.
    Hand,
    /// The chest and the upper back.
    TorsoUpper,
    /// The belly and the lower back.
    TorsoLower,
    /// The hips and the thighs.
    LegUpper,
    /// The shins.
    LegLower,
    /// The feet.
    Foot,
    /// The forehead and the scalp.
    FaceUpper,
    /// The rest of the head.
    FaceLower,
    /// All of the texture, which the skin covers.
    Whole,
}

impl BodyRegion {
    /// The regions that items paint, in the order of the columns of `ItemDisplayInfo`.
    pub const CLOTHED: [Self; 8] = [
        Self::ArmUpper,
        Self::ArmLower,
        Self::Hand,
        Self::TorsoUpper,
        Self::TorsoLower,
        Self::LegUpper,
        Self::LegLower,
        Self::Foot,
    ];

    /// The region's texels in a body texture, or a mip level of one, whose sides are `side` long.
    pub const fn rect(self, side: u32) -> TexelRect {
        let [x, y, width, height] = match self {
            Self::ArmUpper => [0, 0, 128, 64],
            Self::ArmLower => [0, 64, 128, 64],
            Self::Hand => [0, 128, 128, 32],
            Self::FaceUpper => [0, 160, 128, 32],
            Self::FaceLower => [0, 192, 128, 64],
            Self::TorsoUpper => [128, 0, 128, 64],
            Self::TorsoLower => [128, 64, 128, 32],
            Self::LegUpper => [128, 96, 128, 64],
            Self::LegLower => [128, 160, 128, 64],
            Self::Foot => [128, 224, 128, 32],
            Self::Whole => [0, 0, BODY_SIDE, BODY_SIDE],
        };
        TexelRect {
            x: x * side / BODY_SIDE,
            y: y * side / BODY_SIDE,
            width: width * side / BODY_SIDE,
            height: height * side / BODY_SIDE,
        }
    }

    /// The slots whose items paint the region, from the bottom layer up.
    pub const fn slots(self) -> &'static [ItemSlot] {
        use ItemSlot::{Belt, Boots, Chest, Gloves, Legs, Shirt, Tabard, Wrists};
        match self {
            Self::ArmUpper => &[Shirt, Chest],
            Self::ArmLower => &[Shirt, Chest, Wrists, Gloves],
            Self::Hand => &[Gloves],
            Self::TorsoUpper | Self::TorsoLower => &[Shirt, Chest, Tabard],
            Self::LegUpper => &[Legs, Chest, Belt],
            Self::LegLower => &[Legs, Chest, Boots],
            Self::Foot => &[Boots],
            Self::FaceUpper | Self::FaceLower | Self::Whole => &[],
        }
    }

    /// The folder in `Item\TextureComponents` that has the items' files for the region.
    pub const fn folder(self) -> Option<&'static str> {
        Some(match self {
            Self::ArmUpper => "ArmUpperTexture",
            Self::ArmLower => "ArmLowerTexture",
            Self::Hand => "HandTexture",
            Self::TorsoUpper => "TorsoUpperTexture",
            Self::TorsoLower => "TorsoLowerTexture",
            Self::LegUpper => "LegUpperTexture",
            Self::LegLower => "LegLowerTexture",
            Self::Foot => "FootTexture",
            Self::FaceUpper | Self::FaceLower | Self::Whole => return None,
        })
    }
}

/// A kind of row in the table `CharSections`, numbered as it is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CharacterSection {
    /// The bare skin. The row's second file is a tauren's fur.
    Skin,
    /// The face.
    Face,
    /// The roots of a beard, or markings.
    FacialHair,
    /// The scalp. The row's first file is the texture of the hair itself.
    Hair,
    /// The underwear.
    Underwear,
}

impl CharacterSection {
    /// Every kind, in the order in which they are painted. Items go over them all.
    pub const ALL: [Self; 5] =
        [Self::Skin, Self::Face, Self::FacialHair, Self::Hair, Self::Underwear];

    /// The variation and the colour of the row that a character with these looks takes.
    pub const fn variation_and_color(self, looks: &Looks) -> (u32, u32) {
        match self {
            Self::Skin | Self::Underwear => (0, looks.skin_color),
            Self::Face => (looks.face, looks.skin_color),
            Self::FacialHair => (looks.facial_hair, looks.hair_color),
            Self::Hair => (looks.hair_style, looks.hair_color),
        }
    }

    /// The region that each of the row's three files is painted on, if any.
    pub const fn regions(self) -> [Option<BodyRegion>; 3] {
        use BodyRegion::{FaceLower, FaceUpper, LegUpper, TorsoUpper, Whole};
        match self {
            Self::Skin => [Some(Whole), None, None],
            Self::Face | Self::FacialHair => [Some(FaceLower), Some(FaceUpper), None],
            Self::Hair => [None, Some(FaceLower), Some(FaceUpper)],
            Self::Underwear => [Some(LegUpper), Some(TorsoUpper), None],
        }
    }
}

/// Paints one RGBA texel over another, by the overlay's alpha and on gamma bytes.
///
/// ```
/// use benilla_math::unit::paint_texel;
/// assert_eq!(paint_texel([200, 0, 0, 255], [0, 100, 0, 51]), [160, 20, 0, 255]);
/// ```
#[inline]
pub fn paint_texel(below: [u8; 4], overlay: [u8; 4]) -> [u8; 4] {
    let [red, green, blue, alpha] = overlay.map(u16::from);
    let opaque = [red, green, blue, 255];
    core::array::from_fn(|channel| {
        let sum = u16::from(below[channel]) * (255 - alpha) + opaque[channel] * alpha;
        ((sum + 127) / 255) as u8
    })
}
