//! WDL: a map's heights, coarsely, for the horizon.

use benilla_math::grid::TileId;
use bytemuck::{Pod, Zeroable};

use super::{
    adt,
    chunks::Chunks,
    span::{FileSpan, Flaws},
};
use crate::{Result, Source};

/// MARE: the heights of one tile, in yards.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WdlHeights {
    /// The height at each corner of a chunk.
    pub corners: [i16; 17 * 17],
    /// The height at the centre of each chunk.
    pub centers: [i16; 16 * 16],
}

pub(crate) struct Wdl {
    /// The tiles that could be read, in map order.
    pub tiles: Vec<(TileId, WdlHeights)>,
    /// Why a tile was left out.
    pub flaws: Flaws,
}

impl Wdl {
    pub fn parse(source: &Source) -> Result<Self> {
        let file = FileSpan::new(source);
        let chunks = Chunks::of_file(file, "WDL", adt::VERSION)?;
        let offsets = chunks.require(b"MAOF")?.as_records::<u32>();
        let offsets = offsets.part("the list of tiles", 0, TileId::all().count())?;
        let mut wdl = Self { tiles: Vec::new(), flaws: Flaws::default() };
        for (tile, offset) in TileId::all().zip(offsets.iter()) {
            if offset != 0
                && let Some(heights) = wdl.flaws.note(file.read_chunk(b"MARE", offset as usize))
            {
                wdl.tiles.push((tile, heights));
            }
        }
        Ok(wdl)
    }
}
