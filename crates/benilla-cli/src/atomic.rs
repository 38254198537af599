//! Files that appear whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result};
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".benilla-draft-";
/// Windows' `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`, which it gives for a file in use.
const IN_USE: [i32; 2] = [5, 32];

/// Writes `bytes` to `path`, which keeps its earlier content if that fails or is killed.
///
/// The caller must have checked that whatever is there may be replaced.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Like [`write()`], for content that `fill` writes piece by piece.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let replace = || match fs::metadata(path) {
        // A device or a pipe, such as /dev/stdout, must stay what it is.
        Ok(earlier) if !earlier.is_file() => fill(&mut File::create(path)?),
        Ok(earlier) => {
            let target = path.canonicalize()?;
            let draft = draft(&target, fill)?;
            draft.as_file().sync_data()?;
            // Some file systems have no permissions to keep.
            _ = draft.as_file().set_permissions(earlier.permissions());
            rename(draft, &target)
        }
        Err(_) => rename(draft(path, fill)?, path),
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Puts a draft in the place of `path`.
fn rename(draft: NamedTempFile, path: &Path) -> Result<()> {
    // Unlike tempfile's `persist`, std's `rename` replaces a file that is open on Windows, provided
    // that whoever opened it allows deletion.
    fs::rename(draft.into_temp_path(), path).map_err(|error| {
        if cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE.contains(&code)) {
            Error::new(error)
                .context("it is read-only, or open in a program that must close it first")
        } else {
            Error::new(error)
        }
    })
}

/// Up to `length` bytes from the start of a file.
pub fn read_start(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Writes `bytes` to `path` unless something is there, and says whether it did.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let create = || match draft(path, |file| Ok(file.write_all(bytes)?))?.persist_noclobber(path) {
        Ok(_) => anyhow::Ok(true),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error.into()),
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}

/// Has `fill` write a file under the first of `paths` that nothing has. They are in one folder.
pub fn create_first(
    mut paths: impl Iterator<Item = PathBuf>,
    fill: impl FnOnce(&mut File) -> Result<()>,
) -> Result<PathBuf> {
    let mut path = paths.next().context("there is no name to write to")?;
    let failure = |path: &Path| format!("cannot write {}", path.display());
    let mut draft = draft(&path, fill).with_context(|| failure(&path))?;
    loop {
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(other) => return Err(other.error).context(failure(&path)),
        }
        path = paths.next().context("every name is taken")?;
    }
}

/// Removes the drafts that killed processes left in `folder`. Nobody may be writing there.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes a folder, and those above it, unless they are there.
pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A filled file beside `path`, which is deleted if dropped.
fn draft(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<NamedTempFile> {
    // `create_new` gives the usual permissions, where tempfile's own would shut out a web server.
    let new = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(path), new)?;
    fill(draft.as_file_mut())?;
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_earlier_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.png");
        write(&path, b"earlier").unwrap();
        let failure = write_with(&path, |file| {
            file.write_all(b"half")?;
            Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
        });
        assert!(failure.unwrap_err().to_string().contains("out.png"));
        assert!(!create(&path, b"later").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
