//! The tagged chunks that ADT, WDT, WDL and WMO files are made of.
//!
//! Real files have bytes after their last chunk, and last chunks that declare too much. Neither is
//! an error here. Each reader knows what it draws, and says whether that is all there.

use bytemuck::Pod;

use super::span::{CHUNK_HEADER_BYTES, ChunkHeader, FileSpan, Records, Tag};
use crate::{Error, Result, limits};

/// The chunks of a file or of another chunk.
pub(crate) struct Chunks<'a> {
    parent: FileSpan<'a>,
    list: Vec<(Tag, FileSpan<'a>)>,
    overrun: Option<Overrun>,
}

/// A last chunk that declares more bytes than are left.
struct Overrun {
    declared: usize,
    /// What to say if the missing bytes are needed.
    error: Error,
}

impl<'a> Chunks<'a> {
    /// The chunks of a whole file, whose first must be an MVER of `version`.
    pub fn of_file(file: FileSpan<'a>, format: &str, version: u32) -> Result<Self> {
        let found: u32 = file.read_chunk(b"MVER", 0)?;
        if found != version {
            let named = |version| format!("{format} version {version}");
            return Err(file.unsupported(named(found), named(version)));
        }
        Self::within(file)
    }

    /// Walks a run of chunks. The last is clamped to the end of `parent`.
    pub fn within(parent: FileSpan<'a>) -> Result<Self> {
        let mut chunks = Self { parent, list: Vec::new(), overrun: None };
        let mut offset = 0;
        while parent.bytes.len() - offset >= CHUNK_HEADER_BYTES {
            let header: ChunkHeader = parent.read("a chunk header", offset)?;
            let tag = header.tag();
            let declared = header.size as usize;
            let start = offset + CHUNK_HEADER_BYTES;
            let size = declared.min(parent.bytes.len() - start);
            offset = start + size;
            // Every tag of these formats starts with M. Anything else is padding or junk.
            if tag[0] != b'M' {
                continue;
            }
            parent.limit("chunks", chunks.list.len() + 1, limits::CHUNKS)?;
            chunks.list.push((tag, parent.chunk_data(tag, start, size)?));
            if let Err(error) = parent.chunk_data(tag, start, declared) {
                chunks.overrun = Some(Overrun { declared, error });
            }
        }
        Ok(chunks)
    }

    /// The data of every chunk with this tag.
    pub fn all(&self, tag: &Tag) -> impl Iterator<Item = FileSpan<'a>> {
        self.list.iter().filter(move |(found, _)| found == tag).map(|&(_, span)| span)
    }

    /// The data of the first chunk with this tag.
    pub fn find(&self, tag: &Tag) -> Option<FileSpan<'a>> {
        self.all(tag).next()
    }

    /// A chunk whose absence means the same as an empty one.
    pub fn optional(&self, tag: &Tag) -> FileSpan<'a> {
        self.find(tag).unwrap_or(self.parent.end().renamed_as_chunk(*tag))
    }

    /// The whole records in a chunk, or none if it is absent.
    pub fn records<T: Pod>(&self, tag: &Tag) -> Records<'a, T> {
        self.optional(tag).as_records()
    }

    pub fn require(&self, tag: &Tag) -> Result<FileSpan<'a>> {
        let absent = || self.ends_early(format!("it ends with no {} chunk", tag.escape_ascii()));
        self.find(tag).ok_or_else(absent)
    }

    /// The error for chunks that are missing at the end. It names the chunk that is cut, if any.
    pub fn ends_early(&self, problem: String) -> Error {
        self.overrun().cloned().unwrap_or_else(|| self.parent.end().damaged(problem))
    }

    /// If the last chunk declares more than is left, the error that says so.
    pub fn overrun(&self) -> Option<&Error> {
        self.overrun.as_ref().map(|overrun| &overrun.error)
    }

    /// Fails if the `tag` chunk declares its first `needed` bytes, and is cut off before their end.
    pub fn require_uncut(&self, tag: &Tag, needed: usize) -> Result<()> {
        let (Some(overrun), Some((last, earlier))) = (&self.overrun, self.list.split_last()) else {
            return Ok(());
        };
        let (last_tag, last_data) = last;
        let is_lost = last_tag == tag && last_data.bytes.len() < needed.min(overrun.declared);
        // Of two chunks with one tag, only the first is read.
        if is_lost && earlier.iter().all(|(other, _)| other != tag) {
            return Err(overrun.error.clone());
        }
        Ok(())
    }

    /// Fails if the `tag` chunk is cut off in the middle of a record of `size` bytes.
    pub fn require_whole_records(&self, tag: &Tag, size: usize) -> Result<()> {
        self.require_uncut(tag, self.optional(tag).bytes.len().next_multiple_of(size))
    }
}
