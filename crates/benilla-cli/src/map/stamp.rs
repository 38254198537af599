//! Every picture of an export says what it was made from, so that a rerun knows which to keep.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::Result;
use benilla::Size;

use crate::picture;

const KEYWORD: &str = "benilla";
/// The last chunk of a PNG.
const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";

/// A checksum of a picture's sources, kept in a text chunk of the PNG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<u32>);

/// The two checksums that end the image data of a whole PNG.
pub type Digest = [u8; 8];

impl Stamp {
    /// For a picture that every run is to draw again.
    pub const PROVISIONAL: Self = Self(None);

    pub fn of(sources: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
        sources.into_iter().for_each(|source| hasher.update(source.as_ref()));
        Self(Some(hasher.finalize()))
    }

    /// Starts a PNG that bears it.
    pub fn writer<W: Write>(self, to: W, size: Size) -> Result<png::Writer<W>> {
        let mut encoder = picture::encoder(to, size);
        encoder.add_text_chunk(KEYWORD.into(), self.text())?;
        Ok(encoder.write_header()?)
    }

    /// Whether `path` is a whole PNG that bears it.
    pub fn is_on(self, path: &Path) -> bool {
        let open = || png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok();
        digest(path).and_then(|_| open()).is_some_and(|png| {
            let texts = &png.info().uncompressed_latin1_text;
            texts.iter().any(|chunk| chunk.keyword == KEYWORD && chunk.text == self.text())
        })
    }

    fn text(self) -> String {
        self.0.map_or("provisional".into(), |sum| format!("{sum:08x}"))
    }
}

/// Stands for the pixels of a PNG without reading them. A missing or cut file has none.
pub fn digest(path: &Path) -> Option<Digest> {
    let (mut file, mut tail) = (File::open(path).ok()?, [0; size_of::<Digest>() + END.len()]);
    file.seek(SeekFrom::End(-(tail.len() as i64))).ok()?;
    file.read_exact(&mut tail).ok()?;
    tail.strip_suffix(END)?.try_into().ok()
}
