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

impl Kind {
    /// The bytes of one record of its table.
    pub fn record_size(self) -> usize {
        match self {
            Self::Wmo => 64,
            Self::Doodad => 36,
        }
    }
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

    /// Reads the record that `place` starts with. `name` resolves its name index.
    pub fn read(
        kind: Kind,
        place: Span,
        origin: Origin,
        name: impl Fn(usize) -> Result<Name>,
    ) -> Result<Self> {
        let record = place.record::<36>("a placement", 0)?;
        let (scale, set) = match kind {
            Kind::Wmo => (1.0, place.record::<64>("a placement", 0)?.short(58)),
            Kind::Doodad => (doodad_scale(record.at(32)), 0),
        };
        let position = place.position(record.at(8))?;
        let angles = place.position(record.finite(20).into())?;
        let transform = origin.transform(position, angles, scale);
        Ok(Self { kind, id: record.at(4), name: name(record.long(0))?, transform, set })
    }
}
