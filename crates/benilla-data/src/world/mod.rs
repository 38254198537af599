//! A map in a scene.

mod edits;
pub(crate) mod load;
mod loader;
mod objects;
mod prefetch;
mod reach;
mod sky;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;
use benilla_scene::{Bounds, Camera, Size, Tile};
use glam::Vec2;
use load::{Frames, Loaded, Object};
use loader::{Job, Loader};
use objects::Objects;
use prefetch::Prefetch;
use rayon::prelude::*;

use crate::{
    Assets, Dependencies, Error, Files, MapEntry, Report, Result, Subject, Warning,
    assets::lock,
    formats::{adt::Adt, wdl, wdt::Wdt},
    limits, object,
};

/// Tiles that a stream has asked for at once. Few, so that it follows a camera that turns back.
const STREAM_DEPTH: usize = 2;
/// Doodads, lights and buildings that one call of [`World::stream`] adds or removes.
const STREAM_STEPS: usize = 128;
/// How much farther than its radius a stream keeps tiles, so that none flickers in and out.
const STREAM_SLACK: f32 = 100.0;

/// Keeps some tiles of a map in a scene, with everything that stands on them.
///
/// The scene depends on which tiles are in it, and not on the order in which they came. A tile
/// that cannot be loaded is named once in a report, and the others go on. Pass the same scene to
/// every call.
#[derive(Debug)]
pub struct World {
    map: Arc<Map>,
    /// The one WMO of a map that has no terrain.
    building: Option<Subject>,
    horizon: Vec<TileId>,
    resident: BTreeMap<TileId, Resident>,
    failed: BTreeMap<TileId, Error>,
    prefetched: BTreeMap<TileId, Arc<Prefetch>>,
    objects: Objects,
    loader: Option<Loader>,
    /// Whether a stream has unloaded tiles since it last let go of their textures and models.
    untrimmed: bool,
    streaming: bool,
}

/// A tile that is in the scene.
#[derive(Debug)]
struct Resident {
    /// The [revision](Tile::revision) of its ground as the file has it.
    revision: u64,
    objects: Vec<Arc<Object>>,
}

/// What the loading threads share.
#[derive(Debug)]
struct Map {
    entry: MapEntry,
    wdt: Wdt,
    assets: Assets,
    /// What each tile was last loaded from.
    dependencies: Mutex<BTreeMap<TileId, Dependencies>>,
}

impl Map {
    fn load(&self, id: TileId) -> Result<Loaded> {
        let (loaded, dependencies) = Dependencies::record(|| self.read(id));
        lock(&self.dependencies).insert(id, dependencies);
        loaded
    }

    fn read(&self, id: TileId) -> Result<Loaded> {
        let name = self.entry.tile_file(id);
        let source = self.assets.files().require(&name)?;
        let adt = Adt::parse(&source)?;
        if adt.place().ok() != Some(id) {
            self.assets.warn(Warning::MovedTile(name));
        }
        Loaded::new(&self.assets, source.origin(), adt, id, Some(self.wdt.alpha))
    }
}

impl World {
    /// Opens a map by its directory's name, in any case, or by its id.
    ///
    /// The scene gets the map's daylight and horizon, and no tiles yet. A map that is one WMO is
    /// loaded whole. What there is to say about these comes with the first report.
    pub fn open(files: &Files, map: &str, scene: &mut Scene) -> Result<Self> {
        let entry = MapEntry::find(files, map)?;
        let source = files.require(entry.file(".wdt"))?;
        let (wdt, assets) = (Wdt::parse(&source)?, Assets::new(files));

        let mut building = None;
        if let Some(placement) = &wdt.wmo {
            let parts = object::parts(&assets, placement);
            Frames::load(&assets, &[], parts.iter()).install(scene);
            building = Some(Subject::of_parts(scene, &assets, source.origin(), &parts));
        }
        let horizon = assets.read(&entry.file(".wdl"), wdl::parse).unwrap_or_default();
        horizon.iter().for_each(|(id, tile)| scene.set_horizon(*id, Some(tile)));
        sky::load(scene, &assets, entry.id);

        Ok(Self {
            map: Arc::new(Map { entry, wdt, assets, dependencies: Mutex::default() }),
            building,
            horizon: horizon.into_iter().map(|(id, _)| id).collect(),
            resident: BTreeMap::new(),
            failed: BTreeMap::new(),
            prefetched: BTreeMap::new(),
            objects: Objects::default(),
            loader: None,
            untrimmed: false,
            streaming: false,
        })
    }

    /// Which map it is.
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

    /// Its cache, for a host that places models of its own.
    pub fn assets(&self) -> &Assets {
        &self.map.assets
    }

