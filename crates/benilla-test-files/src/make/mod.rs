//! Writers of small game files. They share no code with the readers.

pub mod clutter;
pub mod land;
pub mod m2;
#[cfg(feature = "archives")]
mod mpq;
pub mod terrain;
pub mod units;
pub mod wmo;

use std::{fs, sync::Arc};

use benilla_data::{Files, Source};
use bytemuck::Pod;
#[cfg(feature = "archives")]
pub use mpq::{ENCRYPTED, IMPLODED, KEY_BY_PLACE, archive, edit_blocks, encrypt};
use tempfile::TempDir;

/// Writes fields into a record.
pub trait Put: Sized {
    /// Overwrites the bytes at `offset` with `value`.
    fn put<T: Pod>(self, offset: usize, value: T) -> Self;
}

impl Put for Vec<u8> {
    fn put<T: Pod>(mut self, offset: usize, value: T) -> Self {
        self[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        self
    }
}

/// The bytes of some plain values.
pub fn bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

/// A tagged chunk. Tags are stored reversed.
pub fn chunk(tag: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [&bytes(&[u32::from_be_bytes(*tag), data.len() as u32]), data].concat()
}

/// Where the header of the first `tag` chunk is.
pub fn find(file: &[u8], tag: &[u8; 4]) -> usize {
    file.windows(4).position(|found| found.iter().rev().eq(tag)).unwrap()
}

/// A block of NUL-ended names, and the offset of each.
pub fn names<'a>(list: impl IntoIterator<Item = &'a str>) -> (Vec<u8>, Vec<u32>) {
    let mut block = Vec::new();
    let mut offsets = Vec::new();
    for name in list {
        offsets.push(block.len() as u32);
        block.extend(name.bytes().chain([0]));
    }
    (block, offsets)
}

/// A file in memory, called `made.file`.
pub fn source(bytes: Vec<u8>) -> Source {
    Source::new("made.file", bytes)
}

/// A BLP2 whose palette entry n is blue n, green 2, red 3.
pub fn blp(kind: u8, alpha: [u8; 2], size: [u32; 2], levels: &[Vec<u8>]) -> Vec<u8> {
    let mut file = vec![0; 148].put(0, *b"BLP2").put(4, 1_u32).put(12, size);
    file = file.put(8, [kind, alpha[0], alpha[1], 1]);
    file.extend((0..=255).flat_map(|n| [n, 2, 3, 77]));
    for (n, level) in levels.iter().enumerate() {
        let offset = file.len() as u32;
        file = file.put(20 + 4 * n, offset).put(84 + 4 * n, level.len() as u32);
        file.extend(level);
    }
    file
}

/// A BLP2 of one texel.
pub fn plain_blp([r, g, b, a]: [u8; 4]) -> Vec<u8> {
    blp(3, [8, 0], [1, 1], &[vec![b, g, r, a]])
}

/// A 32-bit TGA of one column, bottom row first.
pub fn tga(bgra: &[[u8; 4]]) -> Vec<u8> {
    let header = vec![0; 18].put(2, 2_u8).put(12, [1, bgra.len() as u16]).put(16, [32_u8, 8]);
    [header, bytes(bgra)].concat()
}

/// A DBC table of 32-bit `cells`, row by row.
pub fn dbc(columns: u32, cells: &[u32], strings: &[u8]) -> Vec<u8> {
    let header = [cells.len() as u32 / columns, columns, 4 * columns, strings.len() as u32];
    [b"WDBC", &bytes(&header)[..], &bytes(cells), strings].concat()
}

/// Named files as game data, with nothing on disk.
pub fn in_memory(files: impl IntoIterator<Item = (String, impl Into<Arc<[u8]>>)>) -> Files {
    files.into_iter().fold(Files::default(), |files, (name, bytes)| files.with(name, bytes))
}

/// A temporary folder, with a space and a letter beyond ASCII in its path.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self::new()
    }
}

impl Folder {
    /// Makes an empty folder, which is removed when it is dropped.
    pub fn new() -> Self {
        Self(TempDir::with_prefix("benilla dätä ").unwrap())
    }

    /// The path of a file in the folder.
    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folders that it needs.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Opens the folder as game data.
    pub fn files(&self) -> Files {
        Files::open(self.0.path()).unwrap()
    }
}
