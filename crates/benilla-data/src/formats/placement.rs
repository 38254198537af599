//! MDDF and MODF: where a tile or a map puts its models.

use benilla_math::placement::{Origin, doodad_scale};
use glam::Affine3A;

use super::span::{Fields, Span};
use crate::{Name, Result};

/// The two tables, whose unique ids are apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Wmo,
    Doodad,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub kind: Kind,
    /// Every tile that an object touches lists it under the same id.
    pub id: u32,
    pub name: Name,
    pub transform: Affine3A,
    /// The doodad set that a WMO shows besides set 0.
    pub set: usize,
}

/// What tells one object of a map from another.
pub(crate) type Key = (Kind, u32);

impl Placement {
    pub fn key(&self) -> Key {
        (self.kind, self.id)
    }

    /// Reads a whole table. `name` resolves a record's name index.
    pub fn table(
        kind: Kind,
        table: Span,
        origin: Origin,
        name: impl Fn(usize) -> Result<Name>,
    ) -> Result<Vec<Self>> {
        let size = if kind == Kind::Wmo { 64 } else { 36 };
        let count = table.limit("placements", table.bytes.len() / size, crate::limits::OBJECTS)?;
        let read = |index: usize| {
            let place = table.skip(index * size);
            let record = place.nth::<36>(0)?;
            let (scale, set) = match kind {
                Kind::Wmo => (1.0, place.nth::<64>(0)?.short(58)),
                Kind::Doodad => (doodad_scale(record.at(32)), 0),
            };
            let (position, angles) =
                (place.position(record.at(8))?, place.position(record.at(20))?);
            let transform = origin.transform(position, angles, scale);
            Ok(Self { kind, id: record.at(4), name: name(record.long(0))?, transform, set })
        };
        (0..count).map(read).collect()
    }
}
