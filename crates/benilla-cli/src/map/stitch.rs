//! The whole map as one PNG, of which only a row is ever in memory.

use anyhow::{Result, ensure};
use benilla::{Size, glam::uvec2};
use indicatif::ProgressBar;

use super::{
    folder::ExportFolder,
    grid::{Area, MAX_ZOOM},
    mosaic, stream,
};

/// Enough for a continent at 2048 pixels a tile.
const MAX_PIXELS: u64 = 1 << 34;

/// The size of the image, if it is within the limit.
pub fn size(area: &Area, side: u32) -> Result<Size> {
    let size = Size::new(area.size().x * side, area.size().y * side);
    let pixels = u64::from(size.width) * u64::from(size.height);
    ensure!(pixels <= MAX_PIXELS, "the stitched image would be {size}; the limit is 2^34 pixels");
    Ok(size)
}

/// Writes the image, unless it is there and up to date.
pub fn build(folder: &ExportFolder, area: &Area, side: u32, progress: &ProgressBar) -> Result<()> {
    let tiles = area.clone().tiles().map(|tile| uvec2(tile.column(), tile.row()));
    let size = size(area, side)?;
    let stamp = folder.stamp_of(MAX_ZOOM, tiles);
    if stamp.is_on(&folder.stitched()) {
        return Ok(());
    }
    progress.inc_length(area.size().y.into());
    stream::write_rows(&folder.stitched(), size, stamp, |write| {
        let mut rows = 0_u32;
        mosaic::read_rows(folder, MAX_ZOOM, area.clone(), side, |row| {
            rows += 1;
            if rows.is_multiple_of(side) {
                progress.inc(1);
            }
            write(row)
        })
    })
}
