//! One file in memory.

use std::{
    io::{Read, SeekFrom},
    path::Path,
};

use super::storage::{DiskStorage, Storage, StorageFile};
use crate::{Error, Result, limits, name::printable};

/// The bytes of one file, and its origin, by which errors name it.
#[derive(Clone)]
pub struct Source {
    origin: String,
    bytes: Vec<u8>,
}

impl Source {
    /// Wraps bytes that the caller already has.
    pub fn new(origin: impl std::fmt::Display, bytes: Vec<u8>) -> Self {
        Self { origin: printable(origin), bytes }
    }

    /// Reads a whole file from disk.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if it is not a plain file or cannot be read, and [`Error::Limit`] if it is
    /// longer than [`limits::FILE_BYTES`].
    pub fn from_disk(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_storage(&DiskStorage, path.as_ref())
    }

    pub(crate) fn from_storage(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let origin = printable(path.display());
        let (mut file, length) = open(storage, path)?;
        let capacity = Error::limit(&origin, "bytes", length, limits::FILE_BYTES)?;
        // One read, since each may be a request to a web host.
        let mut bytes = vec![0; capacity];
        file.read_exact(&mut bytes).map_err(Error::io(path))?;
        Ok(Self { origin, bytes })
    }

    /// Where the file came from: a path, or a name and the archive that holds it.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The whole content of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.origin, self.bytes.len())
    }
}

/// Opens a file at its start, and returns it with its length.
pub(crate) fn open(storage: &dyn Storage, path: &Path) -> Result<(Box<dyn StorageFile>, u64)> {
    let mut file = storage.open(path).map_err(Error::io(path))?;
    let length = file.seek(SeekFrom::End(0)).map_err(Error::io(path))?;
    file.rewind().map_err(Error::io(path))?;
    Ok((file, length))
}
