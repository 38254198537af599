//! WDL: a map's heights, coarsely.

use benilla_math::grid::TileId;
use benilla_scene::HorizonTile;

use super::{
    adt,
    chunks::Chunks,
    span::{Fields, Span},
};
use crate::{Result, Source};

const CORNER_BYTES: usize = 2 * 17 * 17;
const AREA_BYTES: usize = CORNER_BYTES + 2 * 16 * 16;

/// The tiles that it has, in map order.
pub(crate) fn parse(source: &Source) -> Result<Vec<(TileId, HorizonTile)>> {
    let file = Span::new(source);
    let offsets = Chunks::of_file(file, "WDL", adt::VERSION)?.require(b"MAOF")?;
    let offsets = offsets.part("the list of tiles", 0, 4 * TileId::all().count())?;
    let read = |(tile, offset): (TileId, u32)| {
        let area = file.chunk_at(b"MARE", offset as usize, AREA_BYTES)?.nth::<AREA_BYTES>(0)?;
        let corners = std::array::from_fn(|i| area.at(2 * i));
        let centers = std::array::from_fn(|i| area.at(CORNER_BYTES + 2 * i));
        Ok((tile, HorizonTile { corners, centers }))
    };
    TileId::all().zip(offsets.values()).filter(|&(_, offset)| offset != 0).map(read).collect()
}
