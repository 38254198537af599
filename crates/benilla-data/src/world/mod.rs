//! A map in a scene.

mod edits;
mod identity;
pub(crate) mod loaded_tile;
mod loader;
mod map_reader;
mod objects;
mod prefetch;
mod reach;
mod read_ahead;
mod reload;
mod sky;
mod stream;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;
use benilla_scene::{Bounds, Camera, Size, Tile};
use edits::insert_under_edits;
use glam::Vec2;
use loaded_tile::{LiquidFrames, LoadedTile, MapObject};
use loader::Loader;
use map_reader::MapReader;
use objects::Objects;
use prefetch::Prefetch;
use rayon::prelude::*;

use crate::{
    Assets, Dependencies, Error, Files, MapEntry, Report, Result, Subject,
    assets::lock,
    convert::{self, map::MapLayout},
    formats::wdl::Wdl,
    limits, maps,
    object::{self, ObjectLimit},
};

/// Keeps some tiles of a map in a scene, with everything that stands on them.
///
/// The scene depends on which tiles are in it, and not on the order in which they came. A tile
/// that cannot be loaded is named once in a report, and the others go on. Pass the same scene to
/// every call.
///
/// The host may change the ground, a doodad, a building or a light through the [`Scene`]. The tile
/// that it belongs to then stays in the scene, wherever loading or streaming goes, and handles to
/// the edited object stay valid, until the tile is [released](Self::release).
///
/// ```no_run
/// # fn main() -> benilla_data::Result<()> {
/// # let mut scene = Default::default();
/// use benilla_data::{Files, World};
///
/// let mut world = World::open(&Files::open("WoW/Data")?, "Azeroth", &mut scene)?;
/// // Once a frame:
/// let report = world.stream(&mut scene, glam::vec2(-8950.0, -132.0), 777.0);
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct World {
    map: Arc<MapReader>,
    /// The one WMO of a map that has no terrain.
    building: Option<Subject>,
    horizon: Vec<TileId>,
    resident: BTreeMap<TileId, ResidentTile>,
    failed: BTreeMap<TileId, Error>,
    prefetched: BTreeMap<TileId, Arc<Prefetch>>,
    objects: Objects,
    loader: Option<Loader>,
    /// Whether a stream has unloaded tiles since it last let go of their textures and models.
    needs_trim: bool,
    streaming: bool,
    uses_threads: bool,
}

/// A tile that is in the scene.
#[derive(Debug)]
struct ResidentTile {
    /// The [revision](Tile::revision) of its ground as the file has it.
    revision: u64,
    objects: Vec<Arc<MapObject>>,
}

impl World {
    /// Opens a map by its directory's name, in any case, or by its id.
    ///
    /// The scene gets the map's daylight and horizon, and no tiles yet. A map that is one WMO is
    /// loaded whole. Warnings about these come with the first report.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownMap`] if there is no such map, and any error from reading its WDT.
    pub fn open(files: &Files, map: &str, scene: &mut Scene) -> Result<Self> {
        Self::open_entry(files, maps::find(files, map)?, scene)
    }

    pub(crate) fn open_entry(files: &Files, entry: MapEntry, scene: &mut Scene) -> Result<Self> {
        let source = files.require(entry.file(".wdt"))?;
        let wdt = MapLayout::parse(&source)?;
        let assets = Assets::new(files);

        let mut building = None;
        if let Some(placement) = &wdt.wmo {
            let parts = object::parts(&assets, placement, &ObjectLimit::new(source.origin()))?;
            LiquidFrames::load(&assets, &[], parts.iter()).install(scene);
            let mut subject = Subject::default();
            subject.add_object(scene, &assets, source.origin(), placement, &parts);
            building = Some(subject);
        }
        let mut horizon = Vec::new();
        if let Some(wdl) = assets.read(&entry.file(".wdl"), Wdl::parse) {
            assets.or_report(wdl.flaws.check());
            horizon = convert::map::horizon(&wdl);
        }
        for (id, tile) in &horizon {
            scene.set_horizon(*id, Some(tile));
        }
        sky::load(scene, &assets, entry.id);

        Ok(Self {
            map: Arc::new(MapReader { entry, wdt, assets, dependencies: Mutex::default() }),
            building,
            horizon: horizon.into_iter().map(|(id, _)| id).collect(),
            resident: BTreeMap::new(),
            failed: BTreeMap::new(),
            prefetched: BTreeMap::new(),
            objects: Objects::default(),
            loader: None,
            needs_trim: false,
            streaming: false,
            uses_threads: !cfg!(target_family = "wasm"),
        })
    }

