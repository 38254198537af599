//! A WMO's root file, which holds what its groups share.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::records::{
    VERSION, WmoDoodad, WmoDoodadSet, WmoFog, WmoGroupHeader, WmoGroupInfo, WmoHeader, WmoLight,
    WmoMaterial, WmoPortal, WmoPortalReference,
};
use crate::{
    Name, Result, Source,
    formats::{
        chunks::Chunks,
        span::{FileSpan, Records, Tag},
    },
    limits,
};

/// A placement names a doodad set in 16 bits.
const MAX_DOODAD_SETS: usize = 1 << 16;
/// A batch names its material in a byte.
const MAX_BATCH_MATERIALS: usize = 1 << 8;

/// One way to furnish a building.
#[derive(Debug)]
pub(crate) struct DoodadSet {
    pub name: Name,
    /// Indices into MODD, which may run past its end.
    pub doodads: Range<usize>,
}

pub(crate) struct WmoRoot<'a> {
    pub header: WmoHeader,
    chunks: Chunks<'a>,
}

impl<'a> WmoRoot<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = FileSpan::new(source);
        let chunks = Chunks::of_file(file, "WMO", VERSION)?;
        let header = chunks.require(b"MOHD")?.as_records().require(0)?;
        let root = Self { header, chunks };
        file.limit("groups", root.group_count(), limits::GROUPS)?;
        file.limit("lights", root.lights().len(), limits::OBJECTS)?;
        root.check_not_cut()?;
        Ok(root)
    }

    /// Fails if the file ends before the records that its header counts.
    fn check_not_cut(&self) -> Result<()> {
        let header = &self.header;
        let doodads_in_sets =
            self.doodad_sets().iter().map(|set| set.doodads.end).max().unwrap_or(0);
        let doodad_count = doodads_in_sets.min(header.doodad_count as usize);
        self.check_count::<WmoMaterial>(b"MOMT", header.material_count as usize)?;
        self.check_count::<WmoGroupInfo>(b"MOGI", header.group_count as usize)?;
        self.check_count::<WmoPortal>(b"MOPT", header.portal_count as usize)?;
        self.check_count::<WmoLight>(b"MOLT", header.light_count as usize)?;
        self.check_count::<WmoDoodadSet>(b"MODS", header.doodad_set_count as usize)?;
        self.check_count::<WmoDoodad>(b"MODD", doodad_count)
    }

    /// Fails if the end of the file took any of the `count` records of a chunk.
    ///
    /// A count can be too high, so it says nothing against a root that reaches its last chunk.
    fn check_count<T>(&self, tag: &Tag, count: usize) -> Result<()> {
        let reaches_the_end = self.chunks.find(b"MFOG").is_some();
        if count > 0 && !reaches_the_end {
            self.chunks.require(tag)?;
        }
        self.chunks.require_uncut(tag, count.saturating_mul(size_of::<T>()))
    }

    pub fn group_count(&self) -> usize {
        self.header.group_count as usize
    }

    pub fn group_infos(&self) -> Records<'a, WmoGroupInfo> {
        self.chunks.records(b"MOGI")
    }

    pub fn materials(&self) -> Records<'a, WmoMaterial> {
        self.chunks.records(b"MOMT")
    }

    /// The materials that a batch can name. No later one's texture is ever drawn.
    pub fn batch_materials(&self) -> impl Iterator<Item = WmoMaterial> + use<'a> {
        self.materials().iter().take(MAX_BATCH_MATERIALS)
    }

    pub fn lights(&self) -> Records<'a, WmoLight> {
        self.chunks.records(b"MOLT")
    }

    pub fn doodads(&self) -> Records<'a, WmoDoodad> {
        self.chunks.records(b"MODD")
    }

    pub fn portals(&self) -> Records<'a, WmoPortal> {
        self.chunks.records(b"MOPT")
    }

    /// The corners and the plane of the portal that a reference names, if the root has them.
    pub fn portal_polygon(
        &self,
        reference: WmoPortalReference,
    ) -> Option<(Records<'a, Vec3>, Vec4)> {
        let portal = self.portals().get(reference.portal.into())?;
        let all_corners = self.chunks.records(b"MOPV");
        let corners =
            all_corners.part("a portal", portal.first_corner.into(), portal.corner_count.into());
        Some((corners.ok()?, Vec4::from_array(portal.plane)))
    }

    /// Those of a group's references to portals that the root has.
    pub fn portal_references_of(
        &self,
        group: &WmoGroupHeader,
    ) -> impl Iterator<Item = WmoPortalReference> + use<'a> {
        let references = self.portal_references();
        let first = usize::from(group.first_portal_reference);
        let end = first + usize::from(group.portal_reference_count);
        (first..end).map_while(move |index| references.get(index))
    }

    pub fn portal_references(&self) -> Records<'a, WmoPortalReference> {
        self.chunks.records(b"MOPR")
    }

    /// Every fog. It is an error if the end of the file took one of the first `needed`.
    pub fn fogs(&self, needed: usize) -> Result<Records<'a, WmoFog>> {
        self.chunks.require_uncut(b"MFOG", needed * size_of::<WmoFog>())?;
        Ok(self.chunks.records(b"MFOG"))
    }

    pub fn doodad_sets(&self) -> Vec<DoodadSet> {
        let records = self.chunks.records::<WmoDoodadSet>(b"MODS");
        let mut sets = Vec::new();
        for record in records.iter().take(MAX_DOODAD_SETS) {
            // A name that fills its field has no NUL.
            let length = record.name.iter().take_while(|&&byte| byte != 0).count();
            let first = record.first as usize;
            let doodads = first..first.saturating_add(record.count as usize);
            sets.push(DoodadSet { name: record.name[..length].into(), doodads });
        }
        sets
    }

    pub fn doodad_name(&self, doodad: &WmoDoodad) -> Result<Name> {
        self.chunks.optional(b"MODN").name(doodad.name_and_flags as usize & 0xFF_FFFF)
    }

    /// The name of a material's texture, if it has one.
    pub fn texture_name(&self, material: &WmoMaterial) -> Result<Option<Name>> {
        self.texture_name_at(material.texture_name)
    }

    /// The name of a material's second texture, if it has one. Only an environment map uses it.
    pub fn second_texture_name(&self, material: &WmoMaterial) -> Result<Option<Name>> {
        self.texture_name_at(material.second_texture_name)
    }

    fn texture_name_at(&self, offset: u32) -> Result<Option<Name>> {
        let name = self.chunks.optional(b"MOTX").name(offset as usize)?;
        Ok((!name.is_empty()).then_some(name))
    }

    /// The name of the model that replaces the sky, if there is one.
    pub fn skybox_name(&self) -> Result<Option<Name>> {
        let name = self.chunks.optional(b"MOSB").name(0)?;
        Ok((!name.is_empty()).then_some(name))
    }
}
