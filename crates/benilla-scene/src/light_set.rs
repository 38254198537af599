//! A set of point lights that finds the nearest quickly, however densely they stand.

use std::ops::Range;
use std::sync::OnceLock;

use benilla_math::light::{Nearest, PointLight};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::bounds::Bounds;

/// Up to this many lights are tried one by one.
const LEAF_LIGHTS: usize = 16;

/// A search for the nearest lights that may serve a chunk or a model.
pub(crate) struct LightSearch<'a, F> {
    /// Every light, by slot.
    pub table: &'a [PointLight],
    /// The slots of the lights that may not serve, in order.
    pub hidden: &'a [u32],
    /// The point from which distances are measured.
    pub from: Vec3,
    /// Whether a light may serve. It must stay true if the light comes nearer or reaches farther.
    pub is_candidate: F,
    /// The answer so far.
    pub nearest: Nearest,
}

/// Some slots of the light table. A large set builds a k-d tree at the first search after a change.
#[derive(Debug, Default)]
pub(crate) struct LightSet {
    slots: Vec<u32>,
    /// The index of each slot in `slots`, so that removing one needs no search.
    indices: FxHashMap<u32, usize>,
    tree: OnceLock<KdTree>,
}

#[derive(Debug)]
struct KdTree {
    /// The lights of each node are neighbours here.
    slots: Vec<u32>,
    root: KdNode,
}

#[derive(Debug)]
struct KdNode {
    /// The node's part of [`KdTree::slots`].
    lights: Range<usize>,
    bounds: Bounds,
    longest_range: f32,
    /// The lower slot wins a tie, so this lets a search skip lights that share a position.
    lowest_slot: u32,
    children: Option<Box<[KdNode; 2]>>,
}

impl LightSet {
    pub fn insert(&mut self, slot: u32) {
        self.indices.insert(slot, self.slots.len());
        self.slots.push(slot);
        self.tree.take();
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(index) = self.indices.remove(&slot) else { return };
        self.slots.swap_remove(index);
        if let Some(&moved) = self.slots.get(index) {
            self.indices.insert(moved, index);
        }
        self.tree.take();
    }

    /// Tells the set that one of its lights has another position or range.
    pub fn note_move(&mut self) {
        self.tree.take();
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }
}

impl KdTree {
    fn new(slots: &[u32], table: &[PointLight]) -> Self {
        let mut slots = slots.to_vec();
        let root = KdNode::new(&mut slots, 0, table);
        Self { slots, root }
    }
}

impl KdNode {
    /// Builds the node of `slots`, which begin at `first` in the tree's list, and reorders them.
    fn new(slots: &mut [u32], first: usize, table: &[PointLight]) -> Self {
        let lights = slots.iter().map(|&slot| &table[slot as usize]);
        let mut node = Self {
            lights: first..first + slots.len(),
            bounds: Bounds::of(lights.clone().map(|light| light.position)),
            longest_range: lights.map(|light| light.range).fold(0.0, f32::max),
            lowest_slot: slots.iter().copied().min().unwrap_or(0),
            children: None,
        };
        if slots.len() > LEAF_LIGHTS {
            let axis = node.bounds.half_size().max_position();
            let coordinate = |slot: u32| table[slot as usize].position[axis];
            let middle = slots.len() / 2;
            slots.select_nth_unstable_by(middle, |&a, &b| {
                coordinate(a).total_cmp(&coordinate(b)).then(a.cmp(&b))
            });
            let (low, high) = slots.split_at_mut(middle);
            let children = [Self::new(low, first, table), Self::new(high, first + middle, table)];
            node.children = Some(Box::new(children));
        }
        node
    }

    fn nearest_point(&self, to: Vec3) -> Vec3 {
        to.clamp(self.bounds.min, self.bounds.max)
    }
}

impl<F: Fn(&PointLight) -> bool> LightSearch<'_, F> {
    /// Considers every light of `set`.
    pub fn visit(&mut self, set: &LightSet) {
        if set.slots.len() <= LEAF_LIGHTS {
            set.slots.iter().for_each(|&slot| self.offer(slot));
        } else {
            let tree = set.tree.get_or_init(|| KdTree::new(&set.slots, self.table));
            self.visit_node(tree, &tree.root);
        }
    }

    fn visit_node(&mut self, tree: &KdTree, node: &KdNode) {
        let position = node.nearest_point(self.from);
        let best_case = PointLight { position, color: Vec3::ZERO, range: node.longest_range };
        if !(self.is_candidate)(&best_case)
            || !self.nearest.would_take(node.lowest_slot, position.distance_squared(self.from))
        {
            return;
        }
        let Some([low, high]) = node.children.as_deref() else {
            return tree.slots[node.lights.clone()].iter().for_each(|&slot| self.offer(slot));
        };
        let distance = |node: &KdNode| node.nearest_point(self.from).distance_squared(self.from);
        let nearer_first = if distance(low) <= distance(high) { [low, high] } else { [high, low] };
        for child in nearer_first {
            self.visit_node(tree, child);
        }
    }

    #[inline]
    fn offer(&mut self, slot: u32) {
        let light = &self.table[slot as usize];
        let distance_squared = light.position.distance_squared(self.from);
        if (self.is_candidate)(light)
            && self.nearest.would_take(slot, distance_squared)
            && self.hidden.binary_search(&slot).is_err()
        {
            self.nearest.offer(slot, distance_squared);
        }
    }
}