    /// Makes the world do all its work inside the calls to it, as it always does in WebAssembly.
    ///
    /// [`load`](Self::load) then reads one tile after another, [`stream`](Self::stream) reads a
    /// few files a call, and [`prefetch`](Self::prefetch) leaves the work to `load`. The scene
    /// comes out the same.
    #[must_use]
    pub fn without_threads(mut self) -> Self {
        self.uses_threads = false;
        self.map.assets.turn_threads_off();
        self.loader = None;
        self.prefetched.clear();
        self
    }

    /// Makes the world load its tiles without their ground clutter, whose files are then not read.
    /// That suits a program which draws only parallel views, since those show none.
    #[must_use]
    pub fn without_clutter(self) -> Self {
        self.map.assets.turn_clutter_off();
        self
    }

    /// The name and id of the map.
    pub fn map(&self) -> &MapEntry {
        &self.map.entry
    }

    /// Every tile that the map has, in map order.
    pub fn tiles(&self) -> &[TileId] {
        &self.map.wdt.tiles
    }

    /// The tile nearest to the middle of them all.
    pub fn central_tile(&self) -> Option<TileId> {
        let tiles = self.tiles().iter().copied();
        let middle = tiles.clone().map(TileId::center).sum::<glam::DVec2>() / tiles.len() as f64;
        tiles.min_by(|a, b| a.center().distance(middle).total_cmp(&b.center().distance(middle)))
    }

    /// The box around the one WMO of a map that has no terrain.
    pub fn building(&self) -> Option<Bounds> {
        self.building.as_ref().map(|building| building.bounds)
    }

    /// The tiles that were wanted and could not be loaded, and why. They are not tried again.
    pub fn failed_tiles(&self) -> &BTreeMap<TileId, Error> {
        &self.failed
    }

    /// The files that a tile in the scene, or one that failed, was loaded from, with everything
    /// that stands on it. For the map's own files, [record](Dependencies::record) the call of
    /// [`open`](Self::open).
    pub fn dependencies(&self, tile: TileId) -> Option<Dependencies> {
        lock(&self.map.dependencies).get(&tile).cloned()
    }

    /// The cache of textures and models, for a host that places models of its own.
    pub fn assets(&self) -> &Assets {
        &self.map.assets
    }

    /// Makes the scene hold exactly those of these tiles that the map has. They load in parallel;
    /// the others go, with the textures and models that nothing uses any longer. An
    /// [edited](Self::edited_tiles) tile stays until it is [released](Self::release).
    pub fn load(&mut self, scene: &mut Scene, tiles: impl IntoIterator<Item = TileId>) -> Report {
        let map = Arc::clone(&self.map);
        let wanted = self.tiles_on_map(tiles);
        if self.check_tile_limit(wanted.len()) {
            let resident: Vec<TileId> = self.resident.keys().copied().collect();
            for tile in resident {
                if !wanted.contains(&tile) && !self.is_edited(scene, tile) {
                    drop(self.unload(scene, tile));
                }
            }
            for (tile, result) in self.read_missing(wanted) {
                self.insert(scene, tile, result);
            }
            self.objects.settle_in_order(scene, &map.assets);
            map.assets.trim();
        }
        self.streaming = false;
        map.assets.report()
    }

