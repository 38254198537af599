//! Turns the placements of a tile or a map into transforms in the world.

use benilla_math::placement::{Origin, doodad_scale};
use glam::Affine3A;

use super::numbers::{checked_position, finite_or_zero};
use crate::{
    Name, Result,
    formats::{
        adt::Adt,
        placement::{DoodadPlacement, PlacementRecord, WmoPlacement},
        span::FileSpan,
    },
};

/// Which of the two tables lists a placement. Each has unique ids of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlacementKind {
    /// A building, in MODF.
    Wmo,
    /// A model, in MDDF.
    Doodad,
}

/// What tells one object of a map from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlacementKey {
    kind: PlacementKind,
    unique_id: u32,
}

/// A doodad or a building as a map's file lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The table that lists it.
    pub kind: PlacementKind,
    /// Every tile that an object touches lists it under the same id.
    pub unique_id: u32,
    /// The name of the model or the building, as the file spells it.
    pub name: Name,
    /// The transform from model space to the world. [`Origin::stored`] turns one back into a
    /// position and angles.
    pub transform: Affine3A,
    /// The doodad set that a WMO shows besides set 0.
    pub doodad_set: usize,
}

impl Placement {
    pub(crate) fn key(&self) -> PlacementKey {
        PlacementKey { kind: self.kind, unique_id: self.unique_id }
    }

    /// Converts an entry of MDDF, which lies at `place` in its file.
    fn of_doodad(record: &DoodadPlacement, name: Name, place: FileSpan) -> Result<Self> {
        let scale = doodad_scale(record.scale);
        Ok(Self {
            kind: PlacementKind::Doodad,
            unique_id: record.placement.unique_id,
            name,
            transform: transform(&record.placement, Origin::MapCorner, scale, place)?,
            doodad_set: 0,
        })
    }

    /// Converts an entry of MODF, which lies at `place` in its file.
    pub(super) fn of_wmo(
        record: &WmoPlacement,
        name: Name,
        origin: Origin,
        place: FileSpan,
    ) -> Result<Self> {
        Ok(Self {
            kind: PlacementKind::Wmo,
            unique_id: record.placement.unique_id,
            name,
            transform: transform(&record.placement, origin, 1.0, place)?,
            doodad_set: record.doodad_set.into(),
        })
    }
}

/// A tile's doodads, and then its buildings. One that cannot be used is noted in [`Adt::flaws`],
/// and left out.
pub(super) fn tile_placements(adt: &Adt) -> Vec<Placement> {
    let mut placements = Vec::with_capacity(adt.doodads.records.len() + adt.wmos.records.len());
    for (index, record) in adt.doodads.records.iter().enumerate() {
        let Some(name) = adt.flaws.note(adt.doodads.name(&record.placement)) else { continue };
        let place = adt.doodads.records.place_of(index);
        placements.extend(adt.flaws.note(Placement::of_doodad(&record, name, place)));
    }
    for (index, record) in adt.wmos.records.iter().enumerate() {
        let Some(name) = adt.flaws.note(adt.wmos.name(&record.placement)) else { continue };
        let place = adt.wmos.records.place_of(index);
        let placement = Placement::of_wmo(&record, name, Origin::MapCorner, place);
        placements.extend(adt.flaws.note(placement));
    }
    placements
}

fn transform(
    record: &PlacementRecord,
    origin: Origin,
    scale: f32,
    place: FileSpan,
) -> Result<Affine3A> {
    let position = checked_position(record.position, place)?;
    let angles = checked_position(record.angles.map(finite_or_zero), place)?;
    Ok(origin.transform(position, angles, scale))
}
