//! Bounds-checked reading, for every format.

use std::{
    cell::{Cell, OnceCell},
    fmt,
    marker::PhantomData,
};

use bytemuck::{Pod, Zeroable};

use crate::{Error, Name, Result, Source, limits};

const _: () = assert!(cfg!(target_endian = "little"), "fields are read in the host's byte order");

/// A part of a file that knows where it is, so that any failure names the file and the place.
#[derive(Clone, Copy)]
pub(crate) struct FileSpan<'a> {
    /// Where the file came from.
    pub file: &'a str,
    pub bytes: &'a [u8],
    place: SpanName,
    /// Where the bytes start in the file.
    offset: usize,
}

/// What an error calls a span.
#[derive(Clone, Copy)]
enum SpanName {
    Named(&'static str),
    Chunk(Tag),
}

/// The start of a tagged chunk.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ChunkHeader {
    reversed_tag: [u8; 4],
    /// The bytes of data that the chunk declares.
    pub size: u32,
}

pub(crate) const CHUNK_HEADER_BYTES: usize = size_of::<ChunkHeader>();

/// The four letters that name a chunk, in reading order.
pub(crate) type Tag = [u8; 4];

impl ChunkHeader {
    pub fn tag(mut self) -> Tag {
        self.reversed_tag.reverse();
        self.reversed_tag
    }
}

impl<'a> FileSpan<'a> {
    pub fn new(source: &'a Source) -> Self {
        let place = SpanName::Named("the file");
        Self { file: source.origin(), bytes: source.bytes(), place, offset: 0 }
    }

    /// The error that says what is wrong with this span.
    pub fn damaged(&self, problem: impl fmt::Display) -> Error {
        Error::Damaged {
            file: self.file.to_owned(),
            place: self.place.to_string(),
            offset: self.offset as u64,
            problem: problem.to_string(),
        }
    }

    /// The error for a file of another format or version.
    pub fn unsupported(&self, found: impl fmt::Display, supported: impl fmt::Display) -> Error {
        Error::Unsupported {
            file: self.file.to_owned(),
            found: found.to_string(),
            supported: supported.to_string(),
        }
    }

    /// Passes `count` through if it is within `limit`.
    pub fn limit(&self, what: &'static str, count: usize, limit: usize) -> Result<usize> {
        Error::limit(self.file, what, count as u64, limit)
    }

    /// Fails unless the span starts with `magic`.
    pub fn expect_magic(&self, magic: &[u8; 4]) -> Result<()> {
        let start = self.part("the signature", 0, 4)?;
        if start.bytes != magic {
            let found = start.bytes.escape_ascii();
            let magic = magic.escape_ascii();
            return Err(start.damaged(format_args!("it is \"{found}\", not \"{magic}\"")));
        }
        Ok(())
    }

    /// The `length` bytes at `offset`.
    pub fn part(&self, place: &'static str, offset: usize, length: usize) -> Result<Self> {
        self.cut(SpanName::Named(place), offset, length)
    }

    fn cut(&self, place: SpanName, offset: usize, length: usize) -> Result<Self> {
        let rest = self.bytes.get(offset..).unwrap_or_default();
        let part = Self { place, offset: self.offset.saturating_add(offset), ..*self };
        match rest.get(..length) {
            Some(bytes) => Ok(Self { bytes, ..part }),
            None => Err(part.damaged(format_args!(
                "it needs {length} bytes, and {} has {} left",
                self.place,
                rest.len()
            ))),
        }
    }

    /// Everything from `offset` on, under the same name.
    pub fn skip(&self, offset: usize) -> Self {
        let bytes = self.bytes.get(offset..).unwrap_or_default();
        Self { bytes, offset: self.offset.saturating_add(offset), ..*self }
    }

    /// The empty span at this span's end.
    pub fn end(&self) -> Self {
        self.skip(self.bytes.len())
    }

    /// One of this span's parts, lengthened to this span's end.
    pub fn rest_from(&self, part: Self) -> Self {
        Self { place: part.place, ..self.skip(part.offset - self.offset) }
    }

    /// At most the first `length` bytes, under a new name.
    pub fn named(&self, place: &'static str, length: usize) -> Self {
        let bytes = self.bytes.get(..length).unwrap_or(self.bytes);
        Self { bytes, place: SpanName::Named(place), ..*self }
    }

    /// The same bytes, named as the data of a `tag` chunk.
    pub fn renamed_as_chunk(&self, tag: Tag) -> Self {
        Self { place: SpanName::Chunk(tag), ..*self }
    }

