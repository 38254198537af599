//! A bounding-volume hierarchy over a fixed set of boxes.

use crate::bounds::Bounds;
use crate::geometry::ray::SlabRay;

/// The most items in a leaf.
const LEAF_SIZE: usize = 4;

/// A binary tree of boxes, whose leaves hold the numbers of items.
///
/// Every split is at the median, so the tree is balanced whatever the items are. A query visits
/// whole leaves, and leaves it to the caller to test each item.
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
        let centers = Bounds::of(items.iter().map(|item| item.bounds.center()));
        let axis = centers.half_size().max_position();
        let position = |item: &BvhItem| item.bounds.min[axis] + item.bounds.max[axis];
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| position(a).total_cmp(&position(b)));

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
