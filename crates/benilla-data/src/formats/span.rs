//! Bounds-checked reading, for every format.

use std::{
    cell::{Cell, OnceCell},
    fmt,
    marker::PhantomData,
};

use benilla_math::color::Rgb8;
use bytemuck::Pod;
use glam::Vec3;

use crate::{Error, Name, Result, Source, limits};

const _: () = assert!(cfg!(target_endian = "little"), "fields are read in the host's byte order");

/// A part of a file that knows where it is, so that any failure names the file and the place.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub file: &'a str,
    pub bytes: &'a [u8],
    place: Place,
    offset: usize,
}

#[derive(Clone, Copy)]
enum Place {
    Named(&'static str),
    /// The tag, in reading order.
    Chunk([u8; 4]),
}

/// The fields of a record whose size is known.
pub(crate) trait Fields {
    /// The field at `offset`, which is a constant of the format and need not be aligned.
    fn at<T: Pod>(&self, offset: usize) -> T;

    /// A 32-bit count, offset or index.
    fn long(&self, offset: usize) -> usize {
        self.at::<u32>(offset) as usize
    }

    /// A 16-bit count or index.
    fn short(&self, offset: usize) -> usize {
        self.at::<u16>(offset).into()
    }

    /// Floats that only shade, where junk is read as zero.
    fn finite<const N: usize>(&self, offset: usize) -> [f32; N] {
        let floats = std::array::from_fn(|i| self.at::<f32>(offset + 4 * i));
        floats.map(|float| if float.is_finite() { float } else { 0.0 })
    }

    /// A BGRA colour, without its alpha.
    fn color(&self, offset: usize) -> Rgb8 {
        let [b, g, r] = self.at(offset);
        Rgb8::new(r, g, b)
    }
}

impl<const N: usize> Fields for [u8; N] {
    #[inline]
    fn at<T: Pod>(&self, offset: usize) -> T {
        bytemuck::pod_read_unaligned(&self[offset..offset + size_of::<T>()])
    }
}

impl<'a> Span<'a> {
    pub fn new(source: &'a Source) -> Self {
        let place = Place::Named("the file");
        Self { file: source.origin(), bytes: source.bytes(), place, offset: 0 }
    }

    pub fn damaged(&self, problem: impl fmt::Display) -> Error {
        Error::Damaged {
            file: self.file.to_owned(),
            place: self.place.to_string(),
            offset: self.offset as u64,
            problem: problem.to_string(),
        }
    }

    pub fn unsupported(&self, found: impl fmt::Display, supported: impl fmt::Display) -> Error {
        let (found, supported) = (found.to_string(), supported.to_string());
        Error::Unsupported { file: self.file.to_owned(), found, supported }
    }

    /// Passes `count` through if it is within `limit`.
    pub fn limit(&self, what: &'static str, count: usize, limit: usize) -> Result<usize> {
        Error::limit(self.file, what, count as u64, limit)
    }

    /// Requires the first four bytes.
    pub fn expect_magic(&self, magic: &[u8; 4]) -> Result<()> {
        let start = self.part("the signature", 0, 4)?;
        if start.bytes != magic {
            let (found, magic) = (start.bytes.escape_ascii(), magic.escape_ascii());
            return Err(start.damaged(format_args!("it is \"{found}\", not \"{magic}\"")));
        }
        Ok(())
    }

    /// The `length` bytes at `offset`.
    pub fn part(&self, place: &'static str, offset: usize, length: usize) -> Result<Self> {
        self.cut(Place::Named(place), offset, length)
    }

