//! The whole map as one PNG, of which only a row is ever in memory.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, Write},
};

use anyhow::{Result, ensure};
use benilla::{Size, glam::uvec2};
use indicatif::ProgressBar;

use super::{
    folder::Folder,
    grid::{Area, MAX_ZOOM},
    mosaic,
};
use crate::atomic;

/// Enough for a continent at 2048 pixels a tile.
const MAX_PIXELS: u64 = 1 << 34;
const CHUNK_BYTES: usize = 1 << 20;

/// The size of the image, if it is within the limit.
pub fn size(area: &Area, side: u32) -> Result<Size> {
    let size = Size::new(area.size().x * side, area.size().y * side);
    let pixels = u64::from(size.width) * u64::from(size.height);
    ensure!(pixels <= MAX_PIXELS, "the stitched image would be {size}; the limit is 2^34 pixels");
    Ok(size)
}

/// Writes the image, unless it is there and up to date.
pub fn build(folder: &Folder, area: &Area, side: u32, progress: &ProgressBar) -> Result<()> {
    let tiles = area.clone().tiles().map(|tile| uvec2(tile.column(), tile.row()));
    let (size, stamp) = (size(area, side)?, folder.stamp_of(MAX_ZOOM, tiles));
    if stamp.is_on(&folder.stitched()) {
        return Ok(());
    }
    progress.inc_length(area.size().y.into());
    atomic::write_with(&folder.stitched(), |file| {
        let outcome = RefCell::new(Ok(()));
        let mut png = stamp.writer(Sink { file, outcome: &outcome }, size)?;
        let (mut stream, mut rows) = (png.stream_writer_with_size(CHUNK_BYTES)?, 0_u32);
        mosaic::read_rows(folder, (MAX_ZOOM, area.clone()), side, |row| {
            stream.write_all(row)?;
            rows += 1;
            if rows.is_multiple_of(side) {
                progress.inc(1);
            }
            Ok(outcome.replace(Ok(()))?)
        })?;
        stream.finish()?;
        png.finish()?;
        Ok(outcome.into_inner()?)
    })
}

/// Keeps a failure to write aside. The streaming encoder panics on some and overlooks others.
struct Sink<'a> {
    file: &'a mut File,
    outcome: &'a RefCell<io::Result<()>>,
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(error) = self.file.write_all(bytes) {
            *self.outcome.borrow_mut() = Err(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
