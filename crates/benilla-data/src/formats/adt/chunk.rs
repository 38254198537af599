//! MCNK: one chunk of terrain. Its parts are found by the header's offsets and sized by the
//! header's counts, since they can have gaps between them and wrong sizes of their own.

use benilla_math::{
    grid::{CHUNK_SIZE, TileId},
    terrain::{MAX_LAYERS, VERTICES},
};
use bytemuck::Pod;

use super::{
    alpha::{AlphaDepth, AlphaMap, MAP_TEXELS},
    records::{McnkHeader, McnkLayer, McnkLiquid},
};
use crate::{
    Result,
    formats::{
        records::Bgra,
        span::{CHUNK_HEADER_BYTES, FileSpan, Records, Tag},
    },
};

pub(crate) struct Mcnk<'a> {
    pub span: FileSpan<'a>,
    pub header: McnkHeader,
    /// Whether the file may have been cut off inside it.
    may_be_cut: bool,
}

impl<'a> Mcnk<'a> {
    pub(super) fn new(span: FileSpan<'a>, may_be_cut: bool) -> Result<Self> {
        Ok(Self { span, header: span.read("an MCNK header", 0)?, may_be_cut })
    }

    /// The tile that the chunk's corner lies in.
    pub(super) fn tile(&self) -> Result<TileId> {
        let corner = self.header.corner.truncate();
        TileId::containing(corner.as_dvec2() - CHUNK_SIZE / 2.0)
            .ok_or_else(|| self.span.damaged(format_args!("its corner {corner:?} is off the map")))
    }

    /// The first `count` records of the part at an offset from the header.
    fn part<T: Pod>(&self, tag: &Tag, offset: u32, count: usize) -> Result<Records<'a, T>> {
        let offset = (offset as usize).saturating_sub(CHUNK_HEADER_BYTES);
        Ok(self.span.chunk_at(tag, offset, count * size_of::<T>())?.as_records())
    }

    /// A part that has a neutral value. It is an error only if the end of the file took it.
    fn optional_part<T: Pod>(&self, tag: &Tag, offset: u32) -> Result<Option<T>> {
        match self.part(tag, offset, 1) {
            Ok(part) => Ok(part.get(0)),
            Err(error) if self.may_be_cut && offset != 0 => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// The height of each vertex above the header's corner, as one record.
    pub fn heights(&self) -> Result<Records<'a, [f32; VERTICES]>> {
        self.part(b"MCVT", self.header.heights_offset, 1)
    }

    /// The normal of each vertex, out of 127.
    pub fn normals(&self) -> Result<Option<[[i8; 3]; VERTICES]>> {
        self.optional_part(b"MCNR", self.header.normals_offset)
    }

    /// The colour of each vertex, if the chunk has colours.
    pub fn colors(&self) -> Result<Option<[Bgra; VERTICES]>> {
        if !self.header.has(McnkHeader::HAS_COLORS) {
            return Ok(None);
        }
        self.optional_part(b"MCCV", self.header.colors_offset)
    }

    /// One bit for each texel of the shadow map, if there is one.
    pub fn shadow(&self) -> Result<Option<[u8; MAP_TEXELS / 8]>> {
        if !self.header.has(McnkHeader::HAS_SHADOW) {
            return Ok(None);
        }
        self.optional_part(b"MCSH", self.header.shadow_offset)
    }

    /// The layers that are drawn: the first four.
    pub fn layers(&self) -> Result<Records<'a, McnkLayer>> {
        let count = self.header.layer_count as usize;
        if count == 0 {
            return Ok(self.no_records());
        }
        if count > self.span.bytes.len() / size_of::<McnkLayer>() {
            return Err(self.span.damaged(format_args!("it has no room for {count} layers")));
        }
        self.part(b"MCLY", self.header.layers_offset, count.min(MAX_LAYERS))
    }

    /// The alpha map of a layer above the base. A layer with none covers everything.
    pub fn alpha_map(&self, layer: &McnkLayer, depth: AlphaDepth) -> Result<Option<AlphaMap>> {
        if !layer.has(McnkLayer::HAS_ALPHA_MAP) {
            return Ok(None);
        }
        // MCAL's own size can be wrong, so a map may reach to the end of the chunk.
        let start = self.part::<u8>(b"MCAL", self.header.alpha_offset, 0)?.span;
        let stored = self.span.rest_from(start).skip(layer.alpha_offset as usize);
        AlphaMap::read(stored, layer, depth).map(Some)
    }

    /// Whether an alpha map is compressed, which only 8-bit ones are.
    pub(super) fn has_compressed_alpha(&self) -> Result<bool> {
        // The base layer has no map, whatever its flags say.
        let mut upper_layers = self.layers()?.iter().skip(1);
        Ok(upper_layers.any(|it| it.has(McnkLayer::HAS_ALPHA_MAP) && it.has(McnkLayer::COMPRESSED)))
    }

    /// Whether an alpha map takes a byte a texel, up to the next map or to the end of MCAL.
    pub(super) fn has_byte_sized_alpha(&self) -> Result<bool> {
        let mapped = self.layers()?.iter().filter(|layer| layer.has(McnkLayer::HAS_ALPHA_MAP));
        let starts = mapped.map(|layer| layer.alpha_offset as usize);
        let size = (self.header.alpha_size as usize).saturating_sub(CHUNK_HEADER_BYTES);
        let ends = starts.clone().skip(1).chain([size]);
        Ok(starts.zip(ends).any(|(start, end)| end.checked_sub(start) == Some(MAP_TEXELS)))
    }

    pub fn liquids(&self) -> Result<Records<'a, McnkLiquid>> {
        let flagged = (self.header.flags & McnkHeader::LIQUID_BLOCKS).count_ones() as usize;
        // Later tiles keep the flags when their water has moved to MH2O.
        let count = flagged.min(self.header.liquid_size as usize / size_of::<McnkLiquid>());
        if count == 0 {
            return Ok(self.no_records());
        }
        self.part(b"MCLQ", self.header.liquid_offset, count)
    }

    /// Stands for a part that has no records, whose offset may be junk.
    fn no_records<T: Pod>(&self) -> Records<'a, T> {
        self.span.end().as_records()
    }
}
