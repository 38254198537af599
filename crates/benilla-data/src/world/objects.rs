//! The doodads and WMOs of the tiles in a scene: one of each, however many tiles list it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use benilla_math::grid::TileId;
use benilla_scene::BuildingId;
use benilla_scene::low_level::Scene;
use glam::Affine3A;

use super::loaded_tile::MapObject;
use crate::{
    Assets, Error, PlacedObject,
    convert::placement::PlacementKey,
    object::{ObjectPart, PartHandle},
};

/// Tracks which doodads and WMOs the scene should hold.
///
/// Adding or removing a tile only changes what is wanted. [`settle`](Self::settle) then changes the
/// scene, in steps as small as the caller likes. It leaves alone any object that the host has edited.
#[derive(Debug, Default)]
pub(super) struct Objects {
    entries: BTreeMap<PlacementKey, ObjectState>,
    /// For each tile, the objects of other tiles whose doodads stand on its shadow maps.
    shadowed: BTreeMap<TileId, BTreeSet<PlacementKey>>,
    /// The objects that may not yet be in the scene as they are wanted.
    unsettled: BTreeSet<PlacementKey>,
    /// The objects that the host has edited, by the tile that listed each when it was added.
    edited: BTreeMap<TileId, BTreeSet<PlacementKey>>,
}

#[derive(Debug, Default)]
struct ObjectState {
    /// The tiles that list the object, in map order. If they disagree about it, the first wins, so
    /// that the order of loading does not matter.
    listings: Vec<ListedObject>,
    /// The listing that is in the scene.
    shown: Option<ListedObject>,
    /// The handle of each part of `shown` that has been added so far, or `None` where the scene
    /// refused the part.
    added: Vec<Option<PartHandle>>,
    /// How many of those parts are known to be lit as the ground's shadow maps now say.
    lit_parts: usize,
    /// Whether the host has changed or removed one of its parts.
    is_edited: bool,
}

/// An object as one tile lists it.
#[derive(Clone, Debug)]
struct ListedObject {
    tile: TileId,
    object: Arc<MapObject>,
}

/// A building that is no longer where its file has it.
struct MovedBuilding {
    id: BuildingId,
    from: Affine3A,
    to: Affine3A,
}

/// The tiles other than `listing_tile` whose shadows fall on an object.
fn shadowing_tiles(listing_tile: TileId, object: &MapObject) -> BTreeSet<TileId> {
    let points = object.parts.iter().filter_map(ObjectPart::shadow_point);
    let tiles = points.filter_map(|point| TileId::containing(point.as_dvec2()));
    tiles.filter(|&tile| tile != listing_tile).collect()
}

impl Objects {
    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    /// The objects that are in the scene, whole or in part.
    pub fn in_scene(&self) -> impl Iterator<Item = PlacedObject> {
        self.entries.values().filter_map(ObjectState::placed_object)
    }

    /// Notes that `tile` has entered the scene.
    pub fn add_tile(&mut self, tile: TileId, objects: &[Arc<MapObject>]) {
        for object in objects {
            let key = object.placement.key();
            let listings = &mut self.entries.entry(key).or_default().listings;
            let place = listings.partition_point(|listing| listing.tile < tile);
            listings.insert(place, ListedObject { tile, object: object.clone() });
            self.unsettled.insert(key);
            for neighbor in shadowing_tiles(tile, object) {
                self.shadowed.entry(neighbor).or_default().insert(key);
            }
        }
        self.relight(tile);
    }

    /// Notes that `tile` has left the scene.
    pub fn remove_tile(&mut self, tile: TileId, objects: &[Arc<MapObject>]) {
        for key in objects.iter().map(|object| object.placement.key()) {
            if let Some(entry) = self.entries.get_mut(&key) {
                entry.listings.retain(|listing| listing.tile != tile);
                self.unsettled.insert(key);
            }
        }
        let listed = |key: &PlacementKey| {
            self.entries.get(key).is_some_and(|entry| !entry.listings.is_empty())
        };
        self.shadowed.retain(|_, keys| {
            keys.retain(listed);
            !keys.is_empty()
        });
        self.relight(tile);
    }

    /// Marks the objects that stand on a tile's shadow maps, so that settling lights them again.
    fn relight(&mut self, tile: TileId) {
        for key in self.shadowed.get(&tile).into_iter().flatten() {
            if let Some(entry) = self.entries.get_mut(key) {
                entry.lit_parts = 0;
                self.unsettled.insert(*key);
            }
        }
    }

    /// Looks for edits to these objects, which a tile lists.
    pub fn notice_edits(&mut self, scene: &Scene, objects: &[Arc<MapObject>]) {
        for key in objects.iter().map(|object| object.placement.key()) {
            if let Some(entry) = self.entries.get_mut(&key) {
                entry.notice_edits(scene);
                entry.record_edit(key, &mut self.edited);
            }
        }
    }

    /// The tiles with an object whose edit has been noticed.
    pub fn edited_tiles(&self) -> impl Iterator<Item = TileId> {
        self.edited.keys().copied()
    }

    /// Whether an edit to one of the tile's objects has been noticed.
    pub fn has_edits(&self, tile: TileId) -> bool {
        self.edited.contains_key(&tile)
    }

    /// Takes a tile's edited objects out of the scene. Any that is still listed comes back as its
    /// file has it.
    pub fn discard_edits(&mut self, scene: &mut Scene, tile: TileId) {
        for key in self.edited.remove(&tile).unwrap_or_default() {
            if let Some(entry) = self.entries.get_mut(&key) {
                entry.remove_parts(scene);
                entry.is_edited = false;
                self.unsettled.insert(key);
            }
        }
    }

