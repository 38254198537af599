//! Turns a map's WDT and WDL into its layout and its horizon.

use benilla_math::{grid::TileId, placement::Origin};
use benilla_scene::HorizonTile;

use super::placement::Placement;
use crate::{
    Result, Source,
    formats::{
        adt::AlphaDepth,
        wdl::{Wdl, WdlHeights},
        wdt::{Wdt, WdtWmo},
    },
};

/// What a map is made of: tiles, or one building.
#[derive(Debug)]
pub(crate) struct MapLayout {
    /// The tiles that exist, in map order.
    pub tiles: Vec<TileId>,
    pub alpha_depth: AlphaDepth,
    pub wmo: Option<Placement>,
}

impl MapLayout {
    /// Reads a WDT.
    pub fn parse(source: &Source) -> Result<Self> {
        let Wdt { tiles, alpha_depth, wmo } = Wdt::parse(source)?;
        let wmo = match wmo {
            Some(WdtWmo { record, name, place }) => {
                Some(Placement::of_wmo(&record, name, Origin::World, place)?)
            }
            None => None,
        };
        Ok(Self { tiles, alpha_depth, wmo })
    }
}

/// The horizon's tiles, in map order.
pub(crate) fn horizon(wdl: &Wdl) -> Vec<(TileId, HorizonTile)> {
    let mut tiles = Vec::with_capacity(wdl.tiles.len());
    for &(id, WdlHeights { corners, centers }) in &wdl.tiles {
        tiles.push((id, HorizonTile { corners, centers }));
    }
    tiles
}
