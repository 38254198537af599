//! WDT: which tiles a map has, or the one WMO that it is.

use benilla_math::{grid::TileId, placement::Origin};

use super::{
    adt::{self, AlphaDepth},
    chunks::Chunks,
    placement::{Kind, Placement},
    span::Span,
};
use crate::{Result, Source};

const ONE_WMO: u32 = 0x01;
const WIDE_ALPHA: u32 = 0x04 | 0x80;

#[derive(Debug)]
pub(crate) struct Wdt {
    /// In map order.
    pub tiles: Vec<TileId>,
    pub alpha: AlphaDepth,
    pub wmo: Option<Placement>,
}

impl Wdt {
    pub fn parse(source: &Source) -> Result<Self> {
        let chunks = Chunks::of_file(Span::new(source), "WDT", adt::VERSION)?;
        let flags: u32 = chunks.optional(b"MPHD").values().next().unwrap_or(0);
        let alpha = if flags & WIDE_ALPHA == 0 { AlphaDepth::Four } else { AlphaDepth::Eight };
        if flags & ONE_WMO != 0 {
            let (table, name) = (chunks.require(b"MODF")?, chunks.require(b"MWMO")?);
            let wmo = Placement::read(Kind::Wmo, table, Origin::World, |_| name.name(0))?;
            return Ok(Self { tiles: Vec::new(), alpha, wmo: Some(wmo) });
        }
        let entries =
            chunks.require(b"MAIN")?.part("the list of tiles", 0, 8 * TileId::all().count())?;
        let tiles =
            TileId::all().zip(entries.records::<8>()).filter(|(_, entry)| entry[0] & 1 != 0);
        Ok(Self { tiles: tiles.map(|(tile, _)| tile).collect(), alpha, wmo: None })
    }
}
