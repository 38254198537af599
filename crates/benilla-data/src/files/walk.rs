//! Finds every loose file below a folder.

use std::path::PathBuf;

use super::folder::FileNode;
use crate::{Error, Name, Result, limits, name::printable};

/// A search of the folders that a [`Files`](crate::Files) has opened.
#[derive(Default)]
pub(super) struct FolderWalk {
    /// The name of each file, from the folder at which its search began.
    pub names: Vec<Name>,
    /// The folders that could not be listed.
    pub errors: Vec<Error>,
    /// The folders that are not entered, with their links resolved: those above the present one,
    /// and those at which another search began.
    closed: Vec<PathBuf>,
    /// The files and folders met so far.
    entries: u64,
}

impl FolderWalk {
    /// Adds the files below `root`. A later search leaves out that folder.
    pub fn search(&mut self, root: &FileNode) -> Result<()> {
        self.closed.push(root.resolved_path());
        self.enter(root, &[])
    }

    /// Adds the files below `folder`, whose names begin with `prefix`.
    fn enter(&mut self, folder: &FileNode, prefix: &[u8]) -> Result<()> {
        let listing = match folder.listing() {
            Ok(listing) => listing,
            Err(error) => {
                self.errors.push(error);
                return Ok(());
            }
        };
        let mut entries: Vec<_> = listing.values().flatten().collect();
        entries.sort_by_key(|entry| &entry.path);
        self.entries += entries.len() as u64;
        let origin = printable(folder.path.display());
        Error::limit(&origin, "files and folders", self.entries, limits::LISTED_FILES)?;

        for entry in entries {
            let own_name = entry.path.file_name().unwrap_or_default().as_encoded_bytes();
            let name = [prefix, own_name].concat();
            if name.len() > limits::NAME_BYTES {
                continue;
            }
            if entry.is_file() {
                self.names.push(name[..].into());
            } else if entry.is_folder() {
                let resolved = entry.resolved_path();
                if !self.closed.contains(&resolved) {
                    self.closed.push(resolved);
                    self.enter(entry, &[&name[..], b"\\"].concat())?;
                    self.closed.pop();
                }
            }
        }
        Ok(())
    }
}
