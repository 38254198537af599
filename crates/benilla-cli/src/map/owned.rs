//! The files that an export knows it wrote. It replaces and removes no others.

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};

use super::stamp;
use crate::atomic;

/// The first line of every list of a tile's inputs. JSON follows it.
pub const INPUTS_HEADER: &[u8] = b"benilla inputs 1\n";
/// The first line of every shard's note. The name of its adapter follows it.
pub const SHARD_HEADER: &[u8] = b"benilla shard 1\n";

/// A kind of file that an export writes, which is recognised by its first bytes.
#[derive(Clone, Copy, Debug)]
pub enum FileKind {
    Picture,
    Inputs,
    ShardNote,
}

impl FileKind {
    /// Whether `path` is such a file, whole or cut short. A link never is.
    pub fn is_at(self, path: &Path) -> bool {
        if !fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file()) {
            return false;
        }
        atomic::read_start(path, stamp::HEAD_BYTES).is_ok_and(|head| match self {
            Self::Picture => stamp::is_stamped(&head),
            Self::Inputs => stamp::starts_like(&head, INPUTS_HEADER),
            Self::ShardNote => stamp::starts_like(&head, SHARD_HEADER),
        })
    }

    /// Refuses a path that holds anything else.
    pub fn check(self, path: &Path) -> Result<()> {
        let is_free = fs::symlink_metadata(path).is_err_and(|e| e.kind() == ErrorKind::NotFound);
        ensure!(
            is_free || self.is_at(path),
            "cannot write {}: this export did not write what is there. Move it away and rerun",
            path.display()
        );
        Ok(())
    }

    /// Makes ready to write `path`: checks it, and makes its folder.
    pub fn prepare(self, path: &Path) -> Result<()> {
        atomic::make_folder(atomic::folder_of(path))?;
        self.check(path)
    }

    /// Writes such a file. One that would come out the same is left untouched.
    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.prepare(path)?;
        if fs::read(path).is_ok_and(|earlier| earlier == bytes) {
            return Ok(());
        }
        atomic::write(path, bytes)
    }

    /// Removes `path` if it is such a file.
    pub fn remove(self, path: &Path) -> Result<()> {
        if self.is_at(path) {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}
