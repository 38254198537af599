//! Every picture of an export says what it was made from, so that a rerun knows which to keep.

use std::{
    fs::File,
    hash::Hasher,
    io::{Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::Result;
use benilla::{Adapter, Size};
use twox_hash::XxHash3_64;

use crate::picture::{self, SIGNATURE};

const KEYWORD: &str = "benilla";
/// The type and keyword of the stamp's chunk, which comes straight after the PNG's header.
const MARK: &[u8] = b"tEXtbenilla\0";
/// Where [`MARK`] is: after the signature, the header chunk and its own chunk's length.
const MARK_OFFSET: usize = 37;
/// The length of a stamp's text.
const DIGITS: usize = 16;
/// The bytes of a picture up to the end of its stamp.
pub const HEAD_BYTES: usize = MARK_OFFSET + MARK.len() + DIGITS;
/// The last chunk of a PNG.
const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
/// The two checksums that end the image data, and [`END`].
const TAIL_BYTES: usize = 8 + END.len();

/// Names a device and its driver, which decide the last bits of a tile's pixels.
///
/// The backend is no part of it, since both GPU backends draw the same bytes.
#[derive(Clone, Debug)]
pub struct AdapterId(pub Vec<u8>);

impl AdapterId {
    pub fn of(adapter: &Adapter) -> Self {
        Self(format!("{}\n{}\n", adapter.name, adapter.driver).into_bytes())
    }
}

/// A hash of what something was made from. A picture keeps its own in a text chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// The stamp of a picture that every run is to draw again.
    pub const PROVISIONAL: Self = Self(0);

    pub fn of(sources: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = XxHash3_64::new();
        hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
        for source in sources {
            hasher.write(&(source.as_ref().len() as u64).to_le_bytes());
            hasher.write(source.as_ref());
        }
        Self(hasher.finish())
    }

    pub fn bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    /// Starts a PNG that bears this stamp.
    pub fn writer<W: Write>(self, to: W, size: Size) -> Result<png::Writer<W>> {
        let mut encoder = picture::encoder(to, size);
        encoder.add_text_chunk(KEYWORD.into(), self.text())?;
        Ok(encoder.write_header()?)
    }

    /// Whether `path` is a whole PNG that bears this stamp.
    pub fn is_on(self, path: &Path) -> bool {
        digest(path).is_some_and(|digest| digest[..HEAD_BYTES].ends_with(self.text().as_bytes()))
    }

    fn text(self) -> String {
        format!("{:0DIGITS$x}", self.0)
    }
}

/// Whether a file that starts with `head` is a stamped picture, or what is left of a cut one.
pub fn is_stamped(head: &[u8]) -> bool {
    let mark = head.get(MARK_OFFSET..).unwrap_or_default();
    starts_like(head, SIGNATURE) && starts_like(mark, MARK)
}

/// Whether `bytes` and `start` agree as far as both go.
pub fn starts_like(bytes: &[u8], start: &[u8]) -> bool {
    bytes.starts_with(start) || start.starts_with(bytes)
}

/// The first and last bytes of a stamped picture: its stamp and its checksums, which stand for its
/// pixels. A missing or cut file has none.
pub fn digest(path: &Path) -> Option<Vec<u8>> {
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut ends = vec![0; HEAD_BYTES + TAIL_BYTES];
    file.read_exact(&mut ends[..HEAD_BYTES]).ok()?;
    file.seek(SeekFrom::End(-(TAIL_BYTES as i64))).ok()?;
    file.read_exact(&mut ends[HEAD_BYTES..]).ok()?;
    (is_stamped(&ends) && ends.ends_with(END)).then_some(ends)
}
