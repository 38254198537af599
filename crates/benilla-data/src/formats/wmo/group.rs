//! A WMO's group file: one room or outer part.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::records::{VERSION, WmoBatchRecord, WmoFace, WmoGroupHeader, WmoLiquidHeader};
use crate::{
    Result, Source,
    formats::{
        chunks::Chunks,
        records::{Bgra, StoredLiquidVertex},
        span::{FileSpan, Records, RunningLimit, Tag},
    },
    limits,
};

/// A group's file, with the ranges of its batches checked.
pub(crate) struct WmoGroup<'a> {
    pub header: WmoGroupHeader,
    pub batches: Vec<WmoBatch>,
    chunks: Chunks<'a>,
}

/// A run of a group's triangles that share a material.
pub(crate) struct WmoBatch {
    /// A range of the group's indices: whole triangles, or none.
    pub indices: Range<u32>,
    pub material: usize,
}

/// MLIQ: a grid of liquid, with x running fastest.
pub(crate) struct WmoLiquid<'a> {
    pub chunk: FileSpan<'a>,
    pub header: WmoLiquidHeader,
    pub vertices: Records<'a, StoredLiquidVertex>,
    pub cells: &'a [u8],
}

impl WmoLiquid<'_> {
    /// The flag of a cell that a neighbouring group has too.
    pub const CELL_IN_TWO_GROUPS: u8 = 0x80;
}

impl<'a> WmoGroup<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let file = Chunks::of_file(FileSpan::new(source), "WMO", VERSION)?;
        let body = file.require(b"MOGP")?;
        let header = body.read("the group's header", 0)?;
        let chunks = Chunks::within(body.skip(size_of::<WmoGroupHeader>()))?;
        let mut group = Self { header, chunks, batches: Vec::new() };
        if let Some(overrun) = file.overrun().or(group.chunks.overrun())
            && group.lacks_a_drawn_chunk()
        {
            return Err(overrun.clone());
        }
        group.batches = group.read_batches()?;
        Ok(group)
    }

    /// Whether the header announces something to draw whose chunk is not there. That tells a file
    /// that is cut short from one whose last chunk only declares too much.
    fn lacks_a_drawn_chunk(&self) -> bool {
        let lacks = |flag, tag| self.header.has(flag) && !self.has_chunk(tag);
        !self.has_chunk(b"MOBA")
            || lacks(WmoGroupHeader::HAS_DOODADS, b"MODR")
            || lacks(WmoGroupHeader::HAS_LIQUID, b"MLIQ")
            || (lacks(WmoGroupHeader::HAS_COLORS, b"MOCV") && self.is_interior())
    }

    fn read_batches(&self) -> Result<Vec<WmoBatch>> {
        let counted: usize = self.header.batch_counts.into_iter().map(usize::from).sum();
        self.chunks.require_uncut(b"MOBA", counted * size_of::<WmoBatchRecord>())?;
        if counted == 0 {
            self.chunks.require_whole_records(b"MOBA", size_of::<WmoBatchRecord>())?;
        }
        let records = self.chunks.records::<WmoBatchRecord>(b"MOBA");
        records.span.limit("batches", records.len(), limits::BATCHES)?;
        let total = self.indices().len();
        let drawn = RunningLimit::new("indices in its batches", limits::DRAWN_INDICES);
        let mut batches = Vec::with_capacity(records.len());
        for record in records.iter() {
            let count = usize::from(record.index_count) / 3 * 3;
            let first = if count == 0 { 0 } else { record.first_index as usize };
            if first.saturating_add(count) > total {
                let problem = format!("a batch has {count} indices from {first}, of {total}");
                return Err(records.span.damaged(problem));
            }
            drawn.spend(records.span.file, count)?;
            let indices = first as u32..(first + count) as u32;
            batches.push(WmoBatch { indices, material: record.material.into() });
        }
        Ok(batches)
    }

    /// Fails if the end of the file took the normal, the uv or the colour of one of the first
    /// `count` vertices.
    pub fn require_uncut_vertices(&self, count: usize) -> Result<()> {
        self.chunks.require_uncut(b"MONR", count * size_of::<Vec3>())?;
        self.chunks.require_uncut(b"MOTV", count * size_of::<Vec2>())?;
        if self.is_interior() {
            // A shipped group ends inside its last colour, for which the one before stands in.
            let color_bytes = count * size_of::<Bgra>();
            self.chunks.require_uncut(b"MOCV", color_bytes.saturating_sub(3))?;
        }
        Ok(())
    }

    pub fn is_interior(&self) -> bool {
        benilla_math::wmo::is_interior(self.header.flags)
    }

    pub fn has_chunk(&self, tag: &Tag) -> bool {
        self.chunks.find(tag).is_some()
    }

    /// How many indices the batches draw between them.
    pub fn drawn_index_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.indices.len()).sum()
    }

    /// Three vertex indices for each triangle.
    pub fn indices(&self) -> Records<'a, u16> {
        self.chunks.records(b"MOVI")
    }

    /// One record for each triangle.
    pub fn faces(&self) -> Records<'a, WmoFace> {
        self.chunks.records(b"MOPY")
    }

    pub fn positions(&self) -> Records<'a, Vec3> {
        self.chunks.records(b"MOVT")
    }

    /// The normals, which a group that is only for collision lacks.
    pub fn normals(&self) -> Records<'a, Vec3> {
        self.chunks.records(b"MONR")
    }

    /// The texture coordinates, which a group that is only for collision lacks.
    pub fn uvs(&self) -> Records<'a, Vec2> {
        self.chunks.records(b"MOTV")
    }

    /// The vertex colours, which many groups lack.
    pub fn colors(&self) -> Records<'a, Bgra> {
        self.chunks.records(b"MOCV")
    }

    /// The indices of the root's lights that shine in this group.
    pub fn light_references(&self) -> Records<'a, u16> {
        self.chunks.records(b"MOLR")
    }

    /// The indices of the root's doodads that stand in this group.
    pub fn doodad_references(&self) -> Records<'a, u16> {
        self.chunks.records(b"MODR")
    }

    /// The most vertices that the liquid's chunk has room for.
    pub fn max_liquid_vertices(&self) -> usize {
        self.chunks.records::<StoredLiquidVertex>(b"MLIQ").len()
    }

    pub fn liquid(&self) -> Result<Option<WmoLiquid<'a>>> {
        let chunk = self.chunks.optional(b"MLIQ");
        if chunk.bytes.is_empty() {
            return Ok(None);
        }
        let header: WmoLiquidHeader = chunk.read("the liquid's header", 0)?;
        let area = |counts: [u32; 2]| (counts[0] as usize).saturating_mul(counts[1] as usize);
        let body = chunk.skip(size_of::<WmoLiquidHeader>());
        let vertices =
            body.as_records().part("the liquid's vertices", 0, area(header.vertex_counts))?;
        let cells =
            body.part("the liquid's cells", vertices.span.bytes.len(), area(header.cell_counts))?;
        Ok(Some(WmoLiquid { chunk, header, vertices, cells: cells.bytes }))
    }
}