    /// Makes the scene hold exactly those of these tiles that the map has. They load in parallel;
    /// the others go, with the textures and models that nothing uses any longer. An
    /// [edited](Self::edited_tiles) tile stays until it is [released](Self::release).
    pub fn load(&mut self, scene: &mut Scene, tiles: impl IntoIterator<Item = TileId>) -> Report {
        let map = Arc::clone(&self.map);
        let wanted = self.existing(tiles);
        if self.has_room(wanted.len()) {
            let stale: Vec<_> =
                self.resident.keys().filter(|t| !wanted.contains(t)).copied().collect();
            for tile in stale {
                if !self.is_edited(scene, tile) {
                    drop(self.unload(scene, tile));
                }
            }
            let missing = wanted.into_iter().filter(|&tile| self.lacks(tile)).collect::<Vec<_>>();
            let mut slot = |tile| (tile, self.prefetched.remove(&tile).unwrap_or_default());
            let slots: Vec<_> = missing.into_iter().map(&mut slot).collect();
            let slots = slots.into_par_iter().with_max_len(1);
            let loaded = slots.map(|(tile, slot)| (tile, slot.take(&map, tile)));
            for (tile, result) in loaded.collect::<Vec<_>>() {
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
        let mut wanted = self.existing(tiles);
        wanted.retain(|&tile| self.lacks(tile));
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

    /// Moves the scene a little towards the tiles within `radius` yards of a world (x, y),
    /// nearest first. Call it once a frame.
    ///
    /// Files are read, and memory is freed, on a thread of its own. A call never waits: it adds
    /// or removes at most one tile and 128 doodads.
    pub fn stream(&mut self, scene: &mut Scene, point: Vec2, radius: f32) -> Report {
        let map = Arc::clone(&self.map);
        let loader = self.loader.take().or_else(|| map.assets.keep(Loader::start(map.clone())));
        let Some(mut loader) = loader else { return map.assets.report() };
        let distance = |tile: TileId| reach::distance(tile, point);
        let is_stale = |tile: TileId| distance(tile) > radius + STREAM_SLACK;

        let stale: Vec<_> = self.resident.keys().copied().filter(|&tile| is_stale(tile)).collect();
        let stale = stale.into_iter().find(|&tile| !self.is_edited(scene, tile));
        if let Some(tile) = stale {
            let (tile, objects) = self.unload(scene, tile);
            loader.send(Job::Free(tile, objects));
            self.untrimmed = true;
        } else if let Some((tile, result)) = loader.take() {
            match result {
                Ok(loaded) if is_stale(tile) || !self.lacks(tile) => {
                    loader.send(Job::Free(Some(loaded.tile), loaded.objects));
                    self.untrimmed = true;
                }
                result => self.insert(scene, tile, result),
            }
        } else {
            self.objects.settle(scene, &map.assets, STREAM_STEPS);
        }

        while loader.pending.len() < STREAM_DEPTH {
            let near = map.wdt.tiles.iter().map(|&tile| (distance(tile), tile));
            let near = near.filter(|&(distance, _)| distance <= radius);
            let lacking =
                near.filter(|(_, tile)| self.lacks(*tile) && !loader.pending.contains(tile));
            match lacking.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, tile))
                    if self.has_room(self.resident.len() + loader.pending.len() + 1) =>
                {
                    loader.send(Job::Load(tile));
                }
                _ => break,
            }
        }
        if self.objects.is_settled() && std::mem::take(&mut self.untrimmed) {
            loader.send(Job::Trim);
        }
        self.streaming =
            stale.is_some() || !loader.pending.is_empty() || !self.objects.is_settled();
        self.loader = Some(loader);
        map.assets.report()
    }

    /// Whether the last call of [`stream`](Self::stream) left work to do.
    pub fn is_streaming(&self) -> bool {
        self.streaming
    }

    /// Takes the map's tiles, objects and horizon out of the scene, edited or not.
    pub fn close(mut self, scene: &mut Scene) {
        _ = self.load(scene, []);
        for tile in self.edited_tiles(scene) {
            self.release(scene, tile);
        }
        self.horizon.iter().for_each(|&id| scene.set_horizon(id, None));
        self.building.into_iter().for_each(|building| building.remove(scene));
    }

    fn existing(&self, tiles: impl IntoIterator<Item = TileId>) -> BTreeSet<TileId> {
        tiles.into_iter().filter(|tile| self.tiles().binary_search(tile).is_ok()).collect()
    }

    fn has_room(&self, tiles: usize) -> bool {
        let (name, limit) = (&self.map.entry.name, limits::RESIDENT_TILES);
        let check =
            || Error::limit(&format!("map {name}"), "tiles wanted at once", tiles as u64, limit);
        tiles <= limit || self.map.assets.keep(check()).is_some()
    }

    fn lacks(&self, tile: TileId) -> bool {
        !self.resident.contains_key(&tile) && !self.failed.contains_key(&tile)
    }

    fn insert(&mut self, scene: &mut Scene, id: TileId, result: Result<Loaded>) {
        let result = result.inspect_err(|error| _ = self.failed.insert(id, error.clone()));
        let Some(Loaded { tile, objects, frames }) = self.map.assets.keep(result) else { return };
        let revision = tile.revision();
        edits::insert_under_edits(scene, tile);
        frames.install(scene);
        self.objects.claim(id, &objects);
        self.resident.insert(id, Resident { revision, objects });
    }

    /// Returns what is left to free.
    fn unload(&mut self, scene: &mut Scene, id: TileId) -> (Option<Tile>, Vec<Arc<Object>>) {
        let objects = self.resident.remove(&id).map(|tile| tile.objects).unwrap_or_default();
        self.objects.release(id, &objects);
        lock(&self.map.dependencies).remove(&id);
        (scene.remove_tile(id), objects)
    }
}
