//! Rigs: the slots that give an instance a body tint and a pose of the host's own.

use std::sync::Arc;

use benilla_frame::unique;
use benilla_math::tint::{RigSlot, Tint};
use glam::Affine3A;

use crate::slots::{Handle, SceneObject};

/// A rig in a scene.
pub type RigId = Handle<Rig>;

/// A slot that gives its instances a tint, and perhaps a pose.
///
/// See [`Scene::add_rig`](crate::Scene::add_rig).
#[derive(Debug, Default)]
pub struct Rig {
    /// The host's transform for each bone. It is empty while instances play their own animation.
    pub pose: Vec<Affine3A>,
}

impl SceneObject for Rig {
    const NAME: &'static str = "rig";
    const PLURAL: &'static str = "rigs";
    const LIMIT: usize = RigSlot::COUNT - 1;
}

impl RigId {
    /// The rig's slot in the tint table.
    pub fn slot(self) -> RigSlot {
        RigSlot::new(self.index() + 1).unwrap_or_default()
    }
}

/// One tint for each rig slot. A clone is a snapshot, and copies nothing until one side changes.
#[derive(Clone, Debug)]
pub struct TintTable {
    words: Arc<[Tint; RigSlot::COUNT]>,
    generation: u64,
    /// A number that no other state of any table has. It is 0 while nothing has been set.
    pub revision: u64,
}

impl Default for TintTable {
    fn default() -> Self {
        Self { words: Arc::new([Tint::NONE; RigSlot::COUNT]), generation: 0, revision: 0 }
    }
}

impl TintTable {
    /// Sets the tint at a slot's index. Writes to slot 0, and past the table, are ignored.
    pub fn set(&mut self, index: usize, tint: Tint) {
        let differs = self.words.get(index).is_some_and(|&old| old != tint);
        if differs && index != RigSlot::SHARED.index() {
            Arc::make_mut(&mut self.words)[index] = tint;
            self.generation += 1;
            self.revision = unique();
        }
    }

    /// Every slot's tint.
    pub fn words(&self) -> &[Tint; RigSlot::COUNT] {
        &self.words
    }

    /// The number of real changes so far. Frames upload the table only after one.
    pub fn generation(&self) -> u64 {
        self.generation
    }
}

#[cfg(test)]
mod tests {
    use benilla_math::color::Rgb8;

    use super::*;

    const BLUE: Tint = Tint::new(Rgb8::new(0x8C, 0xB9, 0xFD));

    #[test]
    fn the_generation_moves_only_on_a_real_change() {
        let mut table = TintTable::default();
        let generations = [BLUE, BLUE, Tint::NONE, Tint::NONE].map(|tint| {
            table.set(7, tint);
            table.generation()
        });
        assert_eq!(generations, [1, 1, 2, 2]);
    }

    #[test]
    fn slot_zero_and_slots_past_the_table_ignore_writes() {
        let mut table = TintTable::default();
        [0, RigSlot::COUNT, usize::MAX].into_iter().for_each(|index| table.set(index, BLUE));
        assert_eq!((table.generation(), table.words()[0]), (0, Tint::NONE));
    }

    #[test]
    fn a_snapshot_shares_the_table_and_keeps_its_words() {
        let mut table = TintTable::default();
        let snapshot = table.clone();
        assert!(std::ptr::eq(snapshot.words(), table.words()));
        table.set(1, BLUE);
        assert_eq!((snapshot.words()[1], table.words()[1]), (Tint::NONE, BLUE));
    }
}