    /// Settles everything. Lights go in afresh and in the order of their ids, since a tie between
    /// two of them goes by their places in the scene's table.
    pub fn settle_in_order(&mut self, scene: &mut Scene, assets: &Assets) {
        if self.is_settled() {
            return;
        }
        for (key, entry) in &mut self.entries {
            if entry.parts().iter().any(|part| part.light_count() > 0) {
                entry.notice_edits(scene);
                if !entry.is_edited {
                    entry.remove_parts(scene);
                }
                self.unsettled.insert(*key);
            }
        }
        self.settle(scene, assets, usize::MAX);
    }

    /// Adds, removes or relights up to `steps` parts.
    pub fn settle(&mut self, scene: &mut Scene, assets: &Assets, steps: usize) {
        for _ in 0..steps {
            let Some(&key) = self.unsettled.first() else { return };
            let entry = self.entries.entry(key).or_default();
            let has_more = entry.step(scene, assets);
            entry.record_edit(key, &mut self.edited);
            if !has_more {
                self.unsettled.remove(&key);
                if entry.shown.is_none() {
                    self.entries.remove(&key);
                }
            }
        }
    }
}

impl ObjectState {
    fn parts(&self) -> &[ObjectPart] {
        self.shown.as_ref().map_or(&[], |listing| &listing.object.parts)
    }

    /// The handle of the object's building, which is its first part if it has one.
    fn building(&self) -> Option<BuildingId> {
        match self.added.first() {
            Some(&Some(PartHandle::Building(id))) => Some(id),
            _ => None,
        }
    }

    fn placed_object(&self) -> Option<PlacedObject> {
        let instance = |added: &PartHandle| match *added {
            PartHandle::Doodad(id) => Some(id),
            PartHandle::Building(_) | PartHandle::Light(_) => None,
        };
        Some(PlacedObject {
            placement: self.shown.as_ref()?.object.placement.clone(),
            tiles: self.listings.iter().map(|listing| listing.tile).collect(),
            building: self.building(),
            instances: self.added.iter().flatten().filter_map(instance).collect(),
        })
    }

    fn is_part_edited(&self, scene: &Scene, index: usize) -> bool {
        self.added[index]
            .is_some_and(|added| self.parts()[index].is_edited(scene, added, self.building()))
    }

    fn notice_edits(&mut self, scene: &Scene) {
        self.is_edited |= (0..self.added.len()).any(|index| self.is_part_edited(scene, index));
    }

    fn record_edit(
        &self,
        key: PlacementKey,
        edited: &mut BTreeMap<TileId, BTreeSet<PlacementKey>>,
    ) {
        if let Some(listing) = self.shown.as_ref().filter(|_| self.is_edited) {
            edited.entry(listing.tile).or_default().insert(key);
        }
    }

    fn remove_parts(&mut self, scene: &mut Scene) {
        self.added.drain(..).flatten().for_each(|added| added.remove(scene));
        self.lit_parts = 0;
    }

    /// Makes one change towards what is wanted, and says whether more may be needed.
    fn step(&mut self, scene: &mut Scene, assets: &Assets) -> bool {
        if !self.is_edited {
            let wanted = self.listings.first().map(|listing| &listing.object.placement);
            let shown = self.shown.as_ref().map(|listing| &listing.object.placement);
            if wanted != shown && !self.added.is_empty() {
                self.remove_last_part(scene);
                return true;
            }
            self.shown = self.listings.first().cloned();
        }
        let Some(ListedObject { object, .. }) = self.shown.clone() else { return false };
        let Some(part) = object.parts.get(self.lit_parts) else { return false };
        match self.added.get(self.lit_parts) {
            Some(&Some(added)) if part.is_edited(scene, added, self.building()) => {
                self.is_edited = true
            }
            Some(&Some(added)) => part.relight(scene, added),
            Some(None) => {}
            None => self.add_next_parts(scene, assets, &object),
        }
        self.lit_parts += 1;
        self.lit_parts < object.parts.len()
    }

    /// Adds the next part of `object`.
    ///
    /// The host may move a building while a stream is still adding its doodads and lights. Then all
    /// that are left are added at once, with the building back in its place, so that they go with it.
    fn add_next_parts(&mut self, scene: &mut Scene, assets: &Assets, object: &MapObject) {
        let refused = || Error::refused(&object.origin);
        let add_part = |state: &mut Self, scene: &mut Scene| {
            let added = object.parts[state.added.len()].add(scene, state.building());
            state.added.push(assets.or_report(added.map_err(refused())));
        };
        let Some(MovedBuilding { id, from, to }) = self.moved_building(scene) else {
            return add_part(self, scene);
        };
        self.is_edited = true;
        assets.or_report(scene.move_building(id, from).map_err(refused()));
        while self.added.len() < object.parts.len() {
            add_part(self, scene);
        }
        assets.or_report(scene.move_building(id, to).map_err(refused()));
    }

    /// The object's building, if the host has moved it.
    fn moved_building(&self, scene: &Scene) -> Option<MovedBuilding> {
        let id = self.building()?;
        let &ObjectPart::Building(_, from) = self.parts().first()? else { return None };
        let (_, to) = scene.building(id).ok()?;
        (from != to).then_some(MovedBuilding { id, from, to })
    }

    /// Removes the part that was added last. If the host has edited it while a stream was taking
    /// the object apart, the object stays instead.
    fn remove_last_part(&mut self, scene: &mut Scene) {
        self.lit_parts = 0;
        if self.is_part_edited(scene, self.added.len() - 1) {
            self.is_edited = true;
        } else if let Some(added) = self.added.pop().flatten() {
            added.remove(scene);
        }
    }
}
