//! WMO version 17: a root, which holds what its groups share.

mod group;
mod liquid;

use std::ops::Range;

use benilla_frame::{Bounds, GroupFog};
use benilla_math::color::Rgb8;
use glam::{Affine3A, Vec3, Vec4};
pub(crate) use group::GroupFile;
pub(crate) use liquid::SharedCells;

use super::{
    m2::rotation,
    span::{Budget, Chunks, Fields, Span},
};
use crate::{Name, Result, Source, limits};

const VERSION: u32 = 17;

/// In the header: a group's liquid word numbers a row of a later client's table.
const LATER_LIQUIDS: usize = 0x4;

pub(crate) struct Root<'a> {
    chunks: Chunks<'a>,
    header: &'a [u8; 64],
    pub groups: usize,
    pub lights: Vec<Light>,
    pub pairs: Budget,
}

/// An entry of MOLT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Light {
    pub is_point: bool,
    pub position: Vec3,
    /// With its intensity.
    pub color: Vec3,
    /// Where it starts to fade from doodads, and where it is gone.
    pub attenuation: [f32; 2],
}

/// An entry of MODD.
#[derive(Clone, Debug)]
pub(crate) struct Doodad {
    pub name: Name,
    pub transform: Affine3A,
    pub color: Rgb8,
}

/// A portal, with its plane.
struct Doorway {
    corners: Vec<Vec3>,
    plane: Vec4,
}

impl<'a> Root<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Span::new(source);
        let chunks = file.versioned_chunks("WMO", VERSION, 0)?;
        let header = chunks.require(b"MOHD")?.nth::<64>(0)?;
        let groups = file.limit("groups", header.long(4), limits::GROUPS)?;
        // The header's counts can be too high, but a root that is cut between chunks lacks one.
        for (count, tag) in [(0, b"MOMT"), (12, b"MOLT"), (20, b"MODD")] {
            if header.long(count) > 0 {
                chunks.require(tag)?;
            }
        }
        let table = chunks.optional(b"MOLT");
        file.limit("lights", table.records::<48>().len(), limits::OBJECTS)?;
        let light = |record: &[u8; 48]| {
            Ok(Light {
                is_point: record[0] == 0,
                position: table.position(record.at(8))?,
                color: table.position(record.color(4).to_vec3() * record.at::<f32>(20))?,
                attenuation: record.finite(40),
            })
        };
        let lights = table.records().iter().map(light).collect::<Result<_>>()?;
        let pairs = Budget::new("pairs of doodad and light, or vertex and doorway", limits::PAIRS);
        Ok(Self { chunks, header, groups, lights, pairs })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.header.at(36), max: self.header.at(48) }
    }

    /// How many records of `N` bytes a chunk holds.
    pub fn count<const N: usize>(&self, tag: &[u8; 4]) -> usize {
        self.chunks.optional(tag).records::<N>().len()
    }

    fn nth<const N: usize>(&self, tag: &[u8; 4], index: usize) -> Result<&'a [u8; N]> {
        self.chunks.optional(tag).nth(index)
    }

    pub fn skybox(&self) -> Result<Option<Name>> {
        Ok(Some(self.chunks.optional(b"MOSB").name(0)?).filter(|name| !name.is_empty()))
    }

    /// The texture of a material, which may have none.
    pub fn texture(&self, material: usize) -> Result<Option<Name>> {
        let name =
            self.chunks.optional(b"MOTX").name(self.nth::<64>(b"MOMT", material)?.long(12))?;
        Ok(Some(name).filter(|name| !name.is_empty()))
    }

    /// The range of doodads in each set.
    pub fn doodad_sets(&self) -> Vec<Range<usize>> {
        let range = |set: &[u8; 32]| set.long(20)..set.long(20).saturating_add(set.long(24));
        self.chunks.optional(b"MODS").records().iter().map(range).collect()
    }

    pub fn doodad(&self, index: usize) -> Result<Doodad> {
        let table = self.chunks.optional(b"MODD");
        let (record, place) = (table.nth::<40>(index)?, table.skip(40 * index));
        let (scale, position) = (Vec3::splat(record.at(32)), place.position(record.at(4))?);
        let (scale, rotation) = (place.position(scale)?, rotation(record.at(16)));
        Ok(Doodad {
            name: self.chunks.optional(b"MODN").name(record.long(0) & 0xFF_FFFF)?,
            transform: Affine3A::from_scale_rotation_translation(scale, rotation, position),
            color: record.color(36),
        })
    }

    /// Those of a group's portal references that lead outside.
    fn doorways(&self, references: Range<usize>) -> Result<Vec<Doorway>> {
        let (corners, mut doorways) = (self.chunks.optional(b"MOPV"), Vec::new());
        let file = corners.file;
        // Tools that drop portals leave the groups' references behind.
        let all = self.chunks.optional(b"MOPR").records::<8>();
        for reference in all.iter().take(references.end).skip(references.start) {
            let beyond = self.nth::<32>(b"MOGI", reference.short(2));
            if beyond.is_ok_and(|group| !benilla_math::wmo::is_interior(group.at(0)))
                && let Ok(portal) = self.nth::<20>(b"MOPT", reference.short(0))
            {
                let corners =
                    corners.part("a portal", 12 * portal.short(0), 12 * portal.short(2))?;
                self.pairs.spend(file, 1 + portal.short(2))?;
                let plane = Vec4::from_array(portal.at(4));
                doorways.push(Doorway { corners: corners.values().collect(), plane });
            }
        }
        Ok(doorways)
    }

    /// Fog 0 fills a room, and those that the room names apply within their spheres.
    fn fogs(&self, named: [u8; 4]) -> Vec<GroupFog> {
        let records = self.chunks.optional(b"MFOG").records::<48>();
        let read = |index: u8| {
            let record = records.get(usize::from(index))?;
            let [radius, end, start_fraction] = record.finite(20);
            // A building with no fog of its own has one entry, of no size.
            let unused = records.len() == 1 && radius == 0.0;
            (!unused && end > 0.0 && (end * start_fraction).is_finite()).then(|| GroupFog {
                center: record.finite(4).into(),
                radius: if index == 0 { f32::INFINITY } else { radius },
                color: record.color(32),
                end,
                start_fraction,
            })
        };
        let others = named.into_iter().filter(|&index| index != 0);
        [0].into_iter().chain(others).filter_map(read).collect()
    }
}
