//! WDT: which tiles a map has, or the one WMO that it is.

use benilla_math::grid::TileId;
use bytemuck::{Pod, Zeroable};

use super::{
    adt::{self, AlphaDepth},
    chunks::Chunks,
    placement::WmoPlacement,
    span::FileSpan,
};
use crate::{Name, Result, Source};

/// The flags in the first word of MPHD.
const IS_ONE_WMO: u32 = 0x01;
const HAS_8_BIT_ALPHA: u32 = 0x04 | 0x80;

/// An entry of MAIN.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WdtTile {
    flags: u32,
    unused: u32,
}

impl WdtTile {
    const EXISTS: u32 = 0x1;
}

pub(crate) struct Wdt<'a> {
    /// The tiles that exist, in map order.
    pub tiles: Vec<TileId>,
    pub alpha_depth: AlphaDepth,
    pub wmo: Option<WdtWmo<'a>>,
}

/// The one WMO of a map that has no terrain.
pub(crate) struct WdtWmo<'a> {
    pub record: WmoPlacement,
    pub name: Name,
    /// Where the record is in the file.
    pub place: FileSpan<'a>,
}

impl<'a> Wdt<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let chunks = Chunks::of_file(FileSpan::new(source), "WDT", adt::VERSION)?;
        let flags = chunks.records::<u32>(b"MPHD").get(0).unwrap_or(0);
        let alpha_depth =
            if flags & HAS_8_BIT_ALPHA == 0 { AlphaDepth::Four } else { AlphaDepth::Eight };
        if flags & IS_ONE_WMO != 0 {
            let place = chunks.require(b"MODF")?;
            let names = chunks.require(b"MWMO")?;
            let wmo = WdtWmo { record: place.read("a placement", 0)?, name: names.name(0)?, place };
            return Ok(Self { tiles: Vec::new(), alpha_depth, wmo: Some(wmo) });
        }
        let entries = chunks.require(b"MAIN")?.as_records::<WdtTile>();
        let entries = entries.part("the list of tiles", 0, TileId::all().count())?;
        let mut tiles = Vec::new();
        for (tile, entry) in TileId::all().zip(entries.iter()) {
            if entry.flags & WdtTile::EXISTS != 0 {
                tiles.push(tile);
            }
        }
        Ok(Self { tiles, alpha_depth, wmo: None })
    }
}
