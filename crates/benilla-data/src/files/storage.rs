//! Where the bytes of game files come from: a disk, memory, or a host's own storage.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs,
    io::{self, Cursor, Read, Seek},
    ops::Bound,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A tree of folders and files that [`Files`](crate::Files) can read a game from.
///
/// [`DiskStorage`] and [`MemoryStorage`] are provided. Implement it for anything else, such as the
/// files that a browser was given. The only paths asked for are the folder that was opened, and
/// that folder joined with names that [`list`](Self::list) returned, so letter case is not the
/// storage's concern. Each folder is listed at most once, when it is first searched.
pub trait Storage: Send + Sync {
    /// Lists the files and folders directly inside `folder`, in any order.
    ///
    /// # Errors
    ///
    /// If there is no such folder, or it cannot be read.
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>>;

    /// Opens a file. An archive stays open, and is read in pieces: its two tables at once, and
    /// each file in it when that is wanted.
    ///
    /// # Errors
    ///
    /// If there is no such file, or it cannot be read.
    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>>;

    /// The path of a folder with its links followed, by which a search of every folder knows that
    /// a link has led it back. The default suits a storage that has no links.
    fn resolve(&self, folder: &Path) -> PathBuf {
        folder.to_owned()
    }
}

/// An open file of a [`Storage`]: anything that can be read from any position.
pub trait StorageFile: Read + Seek + Send {}

impl<T: Read + Seek + Send> StorageFile for T {}

/// A file or folder that [`Storage::list`] found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StorageEntry {
    /// The entry's name, without the folder that it is in.
    pub name: OsString,
    /// Whether the entry is a file or a folder.
    pub kind: EntryKind,
}

/// Whether a [`StorageEntry`] is a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    /// A plain file.
    File,
    /// A folder.
    Folder,
    /// A pipe, a device or a broken link.
    Other,
}

/// The operating system's files, as a [`Storage`]. Symbolic links are followed.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskStorage;

impl Storage for DiskStorage {
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let kind = kind_on_disk(&entry).unwrap_or(EntryKind::Other);
            entries.push(StorageEntry { name: entry.file_name(), kind });
        }
        Ok(entries)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>> {
        // A pipe or a device might never end, and opening a pipe can block.
        if !fs::metadata(file)?.is_file() {
            return Err(io::Error::other("not a plain file"));
        }
        Ok(Box::new(fs::File::open(file)?))
    }

    fn resolve(&self, folder: &Path) -> PathBuf {
        folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
    }
}

fn kind_on_disk(entry: &fs::DirEntry) -> io::Result<EntryKind> {
    let mut file_type = entry.file_type()?;
    if file_type.is_symlink() {
        file_type = fs::metadata(entry.path())?.file_type();
    }
    Ok(if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::Other
    })
}

/// Files held in memory, as a [`Storage`]. They may be loose files or whole archives.
///
/// ```
/// use benilla_data::{Files, MemoryStorage};
///
/// let mut storage = MemoryStorage::default();
/// storage.insert("dropped/Tileset/Grass.blp", *b"BLP2");
/// let files = Files::open_in(storage, "dropped")?;
/// assert_eq!(files.require(r"TILESET\grass.blp")?.bytes(), b"BLP2");
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct MemoryStorage {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl MemoryStorage {
    /// Adds or replaces a file. The folders in its path come to exist with it.
    pub fn insert(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) {
        self.files.insert(path.into(), bytes.into());
    }
}

impl Storage for MemoryStorage {
    fn list(&self, folder: &Path) -> io::Result<Vec<StorageEntry>> {
        let mut entries = BTreeSet::new();
        // Paths sort by their components, so all that lies in a folder directly follows it.
        for (path, _) in self.files.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded)) {
            let Ok(inside) = path.strip_prefix(folder) else { break };
            let mut components = inside.iter();
            let Some(name) = components.next() else { continue };
            let kind = match components.next() {
                Some(_) => EntryKind::Folder,
                None => EntryKind::File,
            };
            entries.insert(StorageEntry { name: name.to_owned(), kind });
        }
        if entries.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(entries.into_iter().collect())
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn StorageFile>> {
        let bytes = self.files.get(file).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(Arc::clone(bytes))))
    }
}

impl std::fmt::Debug for MemoryStorage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}
