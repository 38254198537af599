//! A WMO's group file: one room or outer part.

use std::ops::Range;

use benilla_math::{
    color::Rgb8,
    wmo::{self, BlendMode, Surface},
};
use benilla_scene::limits::is_position;
use benilla_scene::{Bounds, Group, GroupBatch, GroupVertex, LiquidKind, Texture, Wrap};
use glam::Vec3;

use super::{LATER_LIQUIDS, Root, SharedCells, VERSION, liquid};
use crate::{
    Error, Name, Result, Source,
    formats::{
        UNNAMED_TEXTURE,
        chunks::Chunks,
        span::{Budget, Fields, Flaws, Span},
    },
    limits,
};

const HEADER: usize = 68;
const BATCH: usize = 24;

const HAS_COLORS: u32 = 0x4;
const HAS_DOODADS: u32 = 0x800;
const HAS_LIQUID: u32 = 0x1000;
const SHOWS_SKYBOX: u32 = 0x4_0000;

/// Indices have 16 bits, so no later vertex can be drawn.
const MAX_VERTICES: usize = 1 << 16;

/// A group's file, with its batches checked. Its mesh is copied only by [`GroupFile::into_group`].
pub(crate) struct GroupFile<'a> {
    header: &'a [u8; HEADER],
    chunks: Chunks<'a>,
    pub batches: Vec<Batch>,
}

/// An entry of MOBA.
pub(crate) struct Batch {
    /// Its places in MOVI: whole triangles, or none.
    pub indices: Range<u32>,
    material: usize,
}

