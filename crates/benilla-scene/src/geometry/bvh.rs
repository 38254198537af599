//! A bounding-volume hierarchy over a fixed set of boxes.

use glam::Vec3Swizzles;

use crate::bounds::Bounds;
use crate::geometry::ray::SlabRay;

/// The most items in a leaf.
const LEAF_SIZE: usize = 4;
/// The slices of a node's items along each axis, between which it may be split.
const BINS: usize = 12;

/// A binary tree of boxes, whose leaves hold the numbers of items.
///
/// Each split is the cheapest of a few by the surface area heuristic, and leaves at least an eighth
/// of the items on either side, so the tree is shallow whatever they are. A query visits whole
/// leaves, and leaves it to the caller to test each item.
#[derive(Debug)]
pub(crate) struct Bvh {
    /// The root comes first. There is none if there are no items.
    nodes: Vec<BvhNode>,
    items: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct BvhNode {
    bounds: Bounds,
    /// A leaf's first item, or the first of a branch's two children.
    first: u32,
    /// The number of a leaf's items. It is 0 for a branch.
    count: u32,
}

/// An item of a [`Bvh`]: any number, and the box around what it stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BvhItem {
    pub number: u32,
    pub bounds: Bounds,
}

/// Some items, as their number and the box around them.
#[derive(Clone, Copy)]
struct Bin {
    count: usize,
    bounds: Bounds,
}

impl Bin {
    const EMPTY: Self = Self { count: 0, bounds: Bounds::EMPTY };

    fn join(self, other: &Self) -> Self {
        Self { count: self.count + other.count, bounds: self.bounds.union(other.bounds) }
    }

    /// The work of a ray on these items: it meets a box in proportion to that box's surface.
    fn cost(self) -> f32 {
        let size = self.bounds.half_size();
        size.dot(size.yzx()) * self.count as f32
    }
}

/// Reorders items so that those of the first child come first, and returns their number.
fn split(items: &mut [BvhItem]) -> usize {
    let centers = Bounds::of(items.iter().map(|item| item.bounds.center()));
    let bins_per_yard = BINS as f32 / (centers.max - centers.min);
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for item in items.iter() {
        let place = (item.bounds.center() - centers.min) * bins_per_yard;
        for (bins, along) in bins.iter_mut().zip(place.to_array()) {
            let bin = &mut bins[(along as usize).min(BINS - 1)];
            *bin = bin.join(&Bin { count: 1, bounds: item.bounds });
        }
    }

    // With no split that is even enough, it is the median along the longest axis.
    let mut best_axis = centers.half_size().max_position();
    let mut best_count = items.len() / 2;
    let mut least_cost = f32::INFINITY;
    for (axis, bins) in bins.iter().enumerate() {
        let mut rests = *bins;
        for index in (1..BINS).rev() {
            rests[index - 1] = rests[index - 1].join(&rests[index]);
        }
        let mut first = Bin::EMPTY;
        for (bin, rest) in bins.iter().zip(&rests[1..]) {
            first = first.join(bin);
            let cost = first.cost() + rest.cost();
            if 8 * first.count.min(rest.count) >= items.len() && cost < least_cost {
                best_axis = axis;
                best_count = first.count;
                least_cost = cost;
            }
        }
    }
    let position = |item: &BvhItem| item.bounds.center()[best_axis];
    items.select_nth_unstable_by(best_count, |a, b| position(a).total_cmp(&position(b)));
    best_count
}

impl Bvh {
    /// Builds the tree, in O(n log n). Items with an empty box are left out.
    pub fn new(items: impl Iterator<Item = BvhItem>) -> Self {
        let mut items: Vec<_> = items.filter(|item| !item.bounds.is_empty()).collect();
        let mut tree = Self { nodes: Vec::new(), items: Vec::with_capacity(items.len()) };
        if !items.is_empty() {
            tree.nodes.push(BvhNode::default());
            tree.nodes[0] = tree.build(&mut items);
            tree.nodes.shrink_to_fit();
        }
        tree
    }

    /// Stores everything below the node for `items`, and returns that node.
    fn build(&mut self, items: &mut [BvhItem]) -> BvhNode {
        if items.len() <= LEAF_SIZE {
            let first = self.items.len() as u32;
            self.items.extend(items.iter().map(|item| item.number));
            let bounds = items.iter().map(|item| item.bounds).fold(Bounds::EMPTY, Bounds::union);
            return BvhNode { bounds, first, count: items.len() as u32 };
        }
        let middle = split(items);
        let first = self.nodes.len();
        self.nodes.extend([BvhNode::default(); 2]);
        self.nodes[first] = self.build(&mut items[..middle]);
        self.nodes[first + 1] = self.build(&mut items[middle..]);
        let bounds = self.nodes[first].bounds.union(self.nodes[first + 1].bounds);
        BvhNode { bounds, first: first as u32, count: 0 }
    }

    fn leaf_items(&self, leaf: &BvhNode) -> &[u32] {
        &self.items[leaf.first as usize..][..leaf.count as usize]
    }

    /// Visits at least the items whose boxes touch `area`, in no particular order.
    pub fn visit_near(&self, area: Bounds, mut visit: impl FnMut(u32)) {
        if let Some(root) = self.nodes.first() {
            self.visit_below(root, area, &mut visit);
        }
    }

    fn visit_below(&self, node: &BvhNode, area: Bounds, visit: &mut impl FnMut(u32)) {
        if !node.bounds.touches(area) {
            return;
        }
        if node.count > 0 {
            self.leaf_items(node).iter().copied().for_each(visit);
        } else {
            self.visit_below(&self.nodes[node.first as usize], area, visit);
            self.visit_below(&self.nodes[node.first as usize + 1], area, visit);
        }
    }

    /// Visits at least the items whose boxes `ray` enters within `far`, roughly nearest first.
    ///
    /// `visit` lowers `far` when it finds a hit, and what lies beyond is then skipped.
    pub fn cast(&self, ray: &SlabRay, far: &mut f32, mut visit: impl FnMut(u32, &mut f32)) {
        if let Some(root) = self.nodes.first()
            && ray.entry(root.bounds, *far).is_some()
        {
            self.cast_below(root, ray, far, &mut visit);
        }
    }

    fn cast_below(
        &self,
        node: &BvhNode,
        ray: &SlabRay,
        far: &mut f32,
        visit: &mut impl FnMut(u32, &mut f32),
    ) {
        if node.count > 0 {
            for &item in self.leaf_items(node) {
                visit(item, far);
            }
            return;
        }
        let children = &self.nodes[node.first as usize..][..2];
        let entries = [ray.entry(children[0].bounds, *far), ray.entry(children[1].bounds, *far)];
        let order = if entries[0] <= entries[1] { [0, 1] } else { [1, 0] };
        for child in order {
            if entries[child].is_some_and(|entry| entry <= *far) {
                self.cast_below(&children[child], ray, far, visit);
            }
        }
    }
}
