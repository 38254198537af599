//! How a unit is put together: a character's geosets and body texture, where its items hang, and
//! how it stands on a slope or sits on a mount.
//!
//! ```
//! use benilla_math::unit::{GeosetChoices, Geosets, ItemSlot};
//!
//! let mut choices = GeosetChoices { hair: 2, ..GeosetChoices::default() };
//! choices.items[ItemSlot::Gloves as usize] = Some([1, 0, 0]);
//! let shown = Geosets::new(&choices);
//! assert_eq!(shown.ids()[..6], [0, 2, 101, 201, 301, 402]);
//! ```

mod body;
mod character;
mod geosets;
mod items;
mod stance;

pub use body::{BODY_SIDE, BodyRegion, CharacterSection, TexelRect, paint_texel};
pub use character::{Character, Looks, Race, Sex};
pub use geosets::{GeosetChoices, Geosets};
pub use items::{Equipment, Hand, Item, ItemKind, ItemSlot, SheathState, SheathType};
pub use stance::{GroundTilt, MountScales, SADDLE, ease_ground_normal};
