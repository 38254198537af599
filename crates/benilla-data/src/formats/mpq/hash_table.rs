//! The table that takes the hashes of a name to the number of its block.
//!
//! The game searches from a name's home slot to the next slot that was never used. In a full table
//! that is every slot, so the same answer is found here by binary search.

use bytemuck::{Pod, Zeroable};

use super::cipher::{HashKind, hash};
use crate::Name;

/// The block number of a slot that was never used, which ends a search.
const NEVER_USED: u32 = u32::MAX;
/// The block number of a slot whose file was removed.
const REMOVED: u32 = u32::MAX - 1;

/// A slot of the table, as the archive stores it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HashRecord {
    check: [u32; 2],
    /// 0 for a file of every language.
    locale: u16,
    platform: u16,
    block: u32,
}

pub(super) struct HashTable {
    /// The slots that name a block, sorted by their `check`.
    used: Vec<UsedSlot>,
    /// The indices of the slots that were never used, in order.
    never_used: Vec<u32>,
    length: u32,
}

struct UsedSlot {
    /// Two hashes of the name of its file.
    check: [u32; 2],
    /// The slot's index in the table.
    index: u32,
    is_localised: bool,
    block: u32,
}

impl HashTable {
    /// Indexes a decrypted table.
    pub fn new(bytes: &[u8]) -> Self {
        let records = bytes.chunks_exact(size_of::<HashRecord>());
        let length = records.len() as u32;
        let mut used = Vec::new();
        let mut never_used = Vec::new();
        for (record, index) in records.zip(0..) {
            let HashRecord { check, locale, block, .. } = bytemuck::pod_read_unaligned(record);
            match block {
                NEVER_USED => never_used.push(index),
                REMOVED => {}
                _ => used.push(UsedSlot { check, index, is_localised: locale != 0, block }),
            }
        }
        used.sort_unstable_by_key(|slot| slot.check);
        Self { used, never_used, length }
    }

    /// Whether the table is garbled, which would hide files in silence.
    ///
    /// One wrong byte garbles an encrypted table from there to its end, so the last slot shows it.
    /// Any other slot that names none of the `blocks` is a stale entry, and is passed over.
    pub fn is_garbled(&self, blocks: usize) -> bool {
        let is_last = |slot: &&UsedSlot| slot.index + 1 == self.length;
        self.used.iter().find(is_last).is_some_and(|slot| slot.block as usize >= blocks)
    }

    /// Which of `blocks` blocks holds `name`: the one for every language, or else the first.
    pub fn find(&self, name: &Name, blocks: usize) -> Option<usize> {
        let home = hash(name, HashKind::Slot).checked_rem(self.length)?;
        let steps_to = |index: u32| (index + self.length - home) % self.length;
        let next_unused = self.never_used.partition_point(|&index| index < home);
        let end = self.never_used.get(next_unused).or(self.never_used.first());
        let steps_searched = end.map_or(self.length, |&index| steps_to(index));

        let check = [hash(name, HashKind::CheckA), hash(name, HashKind::CheckB)];
        let first = self.used.partition_point(|slot| slot.check < check);
        let named = self.used[first..].iter().take_while(|slot| slot.check == check);
        let is_found = |slot: &&UsedSlot| {
            steps_to(slot.index) < steps_searched && (slot.block as usize) < blocks
        };
        let best =
            named.filter(is_found).min_by_key(|slot| (slot.is_localised, steps_to(slot.index)));
        best.map(|slot| slot.block as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCKS: usize = 3;

    /// A table of four slots, which hold these block numbers and locales from the name's home on.
    fn table(name: &Name, from_home: [(u32, u32); 4]) -> HashTable {
        let check = [hash(name, HashKind::CheckA), hash(name, HashKind::CheckB)];
        let mut slots = from_home.map(|(block, locale)| [check[0], check[1], locale, block]);
        slots.rotate_right(hash(name, HashKind::Slot) as usize % 4);
        HashTable::new(bytemuck::cast_slice(&slots))
    }

    #[test]
    fn a_search_runs_from_the_home_slot_to_one_that_was_never_used() {
        let unused = (NEVER_USED, 0);
        for name in ["a", "b", "c", "d", "e", "f", "g", "h"].map(Name::from) {
            let find = |slots| table(&name, slots).find(&name, BLOCKS);
            assert_eq!(find([unused, (1, 0), (1, 0), (1, 0)]), None);
            assert_eq!(find([(REMOVED, 0), (99, 0), (2, 0), (1, 0)]), Some(2));
            assert_eq!(find([(0, 7), (1, 7), (1, 7), (2, 0)]), Some(2));
            assert_eq!(find([(0, 7), (1, 7), unused, (2, 0)]), Some(0));
        }
    }

    #[test]
    fn only_a_wrong_last_slot_means_a_garbled_table() {
        let is_garbled = |blocks: [u32; 2]| {
            let slots = blocks.map(|block| [0, 0, 0, block]);
            HashTable::new(bytemuck::cast_slice(&slots)).is_garbled(BLOCKS)
        };
        assert!(is_garbled([0, 99]));
        assert!(!is_garbled([99, 0]) && !is_garbled([99, NEVER_USED]));
    }
}