    /// The record at `offset`, which need not be aligned.
    pub fn read<T: Pod>(&self, place: &'static str, offset: usize) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.part(place, offset, size_of::<T>())?.bytes))
    }

    /// As many whole records as the span holds.
    pub fn as_records<T: Pod>(&self) -> Records<'a, T> {
        Records { span: *self, record: PhantomData }
    }

    /// The name at `offset`, which ends at a NUL or with the span.
    pub fn name(&self, offset: usize) -> Result<Name> {
        let Some(rest) = self.bytes.get(offset..) else {
            let length = self.bytes.len();
            return Err(
                self.damaged(format_args!("a name starts {offset} bytes into its {length}"))
            );
        };
        let searched = rest.iter().take(limits::NAME_BYTES + 1);
        let length = searched.take_while(|&&byte| byte != 0).count();
        Ok(rest[..self.limit("bytes in a name", length, limits::NAME_BYTES)?].into())
    }

    /// The `length` bytes at `offset`, named as the data of a `tag` chunk.
    pub fn chunk_data(&self, tag: Tag, offset: usize, length: usize) -> Result<Self> {
        self.cut(SpanName::Chunk(tag), offset, length)
    }

    /// The first `length` bytes of the `tag` chunk that starts at `offset`, whatever size it
    /// declares.
    pub fn chunk_at(&self, tag: &Tag, offset: usize, length: usize) -> Result<Self> {
        let header = self.chunk_data(*tag, offset, CHUNK_HEADER_BYTES)?;
        let found = header.read::<ChunkHeader>("a chunk header", 0)?.tag();
        if found != *tag {
            return Err(header.damaged(format_args!("its tag is \"{}\"", found.escape_ascii())));
        }
        self.chunk_data(*tag, offset + CHUNK_HEADER_BYTES, length)
    }

    /// The record at the start of the `tag` chunk at `offset`, whatever size that declares.
    pub fn read_chunk<T: Pod>(&self, tag: &Tag, offset: usize) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.chunk_at(tag, offset, size_of::<T>())?.bytes))
    }
}

/// A run of records of one type, which need not be aligned. Bytes after the last whole record are
/// ignored.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, T> {
    pub span: FileSpan<'a>,
    record: PhantomData<T>,
}

impl<'a, T: Pod> Records<'a, T> {
    pub fn len(&self) -> usize {
        self.span.bytes.len() / size_of::<T>()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The span from record `index` on, so that an error can name that record's offset.
    pub fn place_of(&self, index: usize) -> FileSpan<'a> {
        self.span.skip(index * size_of::<T>())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        self.span.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        let record = self.span.bytes.chunks_exact(size_of::<T>()).nth(index)?;
        Some(bytemuck::pod_read_unaligned(record))
    }

    /// The record that another record refers to by its index. It is an error if there is none.
    #[inline]
    pub fn require(&self, index: usize) -> Result<T> {
        self.get(index).ok_or_else(|| {
            self.span.damaged(format_args!("entry {index} is wanted, and it has {}", self.len()))
        })
    }

    /// The `count` records from `first` on. An error calls them `place`.
    pub fn part(&self, place: &'static str, first: usize, count: usize) -> Result<Self> {
        let offset = first.saturating_mul(size_of::<T>());
        Ok(self.span.part(place, offset, count.saturating_mul(size_of::<T>()))?.as_records())
    }
}

/// A limit on a total that grows as a file is read.
pub(crate) struct RunningLimit {
    what: &'static str,
    limit: usize,
    spent: Cell<usize>,
}

impl RunningLimit {
    pub fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, spent: Cell::new(0) }
    }

    /// Adds to the total. Past the limit, the error names `file`.
    pub fn spend(&self, file: &str, count: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(count));
        Error::limit(file, self.what, self.spent.get() as u64, self.limit)?;
        Ok(())
    }
}

/// The first flaw that cost a file one of its drawn parts. The rest of the file is still used.
#[derive(Default)]
pub(crate) struct Flaws(OnceCell<Error>);

impl Flaws {
    /// Returns the part, or notes why it is lost.
    pub fn note<T>(&self, part: Result<T>) -> Option<T> {
        part.map_err(|error| self.add(error)).ok()
    }

    /// Notes a flaw, unless there has been one already.
    pub fn add(&self, flaw: Error) {
        self.0.get_or_init(|| flaw);
    }

    /// Fails with the first flaw, if there was one.
    pub fn check(&self) -> Result<()> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

impl fmt::Display for SpanName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Chunk(tag) => write!(f, "chunk {}", tag.escape_ascii()),
        }
    }
}
