//! Finds what a check has to load.

use std::collections::BTreeSet;

use benilla_math::grid::TileId;

use crate::convert::map::MapLayout;
use crate::{Assets, MapEntry, Name, NamePattern, Result, list_files, listing, maps};

/// How many things of each kind a [`FolderCheck`](crate::FolderCheck) loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct CheckCounts {
    /// The maps.
    pub maps: usize,
    /// The tiles, whether or not a map lists them.
    pub tiles: usize,
    /// The roots of WMOs.
    pub buildings: usize,
    /// The M2s.
    pub models: usize,
    /// The BLPs and TGAs.
    pub textures: usize,
    /// The rows of `CreatureDisplayInfo`.
    pub units: usize,
    /// The tables that benilla reads.
    pub tables: usize,
}

impl CheckCounts {
    /// The sum of all kinds.
    pub fn total(self) -> usize {
        let Self { maps, tiles, buildings, models, textures, units, tables } = self;
        maps + tiles + buildings + models + textures + units + tables
    }
}

#[derive(Debug, Default)]
pub(super) struct Work {
    pub maps: Vec<MapWork>,
    /// The tiles that no map lists.
    pub stray_tiles: Vec<Name>,
    pub buildings: Vec<Name>,
    pub models: Vec<Name>,
    pub textures: Vec<Name>,
    /// Sorted by model, so that each model is loaded once.
    pub displays: Vec<u32>,
    pub tables: Vec<Name>,
}

#[derive(Debug)]
pub(super) struct MapWork {
    pub entry: MapEntry,
    pub tiles: Vec<TileId>,
}

impl Work {
    /// Whatever goes wrong on the way is reported to `assets`.
    pub fn find(assets: &Assets, pattern: Option<&NamePattern>) -> Result<Self> {
        let is_wanted = |name: &Name| pattern.is_none_or(|pattern| pattern.matches(name));
        let list = list_files(assets.files())?;
        list.errors.into_iter().for_each(|error| assets.report_error(error));
        let mut names: BTreeSet<Name> = list.files.into_iter().map(|file| file.name).collect();
        // These are named even where they are missing.
        names.extend(assets.or_report(assets.unit_tables().models()).unwrap_or_default());

        let mut work = Self::default();
        for entry in assets.or_report(maps(assets.files())).unwrap_or_default() {
            let layout = assets.read(&entry.file(".wdt"), MapLayout::parse);
            let mut tiles = layout.map(|layout| layout.tiles).unwrap_or_default();
            tiles.retain(|&tile| is_wanted(&entry.tile_file(tile)));
            for &tile in &tiles {
                names.remove(&entry.tile_file(tile));
            }
            if !tiles.is_empty() || [".wdt", ".wdl"].iter().any(|it| is_wanted(&entry.file(it))) {
                work.maps.push(MapWork { entry, tiles });
            }
        }

        let mut buildings = BTreeSet::new();
        for name in names.iter().filter(|name| is_wanted(name)).cloned() {
            if name.has_extension("wmo") {
                // A group is loaded through its root.
                let root = name.root_of_group().filter(|root| names.contains(root));
                buildings.insert(root.unwrap_or(name));
            } else if name.has_extension("adt") {
                work.stray_tiles.push(name);
            } else if name.has_extension("m2") {
                work.models.push(name);
            } else if name.has_extension("blp") || name.has_extension("tga") {
                work.textures.push(name);
            } else if listing::table_names().any(|table| table == name) {
                work.tables.push(name);
            }
        }
        work.buildings = buildings.into_iter().collect();
        work.displays = displays(assets, pattern);
        Ok(work)
    }

    pub fn counts(&self) -> CheckCounts {
        let listed_tiles: usize = self.maps.iter().map(|map| map.tiles.len()).sum();
        CheckCounts {
            maps: self.maps.len(),
            tiles: listed_tiles + self.stray_tiles.len(),
            buildings: self.buildings.len(),
            models: self.models.len(),
            textures: self.textures.len(),
            units: self.displays.len(),
            tables: self.tables.len(),
        }
    }
}

/// The displays whose models match. One whose model cannot be told matches no pattern.
fn displays(assets: &Assets, pattern: Option<&NamePattern>) -> Vec<u32> {
    let tables = assets.unit_tables();
    let mut displays = Vec::new();
    for id in assets.or_report(tables.display_ids_if_there()).unwrap_or_default() {
        let model = tables.display(id).ok().map(|outfit| outfit.model);
        if pattern.is_none_or(|pattern| model.as_ref().is_some_and(|it| pattern.matches(it))) {
            displays.push((model, id));
        }
    }
    displays.sort();
    displays.into_iter().map(|(_, id)| id).collect()
}
