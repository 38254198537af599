//! Writes a picture of an export a row at a time, so that it is never whole in memory.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, Write},
    path::Path,
};

use anyhow::Result;
use benilla::Size;

use super::{owned::FileKind, stamp::Stamp};
use crate::atomic;

const CHUNK_BYTES: usize = 1 << 16;

/// Writes the picture whose rows of RGBA bytes `fill` passes to its argument, from the top.
pub fn write_rows(
    path: &Path,
    size: Size,
    stamp: Stamp,
    fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
) -> Result<()> {
    FileKind::Picture.prepare(path)?;
    atomic::write_with(path, |file| {
        let outcome = RefCell::new(Ok(()));
        let mut png = stamp.writer(DeferredErrors { file, outcome: &outcome }, size)?;
        let mut stream = png.stream_writer_with_size(CHUNK_BYTES)?;
        fill(&mut |row| {
            stream.write_all(row)?;
            Ok(outcome.replace(Ok(()))?)
        })?;
        stream.finish()?;
        png.finish()?;
        Ok(outcome.into_inner()?)
    })
}

/// A writer that stores its errors in `outcome` instead of returning them. The streaming encoder
/// panics on some errors and overlooks others.
struct DeferredErrors<'a> {
    file: &'a mut File,
    outcome: &'a RefCell<io::Result<()>>,
}

impl Write for DeferredErrors<'_> {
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
