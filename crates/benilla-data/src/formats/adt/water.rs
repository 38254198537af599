//! MH2O: the liquids of a tile of a later client, in layers over its chunks.

use benilla_math::grid::CELLS_PER_CHUNK;
use bytemuck::Pod;

use super::records::{Mh2oEntry, Mh2oLayer};
use crate::{
    Result,
    formats::span::{FileSpan, Records},
    limits,
};

/// The MH2O chunk. It is empty in a tile that has none.
pub(crate) struct Mh2o<'a>(pub(super) FileSpan<'a>);

/// A layer whose rectangle lies in its chunk, with the arrays that it stores.
///
/// Each array is empty or has an entry for each vertex of the rectangle, row by row.
pub(crate) struct LiquidLayer<'a> {
    /// Where the layer's record is.
    pub place: FileSpan<'a>,
    pub record: Mh2oLayer,
    mask: Option<&'a [u8]>,
    pub heights: Records<'a, f32>,
    pub uvs: Records<'a, [u16; 2]>,
    pub depths: Records<'a, u8>,
}

impl LiquidLayer<'_> {
    /// Whether a cell is wet, by its row and column within the layer's rectangle.
    pub fn is_wet(&self, row: usize, column: usize) -> bool {
        let bit = usize::from(self.record.width) * row + column;
        self.mask.is_none_or(|mask| (mask[bit / 8] >> (bit % 8)) & 1 == 1)
    }
}

impl<'a> Mh2o<'a> {
    /// The records of the layers over the chunk with this number.
    pub fn layer_records(&self, chunk: usize) -> Result<Records<'a, Mh2oLayer>> {
        if self.0.bytes.is_empty() {
            return Ok(self.0.as_records());
        }
        let entry: Mh2oEntry = self.0.read("an MH2O entry", chunk * size_of::<Mh2oEntry>())?;
        let count = entry.layer_count as usize;
        self.0.limit("liquid layers in a chunk", count, limits::LIQUID_LAYERS)?;
        self.array("the MH2O layers of a chunk", &mut (entry.layers_offset as usize), count)
    }

    /// Layer `index` of a chunk's [`layer_records`](Self::layer_records).
    pub fn layer(&self, records: &Records<'a, Mh2oLayer>, index: usize) -> Result<LiquidLayer<'a>> {
        let record = records.require(index)?;
        let place = records.place_of(index);
        let width = usize::from(record.width);
        let height = usize::from(record.height);
        let last_column = usize::from(record.first_column) + width;
        let last_row = usize::from(record.first_row) + height;
        if last_column.max(last_row) > CELLS_PER_CHUNK as usize {
            let problem =
                format!("a layer covers {last_column} by {last_row} of a chunk's 8 by 8 cells");
            return Err(place.damaged(problem));
        }

        let mut mask = None;
        if record.mask_offset != 0 {
            let length = (width * height).div_ceil(8);
            mask = Some(self.0.part("an MH2O mask", record.mask_offset as usize, length)?.bytes);
        }

        let count = (width + 1) * (height + 1);
        let [heights, uvs, depths] = match record.vertex_format {
            _ if record.vertices_offset == 0 => [0, 0, 0],
            0 => [count, 0, count],
            1 => [count, count, 0],
            2 => [0, 0, count],
            3 => [count, count, count],
            other => return Err(place.damaged(format_args!("a layer has vertex format {other}"))),
        };
        let mut offset = record.vertices_offset as usize;
        let heights = self.array("the heights of an MH2O layer", &mut offset, heights)?;
        let uvs = self.array("the coordinates of an MH2O layer", &mut offset, uvs)?;
        let depths = self.array("the depths of an MH2O layer", &mut offset, depths)?;
        Ok(LiquidLayer { place, record, mask, heights, uvs, depths })
    }

    /// The `count` records at `offset`, which is then moved past them.
    fn array<T: Pod>(
        &self,
        place: &'static str,
        offset: &mut usize,
        count: usize,
    ) -> Result<Records<'a, T>> {
        // An array with no records may have any offset.
        if count == 0 {
            return Ok(self.0.end().as_records());
        }
        let part = self.0.part(place, *offset, count * size_of::<T>())?;
        *offset += part.bytes.len();
        Ok(part.as_records())
    }
}
