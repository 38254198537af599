//! What a pass draws into, and the size of the tiles that it is cut into.

use benilla_frame::{Samples, Size};
use glam::IVec2;

/// The longest side of a target.
pub const MAX_SIDE: u32 = 16_384;

/// The size of a tile. Distant ground is wide and low on the screen, and low rows of tiles divide
/// well among threads.
pub const TILE: Size = Size::new(64, 16);

/// The colour and depth attachments of a pass, or one row of tiles of them.
pub struct Attachments<'a> {
    /// The size of both attachments.
    pub size: Size,
    /// The samples in each pixel of both attachments.
    pub samples: Samples,
    /// Rows of pixels, from the top. The samples of a pixel lie together.
    pub color: &'a mut [[u8; 4]],
    /// The depth of each sample, if the pass has a depth attachment.
    pub depth: Option<&'a mut [f32]>,
}

impl Attachments<'_> {
    /// The first and last pixels of the tile that begins at (`x`, `y`), in this row of tiles.
    pub fn tile_bounds(&self, x: u32, y: u32) -> [IVec2; 2] {
        let first = IVec2::new(x as i32, y as i32);
        let size = IVec2::new(TILE.width.min(self.size.width - x) as i32, self.size.height as i32);
        [first, first + size - 1]
    }
}
