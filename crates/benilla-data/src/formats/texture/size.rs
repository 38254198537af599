//! The sizes that a texture may have.

use crate::{Result, formats::span::FileSpan, limits};

/// Refuses a texture that is empty or too large. `field` is where its file states the size.
pub(super) fn check_size(field: FileSpan, width: u32, height: u32) -> Result<()> {
    field.limit("texels on a side", width.max(height) as usize, limits::TEXTURE_SIDE)?;
    if width == 0 || height == 0 {
        return Err(field.damaged(format_args!("it is {width} by {height} texels")));
    }
    Ok(())
}
