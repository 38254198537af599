//! One file in memory.

use std::{fs, io, path::Path};

use crate::{Error, Result, limits, name::printable};

/// The bytes of a file, and the origin that errors about it give.
#[derive(Clone)]
pub struct Source {
    origin: String,
    bytes: Vec<u8>,
}

impl Source {
    /// Bytes that the caller already has.
    pub fn new(origin: impl std::fmt::Display, bytes: Vec<u8>) -> Self {
        Self { origin: printable(origin), bytes }
    }

    /// Reads a file on disk.
    pub fn from_disk(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let origin = printable(path.display());
        Error::limit(&origin, "bytes", length(path)?, limits::FILE_BYTES)?;
        Ok(Self { origin, bytes: fs::read(path).map_err(Error::io(path))? })
    }

    /// A path on disk, or a name and the archive that holds it.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The whole content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({} bytes)", self.origin, self.bytes.len())
    }
}

/// The length of a plain file. A pipe or a device might never end, so it is refused.
pub(crate) fn length(path: &Path) -> Result<u64> {
    let plain = |metadata: fs::Metadata| {
        metadata.is_file().then_some(metadata.len()).ok_or(io::Error::other("not a plain file"))
    };
    fs::metadata(path).and_then(plain).map_err(Error::io(path))
}
