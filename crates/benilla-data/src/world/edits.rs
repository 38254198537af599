//! The tiles that the host has changed, which stay in the scene until they are released.

use std::collections::BTreeSet;

use benilla_math::grid::TileId;
use benilla_scene::{Scene, Tile};

use super::World;

/// Edits.
impl World {
    /// The tiles whose ground or objects the host has changed, in map order.
    ///
    /// An object that several tiles list belongs to the first of them that was loaded.
    pub fn edited_tiles(&mut self, scene: &Scene) -> BTreeSet<TileId> {
        let resident: Vec<TileId> = self.resident.keys().copied().collect();
        let mut edited: BTreeSet<_> =
            resident.into_iter().filter(|&tile| self.is_edited(scene, tile)).collect();
        edited.extend(self.objects.edited_tiles());
        edited
    }

    /// Takes a tile out of the scene and forgets its edits: after saving them, or to undo them.
    /// When the tile is next wanted, it comes back as its file has it.
    ///
    /// Objects that the host added are the host's, and stay.
    pub fn release(&mut self, scene: &mut Scene, tile: TileId) {
        if let Some(resident) = self.resident.get(&tile) {
            self.objects.notice_edits(scene, &resident.objects);
            drop(self.unload(scene, tile));
        }
        self.objects.discard_edits(scene, tile);
        self.objects.settle(scene, &self.map.assets, usize::MAX);
    }

    /// Whether a resident tile must stay. Once it must, asking again costs little.
    pub(super) fn is_edited(&mut self, scene: &Scene, tile: TileId) -> bool {
        let Some(resident) = self.resident.get(&tile) else { return false };
        if scene.tile(tile).map(Tile::revision) != Some(resident.revision) {
            return true;
        }
        if !self.objects.has_edits(tile) {
            self.objects.notice_edits(scene, &resident.objects);
        }
        self.objects.has_edits(tile)
    }
}

/// Puts a loaded tile into the scene, under any chunks that the host has set there already.
pub(super) fn insert_under_edits(scene: &mut Scene, tile: Tile) {
    let edited = scene.remove_tile(tile.id());
    scene.insert_tile(tile);
    for (id, chunk) in edited.iter().flat_map(Tile::chunks) {
        scene.set_chunk(id, chunk.clone()).expect("the scene has taken this chunk before");
    }
}
