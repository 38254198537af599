//! Finds loose files in any letter case.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use rustc_hash::FxHashMap;

use super::source::Source;
use super::storage::{EntryKind, Storage};
use crate::{Error, Result, name::decode};

/// A file or folder in a [`Storage`]. A folder is listed once, when it is first searched.
///
/// A search only ever steps to a listed entry, so no name (`..`, `C:`, `/etc`) leads out of it.
pub(crate) struct FileNode {
    pub path: PathBuf,
    kind: EntryKind,
    storage: Arc<dyn Storage>,
    children: OnceLock<Result<Listing>>,
}

/// A folder's entries, by lower-case name. Unpacking tools often leave both `World` and `WORLD`.
type Listing = FxHashMap<String, Vec<FileNode>>;

impl FileNode {
    /// The folder at which searches start.
    pub fn root(storage: Arc<dyn Storage>, path: &Path) -> Arc<Self> {
        let path = path.to_owned();
        Arc::new(Self { path, kind: EntryKind::Folder, storage, children: OnceLock::new() })
    }

    /// The same file or folder, not yet listed.
    pub fn unlisted(&self) -> Self {
        let storage = Arc::clone(&self.storage);
        Self { path: self.path.clone(), kind: self.kind, storage, children: OnceLock::new() }
    }

    pub fn is_file(&self) -> bool {
        self.kind == EntryKind::File
    }

    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }

    pub fn resolved_path(&self) -> PathBuf {
        self.storage.resolve(&self.path)
    }

    pub fn read(&self) -> Result<Source> {
        Source::from_storage(&*self.storage, &self.path)
    }

    pub fn listing(&self) -> Result<&Listing> {
        self.children.get_or_init(|| self.list()).as_ref().map_err(Error::clone)
    }

    fn list(&self) -> Result<Listing> {
        let mut entries = self.storage.list(&self.path).map_err(Error::io(&self.path))?;
        entries.sort();
        let mut listing = Listing::default();
        for entry in entries {
            let name = lower_case(entry.name.as_encoded_bytes());
            if is_system_file(&name) {
                continue;
            }
            listing.entry(name).or_default().push(Self {
                path: self.path.join(entry.name),
                kind: entry.kind,
                storage: Arc::clone(&self.storage),
                children: OnceLock::new(),
            });
        }
        Ok(listing)
    }

    /// Every entry that the path `parts` leads to from this folder.
    pub fn find(&self, parts: &[&[u8]]) -> Result<Vec<&Self>> {
        let mut found = vec![self];
        for part in parts {
            let name = lower_case(part);
            for node in std::mem::take(&mut found) {
                if node.is_folder() {
                    found.extend(node.listing()?.get(&name).into_iter().flatten());
                }
            }
        }
        Ok(found)
    }

    pub fn find_file(&self, parts: &[&[u8]]) -> Result<Option<&Self>> {
        Ok(self.find(parts)?.into_iter().find(|node| node.is_file()))
    }
}

impl std::fmt::Debug for FileNode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

/// Whether an operating system left this in a folder. macOS writes a `._x.blp` beside each `x.blp`
/// on other file systems and in zip files.
fn is_system_file(name: &str) -> bool {
    const NAMES: [&str; 5] = [".ds_store", "__macosx", "thumbs.db", "desktop.ini", ".directory"];
    name.starts_with("._") || name.ends_with(":zone.identifier") || NAMES.contains(&name)
}

fn lower_case(name: &[u8]) -> String {
    decode(name).to_lowercase()
}
