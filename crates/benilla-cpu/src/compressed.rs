//! Block-compressed mip levels, which are decoded only once they are sampled.
//!
//! A distant texture needs only its small levels, so most blocks are never decoded.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use benilla_frame::{BlockFormat, Size};

/// The most bytes of decoded levels that a backend keeps. Past this, each read decodes its block,
/// which is slower and gives the same texel.
const DECODED_BYTES: usize = 256 << 20;

/// Counts the bytes that levels have asked for, to be decoded into.
#[derive(Debug, Default)]
pub struct DecodeBudget {
    asked: AtomicUsize,
}

impl DecodeBudget {
    /// Asks for room, and says whether there is that much.
    fn take(&self, bytes: usize) -> bool {
        let earlier = self.asked.fetch_add(bytes, Ordering::Relaxed);
        earlier + bytes <= DECODED_BYTES
    }

    /// Whether a level has been refused room.
    pub fn is_spent(&self) -> bool {
        self.asked.load(Ordering::Relaxed) > DECODED_BYTES
    }
}

/// A level's decoded RGBA bytes, or `None` if the budget had no room for them.
pub type DecodedLevel = OnceLock<Option<Vec<u8>>>;

/// One mip level of a compressed image, for a sampler to read.
pub struct CompressedLevel<'a> {
    pub format: BlockFormat,
    pub size: Size,
    pub blocks: &'a [u8],
    pub decoded: &'a DecodedLevel,
    pub budget: &'a DecodeBudget,
}

impl CompressedLevel<'_> {
    /// All of the level's texels, if the budget has room for them.
    #[inline(always)]
    pub fn texels(&self) -> Option<&[[u8; 4]]> {
        let rgba = self.decoded.get_or_init(|| self.decode()).as_ref()?;
        Some(rgba.as_chunks().0)
    }

    fn decode(&self) -> Option<Vec<u8>> {
        let has_room = self.budget.take(4 * self.size.area());
        has_room.then(|| self.format.decode(self.size, self.blocks))
    }

    /// The texels at these places in the level, each decoded from its block.
    #[cold]
    pub fn decode_texels(&self, places: [usize; 4]) -> [[u8; 4]; 4] {
        const SIDE: usize = BlockFormat::SIDE as usize;
        let width = self.size.width as usize;
        places.map(|place| {
            let x = place % width;
            let y = place / width;
            let block = y / SIDE * width.div_ceil(SIDE) + x / SIDE;
            let texels =
                self.format.decode_block(&self.blocks[block * self.format.block_bytes()..]);
            texels[y % SIDE * SIDE + x % SIDE]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_past_the_budget_is_not_kept_and_reads_the_same() {
        let size = Size::new(10, 6);
        for format in [BlockFormat::Bc1, BlockFormat::Bc2, BlockFormat::Bc3] {
            let bytes = 0..format.image_bytes(size);
            let blocks: Vec<u8> = bytes.map(|at| (at * at * 37 + at) as u8).collect();
            let budget = DecodeBudget::default();
            assert!(budget.take(DECODED_BYTES - 4 * size.area()));
            let cells = [DecodedLevel::new(), DecodedLevel::new()];
            let [first, second] = cells.each_ref().map(|decoded| CompressedLevel {
                format,
                size,
                blocks: &blocks,
                decoded,
                budget: &budget,
            });
            let texels = first.texels().unwrap();
            assert!(!budget.is_spent());
            assert_eq!(second.texels(), None);
            assert!(budget.is_spent());
            for (place, &texel) in texels.iter().enumerate() {
                assert_eq!(second.decode_texels([place; 4]), [texel; 4]);
            }
        }
    }
}
