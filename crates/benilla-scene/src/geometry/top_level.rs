//! The top level of the geometry index: the boxes of objects that come and go.

use std::sync::OnceLock;

use benilla_frame::unique;

use crate::bounds::Bounds;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::geometry::ray::SlabRay;
use crate::slots::Handle;

/// Finds a scene's objects of one kind by their boxes.
///
/// It is a few fixed trees, each at least twice the size of the next (Bentley and Saxe's
/// logarithmic method). A new object merges only the smallest trees, so each object is built into a
/// tree O(log n) times. A removed object stays in its tree, and is skipped, until such entries
/// outnumber the rest. No tree is built before a query needs it.
#[derive(Debug)]
pub(crate) struct TopLevel<T> {
    /// The largest comes first.
    subtrees: Vec<Subtree<T>>,
    /// By slot, the revision of the entry that is current there.
    current: Vec<Option<u64>>,
    live_entries: usize,
    dead_entries: usize,
    revision: u64,
}

#[derive(Debug)]
struct Subtree<T> {
    entries: Vec<TopLevelEntry<T>>,
    bvh: OnceLock<Bvh>,
}

#[derive(Debug)]
struct TopLevelEntry<T> {
    handle: Handle<T>,
    bounds: Bounds,
    /// The top level's revision when this entry was made.
    revision: u64,
}

impl<T> Subtree<T> {
    fn new(entries: Vec<TopLevelEntry<T>>) -> Self {
        Self { entries, bvh: OnceLock::new() }
    }

    fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            let numbered = self.entries.iter().zip(0..);
            Bvh::new(numbered.map(|(entry, number)| BvhItem { number, bounds: entry.bounds }))
        })
    }
}

impl<T> Default for TopLevel<T> {
    fn default() -> Self {
        Self {
            subtrees: Vec::new(),
            current: Vec::new(),
            live_entries: 0,
            dead_entries: 0,
            revision: 0,
        }
    }
}

impl<T> TopLevel<T> {
    /// A number that changes whenever an object comes or goes, and that no other set of objects has.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Adds an object that is not there yet. To move an object, remove it first.
    pub fn insert(&mut self, handle: Handle<T>, bounds: Bounds) {
        self.revision = unique();
        if self.current.len() <= handle.index() {
            self.current.resize(handle.index() + 1, None);
        }
        self.current[handle.index()] = Some(self.revision);
        self.live_entries += 1;

        let mut entries = vec![TopLevelEntry { handle, bounds, revision: self.revision }];
        while let Some(last) = self.subtrees.pop_if(|last| last.entries.len() < 2 * entries.len()) {
            entries.extend(last.entries);
        }
        self.subtrees.push(Subtree::new(entries));
    }

    /// Removes an object that is there.
    pub fn remove(&mut self, handle: Handle<T>) {
        self.revision = unique();
        self.current[handle.index()] = None;
        self.live_entries -= 1;
        self.dead_entries += 1;
        if self.dead_entries > self.live_entries {
            let subtrees = std::mem::take(&mut self.subtrees);
            let entries = subtrees.into_iter().flat_map(|subtree| subtree.entries);
            let live = entries.filter(|entry| self.is_live(entry)).collect();
            self.subtrees.push(Subtree::new(live));
            self.dead_entries = 0;
        }
    }

    fn is_live(&self, entry: &TopLevelEntry<T>) -> bool {
        self.current[entry.handle.index()] == Some(entry.revision)
    }

    /// Visits the objects whose boxes touch `area`, in no particular order.
    pub fn visit_touching(&self, area: Bounds, mut visit: impl FnMut(Handle<T>)) {
        for subtree in &self.subtrees {
            subtree.bvh().visit_near(area, |number| {
                let entry = &subtree.entries[number as usize];
                if entry.bounds.touches(area) && self.is_live(entry) {
                    visit(entry.handle);
                }
            });
        }
    }

    /// Visits the objects whose boxes `ray` enters within `far`, which `visit` may lower.
    pub(super) fn cast(
        &self,
        ray: &SlabRay,
        far: &mut f32,
        mut visit: impl FnMut(Handle<T>, &mut f32),
    ) {
        for subtree in &self.subtrees {
            subtree.bvh().cast(ray, far, |number, far| {
                let entry = &subtree.entries[number as usize];
                if self.is_live(entry) && ray.entry(entry.bounds, *far).is_some() {
                    visit(entry.handle, far);
                }
            });
        }
    }

    /// The number of entries in each tree that a query has built so far.
    #[cfg(test)]
    pub fn built_sizes(&self) -> Vec<usize> {
        let built = self.subtrees.iter().filter(|subtree| subtree.bvh.get().is_some());
        built.map(|subtree| subtree.entries.len()).collect()
    }
}
