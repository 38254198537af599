//! The part of a world that reads tiles, which its loading threads share.

use std::{collections::BTreeMap, sync::Mutex};

use benilla_math::grid::TileId;

use super::loaded_tile::LoadedTile;
use crate::{
    Assets, Dependencies, MapEntry, Result, Warning, assets::lock, convert::map::MapLayout,
    formats::adt::Adt,
};

/// Reads the tiles of one map, on any thread.
#[derive(Debug)]
pub(super) struct MapReader {
    pub entry: MapEntry,
    pub wdt: MapLayout,
    pub assets: Assets,
    /// What each tile was last loaded from.
    pub dependencies: Mutex<BTreeMap<TileId, Dependencies>>,
}

impl MapReader {
    /// Reads a tile, and records which files it came from.
    pub fn load(&self, id: TileId) -> Result<LoadedTile> {
        let (loaded, dependencies) = Dependencies::record(|| self.read(id));
        lock(&self.dependencies).insert(id, dependencies);
        loaded
    }

    fn read(&self, id: TileId) -> Result<LoadedTile> {
        let name = self.entry.tile_file(id);
        let source = self.assets.require(&name)?;
        let adt = Adt::parse(&source)?;
        if adt.tile_id().ok() != Some(id) {
            self.assets.warn(Warning::MovedTile(name));
        }
        LoadedTile::new(&self.assets, source.origin(), adt, id, Some(self.wdt.alpha_depth))
    }
}
