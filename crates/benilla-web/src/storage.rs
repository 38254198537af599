//! The worker's `Folder`, as a storage of game files.

use std::{
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use benilla::data::{MemoryStorage, Storage, StorageEntry, StorageFile};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The class of ts/worker/folder.ts.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Folder")]
    pub type Folder;

    #[wasm_bindgen(method)]
    fn paths(this: &Folder) -> Vec<String>;

    #[wasm_bindgen(method, catch)]
    fn size(this: &Folder, path: &str) -> Result<f64, js_sys::Error>;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Folder, path: &str, start: f64, end: f64) -> Result<Uint8Array, js_sys::Error>;
}

pub struct FolderStorage {
    folder: Folder,
    /// What messages call the folder. Every path that is asked for starts with it.
    root: PathBuf,
    /// An empty file at each path, to list the folders by.
    tree: MemoryStorage,
}

impl FolderStorage {
    pub fn new(folder: Folder, root: &Path) -> Self {
        let mut tree = MemoryStorage::default();
        for path in folder.paths() {
            tree.insert(root.join(path), []);
        }
        Self { folder, root: root.to_owned(), tree }
    }
}

impl Storage for FolderStorage {
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>> {
        self.tree.list(folder)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>> {
        let inside = file.strip_prefix(&self.root).map_err(io::Error::other)?;
        let path = inside.to_string_lossy().into_owned();
        let size = self.folder.size(&path).map_err(to_io_error)? as u64;
        Ok(Box::new(OpenFile { folder: self.folder.clone(), path, size, position: 0 }))
    }
}

struct OpenFile {
    folder: Folder,
    path: String,
    size: u64,
    position: u64,
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.size.saturating_sub(self.position).min(buffer.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let end = self.position + length;
        let bytes = self.folder.read(&self.path, self.position as f64, end as f64);
        bytes.map_err(to_io_error)?.copy_to(&mut buffer[..length as usize]);
        self.position = end;
        Ok(length as usize)
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn to_io_error(error: js_sys::Error) -> io::Error {
    io::Error::other(String::from(error.message()))
}
