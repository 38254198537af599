//! The game's file system: loose files over archives.

mod folder;
pub(crate) mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use folder::Entry;
pub use source::Source;

use crate::{
    Error, Name, Result, dependencies,
    formats::mpq::{Archive, Block},
    name::printable,
};

/// The archives below the patches, from highest priority to lowest.
const BASE_ARCHIVES: [&str; 10] =
    ["model", "texture", "terrain", "wmo", "sound", "misc", "interface", "fonts", "speech", "dbc"];

/// Where game files are looked for. Clones are cheap, and any number of threads may read at once.
///
/// The default holds no files. A folder is listed when it is first searched, so a file that is
/// added afterwards is seen only by a new `Files`.
#[derive(Clone, Debug, Default)]
pub struct Files {
    memory: BTreeMap<Name, Arc<[u8]>>,
    beside: Option<Arc<Entry>>,
    loose: Vec<Arc<Entry>>,
    archives: Vec<Arc<Archive>>,
}

enum Location<'a> {
    Memory(&'a [u8]),
    Disk(&'a Path),
    Archive(&'a Archive, Block),
}

impl Files {
    /// Opens a `Data` folder, the game folder above one, or a folder of loose files.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let given = Entry::new(folder.as_ref());
        let mut archives = archives_in(&given)?;
        let mut loose = Vec::new();
        if archives.is_empty() {
            for data in given.find(&[b"data"])?.into_iter().filter(|data| data.path.is_dir()) {
                archives.extend(archives_in(data)?);
                loose.push(Arc::new(Entry::new(&data.path)));
            }
        }
        loose.push(Arc::new(given));
        let archives = archives.iter().map(|path| Archive::open(path).map(Arc::new));
        Ok(Self { loose, archives: archives.collect::<Result<_>>()?, ..Self::default() })
    }

    /// These files, overridden by whatever lies in the folder of `file`. There, `A\B\c.blp` may
    /// also be `B/c.blp` or `c.blp`.
    pub fn beside(&self, file: impl AsRef<Path>) -> Self {
        let folder = file.as_ref().parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = Entry::new(folder.unwrap_or(Path::new(".")));
        Self { beside: Some(Arc::new(folder)), ..self.clone() }
    }

    /// These files, overridden by one that the caller has in memory.
    #[must_use]
    pub fn with(mut self, name: impl Into<Name>, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.memory.insert(name.into(), bytes.into());
        self
    }

    /// Reads a file that may be absent.
    pub fn read(&self, name: impl Into<Name>) -> Result<Option<Source>> {
        let name = name.into();
        let read = |location| match location {
            Location::Memory(bytes) => Ok(Source::new(&name, bytes.to_vec())),
            Location::Disk(path) => Source::from_disk(path),
            Location::Archive(archive, block) => archive.unpack(&name, block),
        };
        let found = self.locate(&name).and_then(|location| location.map(read).transpose());
        dependencies::note_content(&name, found)
    }

    /// Reads a file that must be there.
    pub fn require(&self, name: impl Into<Name>) -> Result<Source> {
        let name = name.into();
        self.read(&name)?.ok_or_else(|| Error::NotFound { name, searched: self.to_string() })
    }

    /// Whether a file is there, without reading it.
    pub fn contains(&self, name: impl Into<Name>) -> Result<bool> {
        let name = name.into();
        dependencies::note_presence(&name, self.locate(&name).map(|location| location.is_some()))
    }

    /// The names of the loose files and folders beside `name`. Archives cannot be listed.
    pub(crate) fn siblings(&self, name: &Name) -> Result<BTreeSet<Name>> {
        dependencies::note_listing(name, self.list_siblings(name))
    }

    fn list_siblings(&self, name: &Name) -> Result<BTreeSet<Name>> {
        let parts: Vec<_> = name.parts().collect();
        let mut siblings = BTreeSet::new();
        for (root, parts) in self.loose_places(&parts) {
            let folders = root.find(parts.split_last().map_or(&[], |(_, folder)| folder))?;
            for folder in folders.into_iter().filter(|folder| folder.path.is_dir()) {
                let entries = folder.listing()?.values().flatten();
                let names = entries.filter_map(|entry| entry.path.file_name());
                siblings.extend(names.map(|name| name.as_encoded_bytes().into()));
            }
        }
        Ok(siblings)
    }

    /// Each folder that is searched, with the path to follow in it.
    fn loose_places<'p>(
        &self,
        parts: &'p [&[u8]],
    ) -> impl Iterator<Item = (&Entry, &'p [&'p [u8]])> {
        let tails = (0..parts.len()).map(|skip| &parts[skip..]);
        let beside = tails.filter_map(|tail| Some((self.beside.as_deref()?, tail)));
        beside.chain(self.loose.iter().map(move |folder| (&**folder, parts)))
    }

    fn locate(&self, name: &Name) -> Result<Option<Location<'_>>> {
        if let Some(bytes) = self.memory.get(name) {
            return Ok(Some(Location::Memory(bytes)));
        }
        let parts: Vec<_> = name.parts().collect();
        for (folder, parts) in self.loose_places(&parts) {
            if let Some(path) = folder.find_file(parts)? {
                return Ok(Some(Location::Disk(path)));
            }
        }
        let first = self.archives.iter().find_map(|archive| Some((archive, archive.find(name)?)));
        let present = first.filter(|(_, block)| !block.is_deletion());
        Ok(present.map(|(archive, block)| Location::Archive(archive, block)))
    }
}

/// The folders that are searched.
impl std::fmt::Display for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let folders = self.beside.iter().chain(self.loose.last());
        let folders: Vec<_> = folders.map(|folder| printable(folder.path.display())).collect();
        if folders.is_empty() { f.pad("any folder") } else { f.pad(&folders.join(" or ")) }
    }
}

/// The archives that the game would open, from highest priority to lowest.
fn archives_in(folder: &Entry) -> Result<Vec<PathBuf>> {
    let listing = folder.listing()?;
    let stems = listing.keys().filter_map(|name| name.strip_suffix(".mpq"));
    let is_patch =
        |stem: &&str| stem.strip_prefix("patch-").is_some_and(|n| n.chars().count() == 1);
    let mut patches: Vec<_> = stems.filter(is_patch).collect();
    patches.sort_by(|a, b| b.cmp(a));
    let order = ["speech2"].into_iter().chain(patches).chain(["patch"]).chain(BASE_ARCHIVES);
    let entries = order.filter_map(|stem| listing.get(&format!("{stem}.mpq"))).flatten();
    // Mod tools also unpack into a folder with an archive's name, which is not an archive.
    Ok(entries.map(|entry| entry.path.clone()).filter(|path| !path.is_dir()).collect())
}
