//! Reads again what has changed on disk.

use benilla_math::grid::TileId;
use benilla_scene::Scene;

use super::World;
use crate::{Name, Report, assets::lock};

impl World {
    /// Reads a tile's file again, and puts it into the scene in place of the tile and its edits.
    /// Call it after saving the tile. The file may be a new loose one that overrides an archive's.
    ///
    /// If the file cannot be read, the report says why, and the scene keeps what it has. A tile
    /// that the map lacks is ignored.
    pub fn reload_tile(&mut self, scene: &mut Scene, tile: TileId) -> Report {
        self.forget_file(&self.map.entry.tile_file(tile));
        let tiles = self.tiles_on_map([tile]);
        self.replace_tiles(scene, tiles)
    }

    /// Reads again a file that has been changed, added or deleted, and reloads the tiles that use
    /// it. It may be a tile, a texture, a model, or the root or a group of a WMO.
    ///
    /// An [edited](Self::edited_tiles) tile stays as it is, until [`reload_tile`](Self::reload_tile).
    /// So does all that [`open`](Self::open) has read: the list of tiles, the horizon, the daylight
    /// and the one WMO of a map that has no terrain.
    pub fn reload_file(&mut self, scene: &mut Scene, name: impl Into<Name>) -> Report {
        let name = name.into().model_file();
        self.forget_file(&name);
        let known = self.resident.keys().chain(self.failed.keys()).copied();
        let uses_file = |&tile: &TileId| self.dependencies(tile).is_some_and(|it| it.has(&name));
        let mut tiles: Vec<TileId> = known.filter(uses_file).collect();
        tiles.retain(|&tile| !self.is_edited(scene, tile));

        for frame in scene.art.liquids.iter_mut().flatten() {
            if frame.name().is_some_and(|own| Name::from(own) == name) {
                *frame = self.map.assets.texture(&name);
            }
        }
        self.replace_tiles(scene, tiles)
    }

    /// Drops all that was made of a file and is not in the scene, tiles on their way included.
    fn forget_file(&mut self, name: &Name) {
        self.loader = None;
        self.prefetched.clear();
        self.map.assets.forget_file(name);
    }

    /// Loads tiles afresh. One that is in the scene leaves it only once its file has been read.
    fn replace_tiles(
        &mut self,
        scene: &mut Scene,
        tiles: impl IntoIterator<Item = TileId>,
    ) -> Report {
        let mut replacements = Vec::new();
        for tile in tiles {
            match self.map.load(tile) {
                Err(error) if self.resident.contains_key(&tile) => {
                    self.map.assets.report_error(error)
                }
                loaded => replacements.push((tile, loaded, self.dependencies(tile))),
            }
        }
        // An object that several tiles list is made anew only if they all let go of it first.
        for (tile, ..) in &replacements {
            self.release(scene, *tile);
        }
        for (tile, loaded, dependencies) in replacements {
            self.failed.remove(&tile);
            lock(&self.map.dependencies).insert(tile, dependencies.unwrap_or_default());
            self.insert(scene, tile, loaded);
        }
        self.objects.settle_in_order(scene, &self.map.assets);
        self.map.assets.trim();
        self.map.assets.report()
    }
}
