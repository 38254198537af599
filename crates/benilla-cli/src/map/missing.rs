//! Remembers the game files that an export drew stand-ins for, so that a rerun sees them turn up.
//!
//! Each is a small file that holds its name, which lets shards add to the list with no lock.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use benilla::data::{Files, Warning};

use crate::atomic;

pub struct Missing {
    folder: PathBuf,
}

impl Missing {
    pub fn of_export(root: &Path) -> Self {
        Self { folder: root.join(".missing") }
    }

    pub fn note(&self, warnings: &[Warning]) -> Result<()> {
        use Warning::{MissingFrame, MissingGroup, MissingModel, MissingTexture};
        for warning in warnings {
            if let MissingTexture(name) | MissingModel(name) | MissingGroup(name)
            | MissingFrame(name) = warning
            {
                // One spelling, whichever tile names it first.
                let fold =
                    |&byte: &u8| if byte == b'/' { b'\\' } else { byte.to_ascii_lowercase() };
                let name: Vec<_> = name.bytes().iter().map(fold).collect();
                let folder = &self.folder;
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot make {}", folder.display()))?;
                atomic::create(&folder.join(format!("{:08x}", crc32fast::hash(&name))), &name)?;
            }
        }
        Ok(())
    }

    /// The notes of the files that are there now.
    pub fn found(&self, files: &Files) -> Vec<PathBuf> {
        let notes = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let is_there = |name: Vec<u8>| files.contains(&name[..]).unwrap_or(false);
        notes.map(|note| note.path()).filter(|note| fs::read(note).is_ok_and(is_there)).collect()
    }

    /// Drops notes, once every tile has been drawn again. One that stays only costs time.
    pub fn forget(&self, notes: &[PathBuf]) {
        notes.iter().for_each(|note| _ = fs::remove_file(note));
    }

    /// Removes drafts, and the list itself if it is empty. Nobody may be adding to it.
    pub fn sweep(&self) {
        atomic::remove_drafts(&self.folder);
        _ = fs::remove_dir(&self.folder);
    }
}
