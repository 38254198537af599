//! Loose files, found in any letter case.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use rustc_hash::FxHashMap;

use crate::{Error, Result, name::decode};

/// A file or folder on disk. A folder is listed once, when it is first searched.
///
/// A search only ever steps to a listed entry, so no name (`..`, `C:`, `/etc`) leads out of it.
#[derive(Debug)]
pub(crate) struct Entry {
    pub path: PathBuf,
    children: OnceLock<Result<Listing>>,
}

/// By lower-case name. Unpacking tools often leave both `World` and `WORLD`.
type Listing = FxHashMap<String, Vec<Entry>>;

impl Entry {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), children: OnceLock::new() }
    }

    pub fn listing(&self) -> Result<&Listing> {
        let list = || {
            let entries = fs::read_dir(&self.path)?.map(|entry| Ok(entry?.file_name()));
            let mut names = entries.collect::<std::io::Result<Vec<_>>>()?;
            names.retain(|name| !is_system_litter(name.as_encoded_bytes()));
            names.sort();
            let mut listing = Listing::default();
            for name in names {
                let twins = listing.entry(key(name.as_encoded_bytes())).or_default();
                twins.push(Self::new(&self.path.join(name)));
            }
            Ok(listing)
        };
        let listing = self.children.get_or_init(|| list().map_err(Error::io(&self.path)));
        listing.as_ref().map_err(Error::clone)
    }

    /// Every entry that `parts` leads to.
    pub fn find(&self, parts: &[&[u8]]) -> Result<Vec<&Self>> {
        let mut found = vec![self];
        for part in parts {
            let key = key(part);
            for folder in std::mem::take(&mut found) {
                if folder.children.get().is_some() || folder.path.is_dir() {
                    found.extend(folder.listing()?.get(&key).into_iter().flatten());
                }
            }
        }
        Ok(found)
    }

    pub fn find_file(&self, parts: &[&[u8]]) -> Result<Option<&Path>> {
        Ok(self.find(parts)?.into_iter().map(|entry| &*entry.path).find(|path| path.is_file()))
    }
}

/// Whether an operating system left this in a folder. macOS writes a `._x.blp` beside each `x.blp`
/// on other file systems and in zip files.
fn is_system_litter(name: &[u8]) -> bool {
    const NAMES: [&str; 5] = [".ds_store", "__macosx", "thumbs.db", "desktop.ini", ".directory"];
    let name = key(name);
    name.starts_with("._") || name.ends_with(":zone.identifier") || NAMES.contains(&name.as_str())
}

fn key(name: &[u8]) -> String {
    decode(name).to_lowercase()
}
