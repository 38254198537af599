//! MCNK: one chunk. Its parts are found by the header's offsets and sized by the header's counts,
//! since they can have gaps between them and wrong sizes of their own.

use benilla_frame::{
    Chunk, Layer, Liquid, LiquidKind, LiquidPoint, MAP_TEXELS, Texture, limits::is_position,
};
use benilla_math::{
    grid::{CELLS_PER_CHUNK, CHUNK_SIZE, TileId},
    terrain::{Holes, MAX_LAYERS, VERTICES},
    water,
};
use glam::{Vec2, Vec3};

use super::alpha::{self, AlphaDepth, LayerRecord};
use crate::{
    Result,
    formats::span::{Fields, Span},
};

const HAS_SHADOW: u32 = 0x01;
/// One bit for each block of MCLQ.
const LIQUID_BLOCKS: u32 = 0x3C;
const HAS_COLORS: u32 = 0x40;
const WHOLE_MAPS: u32 = 0x8000;

const UNLIT_LAYER: u32 = 0x80;
const LIQUID_BLOCK: usize = 804;
const SHADOW_BYTES: usize = MAP_TEXELS / 8;

/// The header's offsets and sizes count a chunk's own tag and size.
const TAG_AND_SIZE: usize = 8;

pub(super) struct Mcnk<'a> {
    span: Span<'a>,
    header: &'a [u8; 128],
}

impl<'a> Mcnk<'a> {
    pub fn new(span: Span<'a>) -> Result<Self> {
        Ok(Self { span, header: span.record("an MCNK header", 0)? })
    }

    fn flags(&self, mask: u32) -> u32 {
        self.header.at::<u32>(0) & mask
    }

    pub fn has_colors(&self) -> bool {
        self.flags(HAS_COLORS) != 0
    }

    pub fn tile(&self) -> Result<TileId> {
        let corner: Vec2 = self.header.at(104);
        TileId::containing(corner.as_dvec2() - CHUNK_SIZE / 2.0)
            .ok_or_else(|| self.span.damaged(format_args!("its corner {corner:?} is off the map")))
    }

    pub fn alpha_size(&self) -> usize {
        self.header.long(40).saturating_sub(TAG_AND_SIZE)
    }

    fn part(&self, tag: &[u8; 4], field: usize, length: usize) -> Result<Span<'a>> {
        self.span.chunk_at(tag, self.header.long(field).saturating_sub(TAG_AND_SIZE), length)
    }

    pub fn layers(&self) -> Result<&'a [LayerRecord]> {
        match self.header.long(12) {
            0 => Ok(&[]),
            count @ ..=MAX_LAYERS => Ok(self.part(b"MCLY", 28, 16 * count)?.records()),
            count => Err(self.span.damaged(format_args!("it has {count} layers of {MAX_LAYERS}"))),
        }
    }

    pub fn read(
        &self,
        depth: AlphaDepth,
        mut texture: impl FnMut(usize) -> Option<Texture>,
    ) -> Result<Chunk> {
        let (stored, base) = (self.part(b"MCVT", 20, 4 * VERTICES)?, self.header.at::<f32>(112));
        let heights: [f32; VERTICES] =
            std::array::from_fn(|i| base + stored.records::<4>()[i].at::<f32>(0));
        if let Some(height) = heights.iter().find(|&&z| !is_position(Vec3::splat(z))) {
            return Err(stored.damaged(format_args!("a height is {height:?}")));
        }
        let normals = self.part(b"MCNR", 24, 3 * VERTICES)?.records::<3>();

        let records = self.layers()?;
        let maps = |offset| Ok(self.span.rest_from(self.part(b"MCAL", 36, 0)?).skip(offset));
        let layer = |(record, weights): (&LayerRecord, _)| {
            let (index, flags) = (record.long(0), record.at::<u32>(4));
            let absent = || self.span.damaged(format_args!("MTEX has no texture {index}"));
            let texture = texture(index).ok_or_else(absent)?;
            Ok(Layer { texture, weights, unlit: flags & UNLIT_LAYER != 0, scroll: flags })
        };
        let layers = records.iter().zip(alpha::weights(records, depth, maps)?).map(layer);

        let mut shadow = None;
        if self.flags(HAS_SHADOW) != 0 && self.header.long(44) != 0 {
            shadow = Some(Box::new(*self.part(b"MCSH", 44, SHADOW_BYTES)?.nth(0)?));
        }
        Ok(Chunk {
            heights,
            normals: std::array::from_fn(|i| normals[i].at(0)),
            holes: Holes(self.header.at(60)),
            layers: layers.collect::<Result<_>>()?,
            shadow,
            whole_maps: self.flags(WHOLE_MAPS) != 0,
            liquids: self.liquids()?,
        })
    }

    fn liquids(&self) -> Result<Vec<Liquid>> {
        // Later tiles keep the flags when their water has moved to MH2O.
        let stored = self.header.long(100) / LIQUID_BLOCK;
        let count = stored.min(self.flags(LIQUID_BLOCKS).count_ones() as usize);
        let mut liquids = Vec::new();
        if count == 0 {
            return Ok(liquids);
        }
        let blocks = self.part(b"MCLQ", 96, count * LIQUID_BLOCK)?;
        for block in blocks.records::<LIQUID_BLOCK>() {
            let cells = block.at::<[u8; 64]>(656).map(LiquidKind::of_terrain_cell);
            // A vertex with no height of its own holds the largest float.
            let height = |own: f32| if is_position(Vec3::splat(own)) { own } else { block.at(0) };
            for kind in LiquidKind::ALL.into_iter().filter(|&kind| cells.contains(&Some(kind))) {
                let point = |vertex: &[u8; 8]| LiquidPoint {
                    height: height(vertex.at(4)),
                    depth: vertex[0],
                    uv: water::terrain_magma_uv(vertex.at(0)),
                };
                let liquid = Liquid {
                    kind,
                    cells: [CELLS_PER_CHUNK; 2],
                    points: block[8..656].as_chunks().0.iter().map(point).collect(),
                    wet: cells.map(|cell| cell == Some(kind)).into(),
                };
                liquid.check().map_err(|error| blocks.damaged(error))?;
                liquids.push(liquid);
            }
        }
        Ok(liquids)
    }
}
