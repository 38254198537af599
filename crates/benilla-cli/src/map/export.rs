//! The map that is exported, and how it is looked at.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use benilla::{
    Camera, Scene, Size, View,
    data::{Dependencies, Files, World},
    glam::Vec3,
    limits::COORDINATE,
    math::{daylight::Zone, grid::TileId},
    sky::Daylight,
};

use super::{
    folder::ExportFolder,
    grid::{self, Area, Grid, Shard},
    inputs,
    manifest::Manifest,
    stamp::{AdapterId, Stamp},
};

/// An open map, with the grid and the view in which it is exported.
pub struct Export {
    pub world: World,
    pub scene: Scene,
    /// The map's tiles, or those under its one building.
    pub tiles: Vec<TileId>,
    pub area: Area,
    pub grid: Grid,
    /// The view of every frame, apart from its camera.
    pub view: View,
    pub manifest: Manifest,
    /// The stamp of what every tile depends on: the manifest, and the files that opening the map tried.
    map_stamp: Stamp,
}

impl Export {
    /// Opens a map. `options` gives the time and the detail, and may say where the light is sampled.
    pub fn open(files: &Files, map: &str, tile_size: u32, options: View) -> Result<Self> {
        let mut scene = Scene::new();
        let (world, map_files) = Dependencies::record(|| World::open(files, map, &mut scene));
        let world = world?.without_clutter();
        let light_at = options.overrides.place;
        let tiles = world.building().map_or_else(|| world.tiles().to_vec(), grid::tiles_under);
        let area =
            Area::of(&tiles).with_context(|| format!("map {} is empty", world.map().name))?;
        let grid = Grid::new(tile_size, options.show.glow);
        let size = Size::new(grid.frame_side(), grid.frame_side());
        let mut view =
            View { camera: Camera::default(), size, background: Some([0; 4]), ..options };
        view.overrides.place.get_or_insert_with(|| usual_light(&scene.sky.daylight, &tiles));
        let name = world.map().name.to_string();
        let manifest = Manifest::new(name, &tiles, &area, grid, &view, light_at);
        let map_stamp = Stamp::of([manifest.json()?.into_bytes(), inputs::encode(&map_files)?]);
        Ok(Self { world, scene, tiles, area, grid, view, manifest, map_stamp })
    }

    /// The tiles of the map that are loaded while `tile` is drawn. Any of them may show in it.
    pub fn surroundings(&self, tile: TileId) -> Vec<TileId> {
        let near = self.grid.around(self.grid.block(tile)).tiles();
        near.filter(|near| self.world.tiles().binary_search(near).is_ok()).collect()
    }

    /// The stamp of `tile` as `adapter` draws it, if `inputs` has the stamp of the list of each of
    /// its surroundings.
    pub fn stamp(
        &self,
        tile: TileId,
        adapter: &AdapterId,
        inputs: &BTreeMap<TileId, Stamp>,
    ) -> Option<Stamp> {
        let mut stamps =
            vec![self.map_stamp, Stamp::of([&adapter.0]), Stamp::of([tile.to_string()])];
        for near in self.surroundings(tile) {
            stamps.push(*inputs.get(&near)?);
        }
        Some(Stamp::of(stamps.into_iter().map(Stamp::bytes)))
    }

    /// Those of `tiles` whose pictures are not what drawing them now would give, either on `adapter`
    /// or on the adapter of one of the `shards` that has the tile in its share.
    pub fn outdated(
        &self,
        folder: &ExportFolder,
        mut tiles: Vec<TileId>,
        adapter: &AdapterId,
        shards: &[(Shard, AdapterId)],
    ) -> Vec<TileId> {
        let needed: BTreeSet<_> = tiles.iter().flat_map(|&tile| self.surroundings(tile)).collect();
        let files = self.world.assets().files();
        let inputs = inputs::current(folder, files, needed.into_iter().collect());
        let is_current = |tile, adapter| {
            let stamp = self.stamp(tile, adapter, &inputs);
            stamp.is_some_and(|stamp| stamp.is_on(&folder.tile(tile)))
        };
        let mut merged = BTreeSet::new();
        for (shard, adapter) in shards {
            let share = shard.share(&self.tiles);
            merged.extend(share.into_iter().filter(|&tile| is_current(tile, adapter)));
        }
        tiles.retain(|&tile| !merged.contains(&tile) && !is_current(tile, adapter));
        tiles
    }
}

/// A place with the light that most of the map has: a zone that covers more than half of it, or
/// else a point outside every zone.
fn usual_light(daylight: &Daylight, tiles: &[TileId]) -> Vec3 {
    let covers_most = |zone: &&Zone| {
        let inside = |tile: &&TileId| {
            tile.center().as_vec2().distance(zone.center.truncate()) <= zone.inner.max(0.0)
        };
        tiles.iter().filter(inside).count() * 2 > tiles.len()
    };
    let zones = daylight.zones.iter().map(|(zone, _)| zone).filter(covers_most);
    let least = zones.min_by(|a, b| a.outer.total_cmp(&b.outer));
    least.map_or(Vec3::Z * COORDINATE, |zone| zone.center)
}
