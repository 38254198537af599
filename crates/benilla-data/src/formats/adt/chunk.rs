//! MCNK: one chunk. Its parts are found by the header's offsets and sized by the header's counts,
//! since they can have gaps between them and wrong sizes of their own.

use benilla_math::{
    grid::{CELLS_PER_CHUNK, CHUNK_SIZE, TileId},
    terrain::{self, Holes, MAX_LAYERS, VERTICES},
    water,
};
use benilla_scene::limits::is_position;
use benilla_scene::{Chunk, Layer, Liquid, LiquidKind, LiquidPoint, MAP_TEXELS, Texture};
use glam::{Vec2, Vec3};

use super::alpha::{self, AlphaDepth, LayerRecord};
use crate::{
    Result,
    formats::span::{Fields, Flaws, Span},
};

const HAS_SHADOW: u32 = 0x01;
/// One bit for each block of MCLQ.
const LIQUID_BLOCKS: u32 = 0x3C;
const HAS_COLORS: u32 = 0x40;
const WHOLE_MAPS: u32 = 0x8000;

/// The normal of level ground.
const UP: [i8; 3] = [0, 0, 127];

const UNLIT_LAYER: u32 = 0x80;
const LIQUID_BLOCK: usize = 804;
const SHADOW_BYTES: usize = MAP_TEXELS / 8;

/// The header's offsets and sizes count a chunk's own tag and size.
const TAG_AND_SIZE: usize = 8;

pub(super) struct Mcnk<'a> {
    span: Span<'a>,
    header: &'a [u8; 128],
    /// Whether the file may have been cut off inside it.
    may_be_cut: bool,
}

fn is_height(height: f32) -> bool {
    is_position(Vec3::splat(height))
}

impl<'a> Mcnk<'a> {
    pub fn new(span: Span<'a>, may_be_cut: bool) -> Result<Self> {
        Ok(Self { span, header: span.record("an MCNK header", 0)?, may_be_cut })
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

    /// A part that has a neutral value. It is an error only if the end of the file took it.
    fn optional_part(
        &self,
        tag: &[u8; 4],
        field: usize,
        length: usize,
    ) -> Result<Option<Span<'a>>> {
        match self.part(tag, field, length) {
            Err(error) if self.may_be_cut && self.header.long(field) != 0 => Err(error),
            part => Ok(part.ok()),
        }
    }

    /// The layers that are drawn: the first four.
    pub fn layers(&self) -> Result<&'a [LayerRecord]> {
        let count = self.header.long(12);
        if count == 0 {
            return Ok(&[]);
        }
        if count > self.span.bytes.len() / size_of::<LayerRecord>() {
            return Err(self.span.damaged(format_args!("it has no room for {count} layers")));
        }
        Ok(self.part(b"MCLY", 28, size_of::<LayerRecord>() * count.min(MAX_LAYERS))?.records())
    }

    /// Fails if a layer names none of the tile's `count` textures.
    pub fn check_textures(&self, count: usize) -> Result<()> {
        match self.layers()?.iter().map(|layer| layer.long(0)).find(|&index| index >= count) {
            Some(index) => Err(self.span.damaged(format_args!("MTEX has no texture {index}"))),
            None => Ok(()),
        }
    }

    pub fn read(
        &self,
        depth: AlphaDepth,
        flaws: &Flaws,
        mut texture: impl FnMut(usize) -> Texture,
    ) -> Result<Chunk> {
        let holes = Holes(self.header.at(60));
        let heights = self.heights(holes)?;
        let normals = match self.optional_part(b"MCNR", 24, 3 * VERTICES)? {
            Some(stored) => std::array::from_fn(|i| stored.records::<3>()[i].at(0)),
            None => [UP; VERTICES],
        };

        let records = self.layers()?;
        let maps = |offset| Ok(self.span.rest_from(self.part(b"MCAL", 36, 0)?).skip(offset));
        let mut layers = Vec::with_capacity(records.len());
        for (record, weights) in records.iter().zip(alpha::weights(records, depth, flaws, maps)) {
            let flags: u32 = record.at(4);
            let texture = texture(record.long(0));
            layers.push(Layer { texture, weights, unlit: flags & UNLIT_LAYER != 0, scroll: flags });
        }

        let mut shadow = None;
        if self.flags(HAS_SHADOW) != 0
            && let Some(stored) = self.optional_part(b"MCSH", 44, SHADOW_BYTES)?
        {
            shadow = Some(Box::new(*stored.nth(0)?));
        }
        Ok(Chunk {
            heights,
            normals,
            holes,
            layers,
            shadow,
            whole_maps: self.flags(WHOLE_MAPS) != 0,
            liquids: flaws.note(self.liquids()).unwrap_or_default(),
        })
    }

    /// A vertex that lies in a hole is not drawn, so its height may be junk.
    fn heights(&self, holes: Holes) -> Result<[f32; VERTICES]> {
        let stored = self.part(b"MCVT", 20, 4 * VERTICES)?;
        let base: f32 = self.header.at(112);
        let heights: [f32; VERTICES] =
            std::array::from_fn(|i| base + stored.records::<4>()[i].at::<f32>(0));
        if heights.into_iter().all(is_height) {
            return Ok(heights);
        }
        let mut drawn = terrain::triangles(holes).flatten().map(|vertex| heights[vertex as usize]);
        if let Some(height) = drawn.find(|&height| !is_height(height)) {
            return Err(stored.damaged(format_args!("a height is {height:?}")));
        }
        let stand_in = heights.into_iter().find(|&height| is_height(height)).unwrap_or(0.0);
        Ok(heights.map(|height| if is_height(height) { height } else { stand_in }))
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
            let height = |own: f32| if is_height(own) { own } else { block.at(0) };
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