    fn cut(&self, place: Place, offset: usize, length: usize) -> Result<Self> {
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

    /// One of this span's parts, lengthened to this span's end.
    pub fn rest_from(&self, part: Self) -> Self {
        Self { place: part.place, ..self.skip(part.offset - self.offset) }
    }

    /// At most the first `length` bytes, under a new name.
    pub fn named(&self, place: &'static str, length: usize) -> Self {
        let bytes = self.bytes.get(..length).unwrap_or(self.bytes);
        Self { bytes, place: Place::Named(place), ..*self }
    }

    /// The same bytes, named as the data of a `tag` chunk.
    pub fn renamed_as_chunk(&self, tag: [u8; 4]) -> Self {
        Self { place: Place::Chunk(tag), ..*self }
    }

    /// The record at `offset`.
    pub fn record<const N: usize>(
        &self,
        place: &'static str,
        offset: usize,
    ) -> Result<&'a [u8; N]> {
        Ok(&self.part(place, offset, N)?.records()[0])
    }

    /// The record at `offset`, which need not be aligned.
    pub fn read<T: Pod>(&self, place: &'static str, offset: usize) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.part(place, offset, size_of::<T>())?.bytes))
    }

    /// As many whole records as the span holds.
    pub fn as_records<T: Pod>(&self) -> Records<'a, T> {
        Records { span: *self, record: PhantomData }
    }

    /// As many whole records as there are.
    pub fn records<const N: usize>(&self) -> &'a [[u8; N]] {
        self.bytes.as_chunks().0
    }

    /// As many whole values as there are.
    pub fn values<T: Pod>(&self) -> impl ExactSizeIterator<Item = T> + Clone + use<'a, T> {
        self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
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

    /// The record of `N` bytes that another record refers to by its number.
    pub fn nth<const N: usize>(&self, index: usize) -> Result<&'a [u8; N]> {
        let records = self.records();
        let absent = || format!("entry {index} is wanted, and it has {}", records.len());
        records.get(index).ok_or_else(|| self.damaged(absent()))
    }

    /// Passes a vector through if it is finite, and no larger than a scene allows.
    pub fn position(&self, position: Vec3) -> Result<Vec3> {
        if !benilla_scene::limits::is_position(position) {
            return Err(self.damaged(format_args!("{position:?} is out of range")));
        }
        Ok(position)
    }

    /// The tag and the declared size of the chunk that starts at `offset`.
    pub fn chunk_header(&self, offset: usize) -> Result<([u8; 4], usize)> {
        let header = self.record::<8>("a chunk header", offset)?;
        Ok((header.at::<u32>(0).to_be_bytes(), header.at::<u32>(4) as usize))
    }

    /// The `length` bytes at `offset`, named as the data of a `tag` chunk.
    pub fn chunk_data(&self, tag: [u8; 4], offset: usize, length: usize) -> Result<Self> {
        self.cut(Place::Chunk(tag), offset, length)
    }

    /// The first `length` bytes of the `tag` chunk that starts at `offset`, whatever size it
    /// declares.
    pub fn chunk_at(&self, tag: &[u8; 4], offset: usize, length: usize) -> Result<Self> {
        let header = self.cut(Place::Chunk(*tag), offset, 8)?;
        let (found, _) = header.chunk_header(0)?;
        if found != *tag {
            return Err(header.damaged(format_args!("its tag is \"{}\"", found.escape_ascii())));
        }
        self.cut(Place::Chunk(*tag), offset + 8, length)
    }
}

/// A run of records of one type, which need not be aligned. Bytes after the last whole record are
/// ignored.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a, T> {
    pub span: Span<'a>,
    record: PhantomData<T>,
}

impl<'a, T: Pod> Records<'a, T> {
    pub fn len(&self) -> usize {
        self.span.bytes.len() / size_of::<T>()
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
pub(crate) struct Budget {
    what: &'static str,
    limit: usize,
    spent: Cell<usize>,
}

impl Budget {
    pub fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, spent: Cell::new(0) }
    }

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

    pub fn add(&self, flaw: Error) {
        self.0.get_or_init(|| flaw);
    }

    /// Fails with the first flaw, if there was one.
    pub fn check(&self) -> Result<()> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Chunk(tag) => write!(f, "chunk {}", tag.escape_ascii()),
        }
    }
}
