//! What a pass draws into, and the size of the tiles that it is cut into.

use benilla_frame::Size;

/// The longest side of a target.
pub const MAX_SIDE: u32 = 16_384;

/// The size of a tile. Distant ground is wide and low on the screen, and low rows of tiles divide
/// well among threads.
pub const TILE: Size = Size::new(64, 16);

/// The colour and depth attachments of a pass, or one row of tiles of them.
pub struct Attachments<'a> {
    /// The size of both attachments.
    pub size: Size,
    /// Rows of pixels, from the top.
    pub color: &'a mut [[u8; 4]],
    /// The depth of each pixel, if the pass has a depth attachment.
    pub depth: Option<&'a mut [f32]>,
}
