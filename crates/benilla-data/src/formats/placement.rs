//! MDDF and MODF: where a tile or a map puts its doodads and buildings.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{
    chunks::Chunks,
    records::StoredBox,
    span::{FileSpan, Records, Tag},
};
use crate::{Name, Result, limits};

/// The fields that both tables start with. Positions have y up, and angles are in degrees.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PlacementRecord {
    /// An index into MMID or MWID.
    pub name: u32,
    /// Every tile that an object touches lists it under the same id.
    pub unique_id: u32,
    pub position: Vec3,
    pub angles: Vec3,
}

/// An entry of MDDF.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DoodadPlacement {
    pub placement: PlacementRecord,
    /// 1024 is the model's own size.
    pub scale: u16,
    pub flags: u16,
}

/// An entry of MODF.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoPlacement {
    pub placement: PlacementRecord,
    pub bounds: StoredBox,
    pub flags: u16,
    pub doodad_set: u16,
    pub name_set: u16,
    pub padding: u16,
}

const _: () = assert!(size_of::<DoodadPlacement>() == 36 && size_of::<WmoPlacement>() == 64);

/// A tile's table of placements, with the names that they refer to.
pub(crate) struct PlacementTable<'a, T> {
    pub records: Records<'a, T>,
    name_offsets: Records<'a, u32>,
    names: FileSpan<'a>,
}

impl<'a, T: Pod> PlacementTable<'a, T> {
    /// Finds the three chunks with these tags.
    pub(super) fn find(
        chunks: &Chunks<'a>,
        table: &Tag,
        offsets: &Tag,
        names: &Tag,
    ) -> Result<Self> {
        chunks.require_whole_records(table, size_of::<T>())?;
        let records = chunks.records(table);
        records.span.limit("placements", records.len(), limits::OBJECTS)?;
        Ok(Self { records, name_offsets: chunks.records(offsets), names: chunks.optional(names) })
    }

    /// The name of the model or building that a record places.
    pub fn name(&self, record: &PlacementRecord) -> Result<Name> {
        self.names.name(self.name_offsets.require(record.name as usize)? as usize)
    }
}
