//! WMO version 17: a root, which holds what its groups share.

mod group;
mod liquid;

use std::ops::Range;

use benilla_math::color::Rgb8;
use benilla_scene::limits::is_position;
use benilla_scene::{Bounds, GroupFog};
use glam::{Affine3A, Vec3, Vec4};
pub(crate) use group::GroupFile;
pub(crate) use liquid::SharedCells;

use super::{
    chunks::Chunks,
    span::{Budget, Fields, Span},
};
use crate::{Name, Result, Source, convert::numbers::rotation, limits};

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

impl Light {
    /// A light whose place or colour is junk gives no light, and keeps its number.
    fn read(record: &[u8; 48]) -> Self {
        let position = record.at(8);
        let color = record.color(4).to_vec3() * record.at::<f32>(20);
        let attenuation = record.finite(40);
        if is_position(position) && is_position(color) {
            Self { is_point: record[0] == 0, position, color, attenuation }
        } else {
            Self { is_point: false, position: Vec3::ZERO, color: Vec3::ZERO, attenuation }
        }
    }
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
        let chunks = Chunks::of_file(file, "WMO", VERSION)?;
        let header = chunks.require(b"MOHD")?.nth::<64>(0)?;
        let groups = file.limit("groups", header.long(4), limits::GROUPS)?;
        let lights = chunks.optional(b"MOLT").records::<48>();
        file.limit("lights", lights.len(), limits::OBJECTS)?;
        let lights = lights.iter().map(Light::read).collect();
        let pairs = Budget::new("pairs of doodad and light, or vertex and doorway", limits::PAIRS);
        let root = Self { chunks, header, groups, lights, pairs };
        root.check_not_cut()?;
        Ok(root)
    }

    /// Fails if the file ends before the records that its header counts.
    ///
    /// The counts can be too high, so they say nothing against a root that reaches its last chunk.
    fn check_not_cut(&self) -> Result<()> {
        let reaches_the_end = self.chunks.find(b"MFOG").is_some();
        let doodads_in_sets = self.doodad_sets().iter().map(|set| set.end).max().unwrap_or(0);
        let counted = [
            (b"MOMT", 64, self.header.long(0)),
            (b"MOGI", 32, self.header.long(4)),
            (b"MOPT", 20, self.header.long(8)),
            (b"MOLT", 48, self.header.long(12)),
            (b"MODS", 32, self.header.long(24)),
            (b"MODD", 40, self.header.long(20).min(doodads_in_sets)),
        ];
        for (tag, record_size, count) in counted {
            if count > 0 && !reaches_the_end {
                self.chunks.require(tag)?;
            }
            self.chunks.require_uncut(tag, count.saturating_mul(record_size))?;
        }
        Ok(())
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

    /// The range of doodads in each set that a placement's 16 bits can name.
    pub fn doodad_sets(&self) -> Vec<Range<usize>> {
        let range = |set: &[u8; 32]| set.long(20)..set.long(20).saturating_add(set.long(24));
        self.chunks.optional(b"MODS").records().iter().take(1 << 16).map(range).collect()
    }

    pub fn doodad(&self, index: usize) -> Result<Doodad> {
        let table = self.chunks.optional(b"MODD");
        let record = table.nth::<40>(index)?;
        let place = table.skip(40 * index);
        let position = place.position(record.at(4))?;
        let scale: f32 = record.at(32);
        let scale = place.position(Vec3::splat(if scale.is_finite() { scale } else { 1.0 }))?;
        let rotation = rotation(record.at(16));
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
                && let Ok(corners) =
                    corners.part("a portal", 12 * portal.short(0), 12 * portal.short(2))
            {
                self.pairs.spend(file, 1 + portal.short(2))?;
                let plane = Vec4::from_array(portal.at(4));
                doorways.push(Doorway { corners: corners.values().collect(), plane });
            }
        }
        Ok(doorways)
    }

    /// Fog 0 fills a room, and those that the room names apply within their spheres.
    fn fogs(&self, named: [u8; 4]) -> Result<Vec<GroupFog>> {
        if let Some(last) = named.into_iter().max().filter(|&last| last > 0) {
            self.chunks.require_uncut(b"MFOG", 48 * (usize::from(last) + 1))?;
        }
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
        Ok([0].into_iter().chain(others).filter_map(read).collect())
    }
}
