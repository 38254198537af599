//! The map that is exported, and how it is looked at.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use benilla::{
    Camera, Scene, Size, View,
    data::{World, light::Summary},
    glam::Vec3,
    limits::COORDINATE,
    math::{daylight::Zone, fog::DEFAULT_FAR_CLIP, grid::TileId},
    sky::{Conditions, Daylight},
};
use rayon::prelude::*;

use super::{
    grid::{self, Area, Grid},
    stamp::Stamp,
};

pub struct Source {
    pub world: World,
    pub scene: Scene,
    /// The map's own, or those under its one building.
    pub tiles: Vec<TileId>,
    pub area: Area,
    pub grid: Grid,
    /// Of every frame, but for the camera.
    pub view: View,
}

impl Source {
    /// `look` gives the time and the detail, and may say where the light is sampled.
    pub fn new(world: World, scene: Scene, tile_size: u32, look: View) -> Result<Self> {
        let tiles = world.building().map_or_else(|| world.tiles().to_vec(), grid::tiles_under);
        let area =
            Area::of(&tiles).with_context(|| format!("map {} is empty", world.map().name))?;
        let grid = Grid::new(tile_size, look.show.glow);
        let size = Size::new(grid.frame_side(), grid.frame_side());
        let mut view = View { camera: Camera::default(), size, background: Some([0; 4]), ..look };
        view.overrides.place.get_or_insert_with(|| usual_light(&scene.sky.daylight, &tiles));
        Ok(Self { world, scene, tiles, area, grid, view })
    }

    /// The stamp that each of `tiles` must bear: of the light, and of the ADTs that show in it.
    pub fn stamps(&self, tiles: Vec<TileId>) -> Result<Vec<(TileId, Stamp)>> {
        let eye = self.view.overrides.place.unwrap_or_default();
        let at = Conditions { eye, time: self.view.time, ..Conditions::default() };
        let light =
            serde_json::to_vec(&Summary::new(&self.scene.sky.daylight, &at, DEFAULT_FAR_CLIP))?;

        let around = |tile| {
            let near = self.grid.around(Area::of_tile(tile)).tiles();
            near.filter(|near| self.world.tiles().binary_search(near).is_ok())
        };
        let needed: BTreeSet<_> = tiles.iter().copied().flat_map(around).collect();
        let files = self.world.assets().files();
        let names: Vec<_> =
            needed.into_iter().map(|tile| (tile, self.world.map().tile_file(tile))).collect();
        let checksums: BTreeMap<_, _> = (names.into_par_iter())
            .map(|(tile, name)| {
                // One that cannot be read is reported when it is loaded.
                let file = files.read(name).ok().flatten();
                (tile, file.map_or(0, |file| crc32fast::hash(file.bytes())).to_le_bytes())
            })
            .collect();
        let stamp =
            |tile| Stamp::of(around(tile).map(|near| &checksums[&near][..]).chain([&light[..]]));
        Ok(tiles.into_iter().map(|tile| (tile, stamp(tile))).collect())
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
