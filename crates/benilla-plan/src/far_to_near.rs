//! Sorts the many small things of one rung that then share a draw.

use benilla_math::order::SortKey;

/// A list that is read in the order of its keys, of which it keeps only the depth and the id.
/// Items of equal keys stay in the order in which they came.
#[derive(Debug)]
pub(crate) struct FarToNear<T> {
    items: Vec<T>,
    /// For each item, its depth and id as one number that sorts quickly, and its index.
    order: Vec<(i64, usize)>,
}

impl<T> Default for FarToNear<T> {
    fn default() -> Self {
        Self { items: Vec::new(), order: Vec::new() }
    }
}

impl<T> FarToNear<T> {
    #[inline]
    pub fn push(&mut self, key: SortKey, item: T) {
        let depth_and_id = i64::from(key.depth.steps()) << u32::BITS | i64::from(key.id);
        self.order.push((depth_and_id, self.items.len()));
        self.items.push(item);
    }

    pub fn sorted(&mut self) -> impl Iterator<Item = &T> {
        self.order.sort_unstable();
        self.order.iter().map(|&(_, index)| &self.items[index])
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.order.clear();
    }
}