    /// Starts on these tiles in the background, for a later [`load`](Self::load) to find ready.
    /// Those of an earlier call that are not among them are dropped.
    pub fn prefetch(&mut self, tiles: impl IntoIterator<Item = TileId>) {
        if !self.uses_threads {
            return;
        }
        let mut wanted = self.tiles_on_map(tiles);
        wanted.retain(|&tile| self.needs_loading(tile));
        self.prefetched.retain(|tile, _| wanted.contains(tile));
        for tile in wanted.into_iter().take(limits::RESIDENT_TILES) {
            self.prefetched.entry(tile).or_insert_with(|| Prefetch::start(self.map.clone(), tile));
        }
    }

    /// [Loads](Self::load) the tiles within `radius` yards of a world (x, y).
    pub fn load_around(&mut self, scene: &mut Scene, point: Vec2, radius: f32) -> Report {
        let map = Arc::clone(&self.map);
        let tiles = map.wdt.tiles.iter().copied();
        self.load(scene, tiles.filter(|&tile| reach::distance(tile, point) <= radius))
    }

    /// [Loads](Self::load) the tiles that can show in a picture of `size`.
    pub fn load_view(&mut self, scene: &mut Scene, camera: &Camera, size: Size) -> Report {
        let map = Arc::clone(&self.map);
        let tiles = map.wdt.tiles.iter().copied();
        self.load(scene, tiles.filter(|&tile| reach::is_in_view(tile, camera, size)))
    }

    /// Takes the map's tiles, objects and horizon out of the scene, edited or not.
    pub fn close(mut self, scene: &mut Scene) {
        _ = self.load(scene, []);
        for tile in self.edited_tiles(scene) {
            self.release(scene, tile);
        }
        for &id in &self.horizon {
            scene.set_horizon(id, None);
        }
        if let Some(building) = self.building {
            building.remove(scene);
        }
    }

    /// Reads those of the `wanted` tiles that the scene lacks, and returns them in map order.
    fn read_missing(&mut self, wanted: BTreeSet<TileId>) -> Vec<(TileId, Result<LoadedTile>)> {
        let mut missing = Vec::new();
        for tile in wanted {
            if self.needs_loading(tile) {
                missing.push((tile, self.prefetched.remove(&tile).unwrap_or_default()));
            }
        }
        let map = &self.map;
        let read = |(tile, prefetch): (TileId, Arc<Prefetch>)| (tile, prefetch.take(map, tile));
        if self.uses_threads {
            missing.into_par_iter().with_max_len(1).map(read).collect()
        } else {
            missing.into_iter().map(read).collect()
        }
    }

    fn tiles_on_map(&self, tiles: impl IntoIterator<Item = TileId>) -> BTreeSet<TileId> {
        tiles.into_iter().filter(|tile| self.tiles().binary_search(tile).is_ok()).collect()
    }

    /// Whether the scene may hold this many tiles. If not, the next report says so.
    fn check_tile_limit(&self, tiles: usize) -> bool {
        if tiles <= limits::RESIDENT_TILES {
            return true;
        }
        let map = format!("map {}", self.map.entry.name);
        let checked =
            Error::limit(&map, "tiles wanted at once", tiles as u64, limits::RESIDENT_TILES);
        self.map.assets.or_report(checked).is_some()
    }

    fn needs_loading(&self, tile: TileId) -> bool {
        !self.resident.contains_key(&tile) && !self.failed.contains_key(&tile)
    }

    fn insert(&mut self, scene: &mut Scene, id: TileId, result: Result<LoadedTile>) {
        if let Err(error) = &result {
            self.failed.insert(id, error.clone());
        }
        let Some(LoadedTile { tile, objects, frames }) = self.map.assets.or_report(result) else {
            return;
        };
        let revision = tile.revision();
        insert_under_edits(scene, tile);
        frames.install(scene);
        self.objects.add_tile(id, &objects);
        self.resident.insert(id, ResidentTile { revision, objects });
    }

    /// Takes a tile out of the scene, and returns the memory that is left to free.
    fn unload(&mut self, scene: &mut Scene, id: TileId) -> (Option<Tile>, Vec<Arc<MapObject>>) {
        let objects = self.resident.remove(&id).map(|tile| tile.objects).unwrap_or_default();
        self.objects.remove_tile(id, &objects);
        lock(&self.map.dependencies).remove(&id);
        (scene.remove_tile(id), objects)
    }
}
