//! The compressed blocks of a texture, and what their alpha means.

use std::ops::Range;

use benilla_frame::{BlockFormat, Size};

/// The alpha of the texels of a compressed texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockAlpha {
    /// Each texel has the alpha that its block stores.
    #[default]
    Stored,
    /// Every texel is opaque, so BC1's transparent texels are black.
    Opaque,
    /// Every texel has alpha 0, as a terrain layer with no sheen mask does.
    Zero,
}

/// The mip levels of a compressed texture.
#[derive(Debug)]
pub struct TextureBlocks {
    /// How the blocks are encoded.
    pub format: BlockFormat,
    /// What must still be done to alpha after decoding. It is [`BlockAlpha::Stored`] wherever the
    /// blocks can hold the alpha that was asked for.
    pub alpha: BlockAlpha,
    /// The rows of blocks of each level, largest level first.
    pub levels: Vec<Vec<u8>>,
}

impl BlockAlpha {
    /// The alpha of every texel, unless each has its own.
    fn constant(self) -> Option<u8> {
        match self {
            Self::Stored => None,
            Self::Opaque => Some(u8::MAX),
            Self::Zero => Some(0),
        }
    }
}

impl TextureBlocks {
    /// Takes levels whose lengths suit `size`, and puts `alpha` into their blocks if it can.
    pub(crate) fn new(
        size: Size,
        format: BlockFormat,
        mut levels: Vec<Vec<u8>>,
        mut alpha: BlockAlpha,
    ) -> Self {
        if format == BlockFormat::Bc1 {
            let mut numbered = levels.iter().zip(0..);
            if alpha == BlockAlpha::Opaque
                && !numbered.any(|(blocks, level)| has_transparent_texel(size.level(level), blocks))
            {
                alpha = BlockAlpha::Stored;
            }
        } else if let Some(byte) = alpha.constant() {
            // In both BC2 and BC3, eight bytes of 0 or of 255 decode to that alpha.
            for level in &mut levels {
                for block in level.chunks_mut(format.block_bytes()) {
                    block[..8].fill(byte);
                }
            }
            alpha = BlockAlpha::Stored;
        }
        Self { format, alpha, levels }
    }

    /// Decodes `rows` of a level of `size` to RGBA. They start at a multiple of 4.
    pub(crate) fn decode(&self, level: u32, size: Size, rows: Range<u32>) -> Vec<u8> {
        let skipped = self.format.image_bytes(Size::new(size.width, rows.start));
        let blocks = &self.levels[level as usize][skipped..];
        let mut rgba = self.format.decode(Size::new(size.width, rows.len() as u32), blocks);
        if let Some(alpha) = self.alpha.constant() {
            for texel in rgba.as_chunks_mut::<4>().0 {
                texel[3] = alpha;
            }
        }
        rgba
    }
}

/// Whether a BC1 level of `size` has a transparent texel. Those that overhang its edges do not count.
fn has_transparent_texel(size: Size, level: &[u8]) -> bool {
    const SIDE: u32 = BlockFormat::SIDE;
    let columns = BlockFormat::blocks(size).width;
    for (block, number) in level.as_chunks::<8>().0.iter().zip(0..) {
        // Only a block whose colours are in this order can have one.
        let first_color = u16::from_le_bytes([block[0], block[1]]);
        let second_color = u16::from_le_bytes([block[2], block[3]]);
        if first_color > second_color {
            continue;
        }
        for (texel, place) in BlockFormat::Bc1.decode_block(block).iter().zip(0..) {
            let x = number % columns * SIDE + place % SIDE;
            let y = number / columns * SIDE + place / SIDE;
            if texel[3] == 0 && x < size.width && y < size.height {
                return true;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::texture::Texture;

    /// Blue, but for its last texel, which is transparent.
    const CUT_CORNER: [u8; 8] = [0x1F, 0, 0x1F, 0, 0, 0, 0, 0xC0];

    fn texture(side: u32, format: BlockFormat, block: &[u8], alpha: BlockAlpha) -> Texture {
        Texture::from_blocks(Size::new(side, side), format, vec![block.to_vec()], alpha).unwrap()
    }

    #[test]
    fn a_transparent_bc1_texel_is_black_under_any_alpha() {
        for (alpha, first, last) in
            [(BlockAlpha::Stored, 255, 0), (BlockAlpha::Opaque, 255, 255), (BlockAlpha::Zero, 0, 0)]
        {
            let texture = texture(4, BlockFormat::Bc1, &CUT_CORNER, alpha);
            assert_eq!(texture.levels()[0][..4], [0, 0, 255, first]);
            assert_eq!(texture.levels()[0][60..], [0, 0, 0, last]);
            assert_eq!(texture.blocks().unwrap().alpha, alpha);
        }
    }

    #[test]
    fn bc1_with_no_transparent_texel_inside_its_edges_is_opaque_as_stored() {
        let texture = texture(3, BlockFormat::Bc1, &CUT_CORNER, BlockAlpha::Opaque);
        assert_eq!(texture.blocks().unwrap().alpha, BlockAlpha::Stored);
    }

    #[test]
    fn a_transparent_texel_counts_only_inside_both_edges() {
        // Of four blocks, the last has the transparent texel, which is at (7, 7).
        let level = [&[0; 24][..], &CUT_CORNER].concat();
        assert!(has_transparent_texel(Size::new(8, 8), &level));
        assert!(!has_transparent_texel(Size::new(8, 7), &level));
        assert!(!has_transparent_texel(Size::new(7, 8), &level));
    }

    #[test]
    fn bc2_and_bc3_hold_a_constant_alpha_in_their_blocks() {
        let block = [[9, 200, 3, 4, 5, 6, 7, 8], CUT_CORNER].concat();
        for format in [BlockFormat::Bc2, BlockFormat::Bc3] {
            for (alpha, byte) in [(BlockAlpha::Opaque, 255), (BlockAlpha::Zero, 0)] {
                let texture = texture(4, format, &block, alpha);
                assert_eq!(texture.blocks().unwrap().alpha, BlockAlpha::Stored);
                assert_eq!(texture.levels()[0], [0, 0, 255, byte].repeat(16));
            }
        }
    }

    #[test]
    fn levels_of_the_wrong_length_or_number_are_refused() {
        let make =
            |size, levels| Texture::from_blocks(size, BlockFormat::Bc1, levels, BlockAlpha::Stored);
        assert!(make(Size::new(5, 4), vec![vec![0; 16], vec![0; 8]]).is_ok());
        assert!(make(Size::new(5, 4), vec![vec![0; 8]]).is_err());
        assert!(make(Size::new(0, 4), vec![Vec::new()]).is_err());
        assert!(make(Size::new(1, 1), vec![vec![0; 8]; 2]).is_err());
    }
}
