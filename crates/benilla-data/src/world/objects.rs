//! The doodads and WMOs of the tiles in a scene: one of each, however many tiles list it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use benilla_frame::Scene;
use benilla_math::grid::TileId;

use super::load::Object;
use crate::{
    Assets, Error,
    formats::placement::Key,
    object::{Added, Part},
};

/// Tiles only say what is wanted. [`settle`](Self::settle) then changes the scene, in steps as
/// small as the caller likes.
#[derive(Debug, Default)]
pub(super) struct Objects {
    entries: BTreeMap<Key, Entry>,
    /// For each tile, the objects of other tiles that take a shadow bit from it.
    guests: BTreeMap<TileId, BTreeSet<Key>>,
    unsettled: BTreeSet<Key>,
}

#[derive(Debug, Default)]
struct Entry {
    /// In map order. Should tiles disagree about an id, the first is believed, so that the order
    /// of loading does not matter.
    claims: Vec<(TileId, Arc<Object>)>,
    shown: Option<Arc<Object>>,
    /// One for each of the first parts of `shown`; `None` where the scene refused it.
    added: Vec<Option<Added>>,
    /// How many of those are known to have the right shadow bit.
    lit: usize,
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
            claims.insert(claims.partition_point(|claim| claim.0 < tile), (tile, object.clone()));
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
                entry.claims.retain(|claim| claim.0 != tile);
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

    /// Settles everything. Lights go in afresh and in the order of their ids, since a tie between
    /// two of them goes by their places in the scene's table.
    pub fn settle_in_order(&mut self, scene: &mut Scene, assets: &Assets) {
        if self.is_settled() {
            return;
        }
        for (key, entry) in &mut self.entries {
            let parts = entry.shown.iter().flat_map(|object| &object.parts);
            if parts.map(Part::lights).any(|lights| lights > 0) {
                entry.added.drain(..).flatten().for_each(|added| added.remove(scene));
                entry.lit = 0;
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
            if !entry.step(scene, assets) {
                self.unsettled.remove(&key);
                if entry.claims.is_empty() {
                    self.entries.remove(&key);
                }
            }
        }
    }
}

impl Entry {
    /// Makes one change towards what is wanted, and says whether more may be needed.
    fn step(&mut self, scene: &mut Scene, assets: &Assets) -> bool {
        let wanted = self.claims.first().map(|claim| &claim.1);
        if wanted.map(|object| &object.placement) != self.shown.as_ref().map(|o| &o.placement)
            && let Some(added) = self.added.pop()
        {
            added.inspect(|added| added.remove(scene));
            self.lit = 0;
            return true;
        }
        self.shown = wanted.cloned();
        let Some(object) = wanted else { return false };
        let Some(part) = object.parts.get(self.lit) else { return false };
        match self.added.get(self.lit) {
            Some(added) => _ = added.inspect(|&added| part.relight(scene, added)),
            None => self
                .added
                .push(assets.keep(part.add(scene).map_err(Error::refused(&object.origin)))),
        }
        self.lit += 1;
        self.lit < object.parts.len()
    }
}
