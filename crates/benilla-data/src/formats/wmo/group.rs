//! A WMO's group file: one room or outer part.

use benilla_frame::{Bounds, Group, GroupBatch, GroupVertex, LiquidKind, Texture, Wrap};
use benilla_math::{
    color::Rgb8,
    wmo::{self, BlendMode, Surface},
};

use super::{LATER_LIQUIDS, Root, SharedCells, VERSION, liquid};
use crate::{
    Name, Result, Source,
    formats::{
        span::{Budget, Chunks, Fields, Span},
        white,
    },
    limits,
};

const HEADER: usize = 68;
const SHOWS_SKYBOX: u32 = 0x4_0000;

/// A shipped group ends one byte early. A file that lacks more than part of a colour is cut.
const SLACK: usize = 3;

pub(crate) struct GroupFile<'a> {
    header: &'a [u8; HEADER],
    chunks: Chunks<'a>,
    pub vertices: Vec<GroupVertex>,
    pub indices: Vec<u32>,
}

impl<'a> GroupFile<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let group = Span::new(source).versioned_chunks("WMO", VERSION, SLACK)?.require(b"MOGP")?;
        let header = group.record("the group's header", 0)?;
        let chunks = group.skip(HEADER).chunks(SLACK)?;

        let positions = chunks.optional(b"MOVT");
        let count = positions.records::<12>().len();
        let (normals, uvs) = (chunks.optional(b"MONR"), chunks.optional(b"MOTV"));
        let colors = chunks.optional(b"MOCV").records::<4>();
        let vertex = |(index, position): (usize, _)| {
            let [b, g, r, a] = colors.get(index).or(colors.last()).copied().unwrap_or([u8::MAX; 4]);
            // A group that is only for collision has neither.
            let normal = normals.records::<12>().get(index).map(|normal| normal.finite(0).into());
            let uv = uvs.records::<8>().get(index).map(|uv| uv.finite(0).into());
            Ok(GroupVertex {
                position: positions.position(position)?,
                normal: normal.unwrap_or_default(),
                uv: uv.unwrap_or_default(),
                color: [r, g, b, a],
            })
        };
        let vertices = positions.values().enumerate().map(vertex).collect::<Result<_>>()?;

        let corners = chunks.optional(b"MOVI");
        if let Some(index) = corners.values::<u16>().find(|&index| usize::from(index) >= count) {
            return Err(corners.damaged(format_args!("it names vertex {index} of {count}")));
        }
        let indices = corners.values::<u16>().map(u32::from).collect();
        Ok(Self { header, chunks, vertices, indices })
    }

    pub fn flags(&self) -> u32 {
        self.header.at(8)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.header.at(12), max: self.header.at(24) }
    }

    pub fn batch_counts(&self) -> [u16; 3] {
        self.header.at(40)
    }

    pub fn has(&self, tag: &[u8; 4]) -> bool {
        self.chunks.find(tag).is_some()
    }

    /// The range of indices and the material of each batch.
    pub fn batches(&self) -> Result<Vec<(std::ops::Range<u32>, usize)>> {
        let (table, total) = (self.chunks.optional(b"MOBA"), self.indices.len());
        table.limit("batches", table.records::<24>().len(), limits::BATCHES)?;
        let drawn = Budget::new("indices in its batches", limits::DRAWN_INDICES);
        let read = |record: &[u8; 24]| {
            let (first, count) = (record.long(12), record.short(16) / 3 * 3);
            if first.saturating_add(count) > total {
                let problem = format!("a batch has {count} indices from {first}, of {total}");
                return Err(table.damaged(problem));
            }
            drawn.spend(table.file, count)?;
            Ok((first as u32..(first + count) as u32, record[23].into()))
        };
        table.records().iter().map(read).collect()
    }

    /// Its places in the root's lights.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.chunks.optional(b"MOLR").values::<u16>().map(usize::from)
    }

    /// Its places in the root's doodads.
    pub fn doodads(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.chunks.optional(b"MODR").values::<u16>().map(usize::from)
    }

    /// The group, with the materials, portals and fogs of its root.
    pub fn into_group(
        mut self,
        root: &Root,
        shared: &mut SharedCells,
        load: impl Fn(&Name) -> Texture,
    ) -> Result<Group> {
        let read = |(index, (indices, material))| {
            let texture = root.texture(material)?.as_ref().map_or_else(white, &load);
            let material = root.nth::<64>(b"MOMT", material)?;
            let has = |flag| material.long(0) & flag != 0;
            Ok(GroupBatch {
                indices,
                texture,
                wrap: [0x40, 0x80].map(|flag| if has(flag) { Wrap::Clamp } else { Wrap::Repeat }),
                surface: Surface::of_batch(self.flags(), self.batch_counts(), index, has(0x01)),
                blend: BlendMode::from_index(material.at(8)).unwrap_or(BlendMode::Alpha),
                unfogged: has(0x02),
                two_sided: has(0x04),
                window: has(0x20),
                night_glow: if has(0x10) { material.color(16) } else { Rgb8::BLACK },
            })
        };
        let batches: Vec<_> =
            self.batches()?.into_iter().enumerate().map(read).collect::<Result<_>>()?;
        self.light_doorways(root, &batches)?;

        let interior = wmo::is_interior(self.flags());
        let flood = u8::try_from(self.header.long(52)).ok();
        let flood = flood.filter(|_| root.header.short(60) & LATER_LIQUIDS == 0);
        let pool = self.chunks.find(b"MLIQ").map(|chunk| liquid::pool(chunk, root, shared));
        Ok(Group {
            batches,
            interior,
            shows_skybox: self.flags() & SHOWS_SKYBOX != 0,
            pool: pool.transpose()?.flatten(),
            flooded: flood.and_then(LiquidKind::of_wmo_cell),
            fogs: if interior { root.fogs(self.header.at(48)) } else { Vec::new() },
            vertices: self.vertices,
            indices: self.indices,
        })
    }

    /// Lets daylight in on the vertices of the transition batches.
    fn light_doorways(&mut self, root: &Root, batches: &[GroupBatch]) -> Result<()> {
        let transitions = batches.iter().filter(|batch| batch.surface == Surface::Transition);
        let places = transitions.flat_map(|batch| batch.indices.clone());
        let mut near: Vec<_> = places.map(|place| self.indices[place as usize]).collect();
        if near.is_empty() {
            return Ok(());
        }
        near.sort_unstable();
        near.dedup();
        let (first, count) = (self.header.short(36), self.header.short(38));
        let doorways = root.doorways(first..first + count)?;
        let corners: usize = doorways.iter().map(|doorway| doorway.corners.len().max(1)).sum();
        root.pairs.spend(self.chunks.end().file, corners.saturating_mul(near.len()))?;
        for index in near {
            let GroupVertex { position, color, .. } = &mut self.vertices[index as usize];
            let to =
                |way: &super::Doorway| wmo::portal_distance(*position, &way.corners, way.plane);
            let distance = doorways.iter().map(to).fold(f32::INFINITY, f32::min);
            *color = wmo::doorway_color(*color, distance);
        }
        Ok(())
    }
}
