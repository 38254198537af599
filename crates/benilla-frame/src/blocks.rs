//! Block-compressed texels, and the project's one decoder for them.

use crate::size::Size;

/// A format that stores each block of 4 × 4 texels in a few bytes.
///
/// ```
/// use benilla_frame::{BlockFormat, Size};
///
/// // Both of this block's colours are red.
/// let block = [0x00, 0xF8, 0x00, 0xF8, 0, 0, 0, 0];
/// assert_eq!(BlockFormat::Bc1.decode(Size::new(1, 1), &block), [255, 0, 0, 255]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockFormat {
    /// BC1, or DXT1: 8 bytes of colour, in which a texel may be transparent black.
    Bc1,
    /// BC2, or DXT3: 8 bytes of four-bit alpha, then 8 bytes of colour.
    Bc2,
    /// BC3, or DXT5: 8 bytes of interpolated alpha, then 8 bytes of colour.
    Bc3,
}

impl BlockFormat {
    /// Texels along the side of a block.
    pub const SIDE: u32 = 4;

    /// The number of bytes in one block.
    pub const fn block_bytes(self) -> usize {
        match self {
            Self::Bc1 => 8,
            Self::Bc2 | Self::Bc3 => 16,
        }
    }

    /// The columns and rows of blocks that cover `size` texels.
    pub const fn blocks(size: Size) -> Size {
        Size::new(size.width.div_ceil(Self::SIDE), size.height.div_ceil(Self::SIDE))
    }

    /// The number of bytes in the blocks that cover `size` texels.
    pub const fn image_bytes(self, size: Size) -> usize {
        Self::blocks(size).area() * self.block_bytes()
    }

    /// Decodes rows of blocks to RGBA bytes, top row first.
    ///
    /// # Panics
    ///
    /// If `size` is empty, or `blocks` does not cover it.
    pub fn decode(self, size: Size, blocks: &[u8]) -> Vec<u8> {
        let mut rgba = vec![0; 4 * size.area()];
        self.decoder().decompress(blocks, size.width as usize, size.height as usize, &mut rgba);
        rgba
    }

    /// Decodes one block to its RGBA texels, row by row.
    ///
    /// # Panics
    ///
    /// If `block` is shorter than [`block_bytes`](Self::block_bytes).
    pub fn decode_block(self, block: &[u8]) -> [[u8; 4]; 16] {
        self.decoder().decompress_block(block)
    }

    fn decoder(self) -> texpresso::Format {
        match self {
            Self::Bc1 => texpresso::Format::Bc1,
            Self::Bc2 => texpresso::Format::Bc2,
            Self::Bc3 => texpresso::Format::Bc3,
        }
    }
}