impl<'a> GroupFile<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Chunks::of_file(Span::new(source), "WMO", VERSION)?;
        let body = file.require(b"MOGP")?;
        let header = body.record("the group's header", 0)?;
        let chunks = Chunks::within(body.skip(HEADER))?;
        let mut group = Self { header, chunks, batches: Vec::new() };
        if let Some(overrun) = file.overrun().or(group.chunks.overrun())
            && group.lacks_a_drawn_chunk()
        {
            return Err(Error::clone(overrun));
        }
        group.batches = group.read_batches()?;
        group.check_drawn_vertices()?;
        Ok(group)
    }

    /// Whether the header announces something to draw whose chunk is not there. That tells a file
    /// that is cut short from one whose last chunk only declares too much.
    fn lacks_a_drawn_chunk(&self) -> bool {
        let lacks = |flag: u32, tag| self.flags() & flag != 0 && !self.has(tag);
        !self.has(b"MOBA")
            || lacks(HAS_DOODADS, b"MODR")
            || lacks(HAS_LIQUID, b"MLIQ")
            || (lacks(HAS_COLORS, b"MOCV") && self.is_interior())
    }

    fn read_batches(&self) -> Result<Vec<Batch>> {
        let counted: usize = self.batch_counts().into_iter().map(usize::from).sum();
        self.chunks.require_uncut(b"MOBA", BATCH * counted)?;
        if counted == 0 {
            self.chunks.require_whole_records(b"MOBA", BATCH)?;
        }
        let table = self.chunks.optional(b"MOBA");
        table.limit("batches", table.records::<BATCH>().len(), limits::BATCHES)?;
        let total = self.indices().len();
        let drawn = Budget::new("indices in its batches", limits::DRAWN_INDICES);
        let read = |record: &[u8; BATCH]| {
            let count = record.short(16) / 3 * 3;
            let first = if count == 0 { 0 } else { record.long(12) };
            if first.saturating_add(count) > total {
                let problem = format!("a batch has {count} indices from {first}, of {total}");
                return Err(table.damaged(problem));
            }
            drawn.spend(table.file, count)?;
            Ok(Batch { indices: first as u32..(first + count) as u32, material: record[23].into() })
        };
        table.records().iter().map(read).collect()
    }

    /// Fails if a batch draws a vertex that lacks its data. Other vertices may hold anything.
    fn check_drawn_vertices(&self) -> Result<()> {
        let corners = self.chunks.optional(b"MOVI");
        let positions = self.chunks.optional(b"MOVT");
        let mut needed = 0;
        for place in self.batches.iter().flat_map(|batch| batch.indices.clone()) {
            let index = corners.records::<2>()[place as usize].short(0);
            let Some(position) = positions.records::<12>().get(index) else {
                let count = self.vertex_count();
                return Err(corners.damaged(format_args!("it names vertex {index} of {count}")));
            };
            positions.position(position.at(0))?;
            needed = needed.max(index + 1);
        }
        self.chunks.require_uncut(b"MONR", 12 * needed)?;
        self.chunks.require_uncut(b"MOTV", 8 * needed)?;
        if self.is_interior() {
            // A shipped group ends inside its last colour, for which the one before stands in.
            self.chunks.require_uncut(b"MOCV", (4 * needed).saturating_sub(3))?;
        }
        Ok(())
    }

    pub fn vertex_count(&self) -> usize {
        self.chunks.optional(b"MOVT").records::<12>().len()
    }

    /// The vertices, indices and points of liquid that [`GroupFile::into_group`] keeps or visits.
    pub fn mesh_elements(&self) -> usize {
        let drawn: usize = self.batches.iter().map(|batch| batch.indices.len()).sum();
        let liquid_points = self.chunks.optional(b"MLIQ").records::<8>().len();
        self.vertex_count().min(MAX_VERTICES) + self.indices().len().max(drawn) + liquid_points
    }

    fn indices(&self) -> impl ExactSizeIterator<Item = u16> + use<'a> {
        self.chunks.optional(b"MOVI").values()
    }

    fn vertices(&self) -> Vec<GroupVertex> {
        // A group that is only for collision has no normals and no texture coordinates.
        let normals = self.chunks.optional(b"MONR").records::<12>();
        let uvs = self.chunks.optional(b"MOTV").records::<8>();
        let colors = self.colors();
        let positions = self.chunks.optional(b"MOVT").values::<Vec3>().take(MAX_VERTICES);
        let mut vertices = Vec::with_capacity(positions.len());
        for (index, position) in positions.enumerate() {
            let [b, g, r, a] = colors.get(index).or(colors.last()).copied().unwrap_or([u8::MAX; 4]);
            vertices.push(GroupVertex {
                position: if is_position(position) { position } else { Vec3::ZERO },
                normal: normals.get(index).map_or([0.0; 3], |normal| normal.finite(0)).into(),
                uv: uvs.get(index).map_or([0.0; 2], |uv| uv.finite(0)).into(),
                color: [r, g, b, a],
            });
        }
        vertices
    }

    /// The BGRA of each vertex, if it has any.
    fn colors(&self) -> &'a [[u8; 4]] {
        self.chunks.optional(b"MOCV").records()
    }

    pub fn is_interior(&self) -> bool {
        wmo::is_interior(self.flags())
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

    /// Its places in the root's lights.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.chunks.optional(b"MOLR").values::<u16>().map(usize::from)
    }

    /// Its places in the root's doodads.
    pub fn doodads(&self) -> impl ExactSizeIterator<Item = usize> + use<'a> {
        self.chunks.optional(b"MODR").values::<u16>().map(usize::from)
    }

    /// The group, with the materials, portals and fogs of its root. A liquid, a fog or a texture's
    /// name that cannot be read is noted and left out.
    pub fn into_group(
        self,
        root: &Root,
        shared: &mut SharedCells,
        flaws: &Flaws,
        load: impl Fn(&Name) -> Texture,
    ) -> Result<Group> {
        let mut batches = Vec::with_capacity(self.batches.len());
        for (number, batch) in self.batches.iter().enumerate() {
            if batch.indices.is_empty() {
                continue;
            }
            let material = root.nth::<64>(b"MOMT", batch.material)?;
            let name = flaws.note(root.texture(batch.material)).flatten();
            let has = |flag| material.long(0) & flag != 0;
            let surface = Surface::of_batch(self.flags(), self.batch_counts(), number, has(0x01));
            batches.push(GroupBatch {
                indices: batch.indices.clone(),
                texture: load(&name.unwrap_or_else(|| UNNAMED_TEXTURE.into())),
                wrap: [0x40, 0x80].map(|flag| if has(flag) { Wrap::Clamp } else { Wrap::Repeat }),
                surface: if self.colors().is_empty() { surface.without_colors() } else { surface },
                blend: BlendMode::from_index(material.at(8)).unwrap_or(BlendMode::Alpha),
                unfogged: has(0x02),
                two_sided: has(0x04),
                window: has(0x20),
                night_glow: if has(0x10) { material.color(16) } else { Rgb8::BLACK },
            });
        }

        let vertices = self.vertices();
        // Only an index that no batch draws can be out of range.
        let indices = match vertices.len().checked_sub(1) {
            Some(last) => self.indices().map(|index| u32::from(index).min(last as u32)).collect(),
            None => Vec::new(),
        };
        let interior = self.is_interior();
        let fogs = if interior { flaws.note(root.fogs(self.header.at(48))) } else { None };
        let flood = u8::try_from(self.header.long(52)).ok();
        let flood = flood.filter(|_| root.header.short(60) & LATER_LIQUIDS == 0);
        let mut group = Group {
            vertices,
            indices,
            batches,
            interior,
            shows_skybox: self.flags() & SHOWS_SKYBOX != 0,
            pool: flaws.note(liquid::pool(self.chunks.optional(b"MLIQ"), root, shared)).flatten(),
            flooded: flood.and_then(LiquidKind::of_wmo_cell),
            fogs: fogs.unwrap_or_default(),
        };
        self.light_doorways(root, &mut group)?;
        Ok(group)
    }

    /// Lets daylight in on the vertices of the transition batches.
    fn light_doorways(&self, root: &Root, group: &mut Group) -> Result<()> {
        let transitions = group.batches.iter().filter(|batch| batch.surface == Surface::Transition);
        let places = transitions.flat_map(|batch| batch.indices.clone());
        let mut near: Vec<_> = places.map(|place| group.indices[place as usize]).collect();
        if near.is_empty() {
            return Ok(());
        }
        near.sort_unstable();
        near.dedup();
        let first = self.header.short(36);
        let doorways = root.doorways(first..first + self.header.short(38))?;
        let corners: usize = doorways.iter().map(|doorway| doorway.corners.len().max(1)).sum();
        let file = self.chunks.optional(b"MOVT").file;
        root.pairs.spend(file, corners.saturating_mul(near.len()))?;
        for index in near {
            let GroupVertex { position, color, .. } = &mut group.vertices[index as usize];
            let to =
                |way: &super::Doorway| wmo::portal_distance(*position, &way.corners, way.plane);
            let distance = doorways.iter().map(to).fold(f32::INFINITY, f32::min);
            *color = wmo::doorway_color(*color, distance);
        }
        Ok(())
    }
}
