//! The doodads and WMOs of the tiles in a scene: one of each, however many tiles list it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;

use super::load::Object;
use crate::{
    Assets, Error,
    formats::placement::Key,
    object::{Added, Part},
};

/// Tiles only say what is wanted. [`settle`](Self::settle) then changes the scene, in steps as
/// small as the caller likes. It leaves alone any object that the host has edited.
#[derive(Debug, Default)]
pub(super) struct Objects {
    entries: BTreeMap<Key, Entry>,
    /// For each tile, the objects of other tiles that take a shadow bit from it.
    guests: BTreeMap<TileId, BTreeSet<Key>>,
    unsettled: BTreeSet<Key>,
    /// The objects that the host has edited, by the tile that listed each when it was added.
    edited: BTreeMap<TileId, BTreeSet<Key>>,
}

#[derive(Debug, Default)]
struct Entry {
    /// In map order. Should tiles disagree about an id, the first is believed, so that the order
    /// of loading does not matter.
    claims: Vec<Claim>,
    /// The claim that is in the scene.
    shown: Option<Claim>,
    /// One for each of the first parts of `shown`; `None` where the scene refused it.
    added: Vec<Option<Added>>,
    /// How many of those are known to have the right shadow bit.
    lit: usize,
    /// Whether the host has changed or removed one of its parts.
    is_edited: bool,
}

/// An object as one tile lists it.
#[derive(Clone, Debug)]
struct Claim {
    tile: TileId,
    object: Arc<Object>,
}

/// The tiles other than `lister` whose shadows fall on an object.
fn hosts(lister: TileId, object: &Object) -> BTreeSet<TileId> {
    let points = object.parts.iter().filter_map(Part::shadow_point);
    let tiles = points.filter_map(|point| TileId::containing(point.as_dvec2()));
    tiles.filter(|&tile| tile != lister).collect()
}

impl Objects {
    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    /// Notes that `tile` has entered the scene.
    pub fn claim(&mut self, tile: TileId, objects: &[Arc<Object>]) {
        for object in objects {
            let key = object.placement.key();
            let claims = &mut self.entries.entry(key).or_default().claims;
            let place = claims.partition_point(|claim| claim.tile < tile);
            claims.insert(place, Claim { tile, object: object.clone() });
            self.unsettled.insert(key);
            for host in hosts(tile, object) {
                self.guests.entry(host).or_default().insert(key);
            }
        }
        self.relight(tile);
    }

    /// Notes that `tile` has left the scene.
    pub fn release(&mut self, tile: TileId, objects: &[Arc<Object>]) {
        for key in objects.iter().map(|object| object.placement.key()) {
            if let Some(entry) = self.entries.get_mut(&key) {
                entry.claims.retain(|claim| claim.tile != tile);
                self.unsettled.insert(key);
            }
        }
        let listed =
            |key: &Key| self.entries.get(key).is_some_and(|entry| !entry.claims.is_empty());
        self.guests.retain(|_, guests| {
            guests.retain(listed);
            !guests.is_empty()
        });
        self.relight(tile);
    }

    fn relight(&mut self, tile: TileId) {
        for key in self.guests.get(&tile).into_iter().flatten() {
            if let Some(entry) = self.entries.get_mut(key) {
                entry.lit = 0;
                self.unsettled.insert(*key);
            }
        }
    }

    /// Looks for edits to these objects, which a tile lists.
    pub fn notice_edits(&mut self, scene: &Scene, objects: &[Arc<Object>]) {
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
            if entry.parts().iter().any(|part| part.lights() > 0) {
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

impl Entry {
    fn parts(&self) -> &[Part] {
        self.shown.as_ref().map_or(&[], |claim| &claim.object.parts)
    }

    fn is_part_edited(&self, scene: &Scene, index: usize) -> bool {
        self.added[index].is_some_and(|added| self.parts()[index].is_edited(scene, added))
    }

    fn notice_edits(&mut self, scene: &Scene) {
        self.is_edited |= (0..self.added.len()).any(|index| self.is_part_edited(scene, index));
    }

    fn record_edit(&self, key: Key, edited: &mut BTreeMap<TileId, BTreeSet<Key>>) {
        if let Some(claim) = self.shown.as_ref().filter(|_| self.is_edited) {
            edited.entry(claim.tile).or_default().insert(key);
        }
    }

    fn remove_parts(&mut self, scene: &mut Scene) {
        self.added.drain(..).flatten().for_each(|added| added.remove(scene));
        self.lit = 0;
    }

    /// Makes one change towards what is wanted, and says whether more may be needed.
    fn step(&mut self, scene: &mut Scene, assets: &Assets) -> bool {
        if !self.is_edited {
            let wanted = self.claims.first().map(|claim| &claim.object.placement);
            let shown = self.shown.as_ref().map(|claim| &claim.object.placement);
            if wanted != shown && !self.added.is_empty() {
                self.remove_last_part(scene);
                return true;
            }
            self.shown = self.claims.first().cloned();
        }
        let Some(Claim { object, .. }) = &self.shown else { return false };
        let Some(part) = object.parts.get(self.lit) else { return false };
        match self.added.get(self.lit) {
            Some(&Some(added)) if part.is_edited(scene, added) => self.is_edited = true,
            Some(&Some(added)) => part.relight(scene, added),
            Some(None) => {}
            None => {
                let added = part.add(scene).map_err(Error::refused(&object.origin));
                self.added.push(assets.keep(added));
            }
        }
        self.lit += 1;
        self.lit < object.parts.len()
    }

    /// The host may edit a part while a stream is taking the object apart. Then the object stays.
    fn remove_last_part(&mut self, scene: &mut Scene) {
        self.lit = 0;
        if self.is_part_edited(scene, self.added.len() - 1) {
            self.is_edited = true;
        } else if let Some(added) = self.added.pop().flatten() {
            added.remove(scene);
        }
    }
}
