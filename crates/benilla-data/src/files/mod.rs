//! The game's file system: loose files over archives.

mod folder;
mod install;
mod list_file;
pub(crate) mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, OnceLock},
};

use folder::Entry;
use install::archives_in;
use list_file::PackedTextures;
pub use source::Source;

use crate::{
    Error, Name, Result, Warning, dependencies,
    formats::mpq::{Archive, Block},
    name::printable,
};

/// The kinds of file that are looked for in the folders above a lone file.
const GAME_FILE_ENDINGS: [&str; 6] = [".blp", ".tga", ".m2", ".wmo", ".wdt", ".dbc"];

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
    /// The name of the folder `beside`.
    lone_folder: Option<Name>,
    /// The folders above `beside`, nearest first. Any may be the root of an extracted tree.
    above: Vec<Arc<Entry>>,
    packed_textures: Arc<OnceLock<PackedTextures>>,
    warnings: Vec<Warning>,
}

enum Location<'a> {
    Memory(&'a [u8]),
    Disk(&'a Path),
    Archive(&'a Archive, Block),
}

impl Files {
    /// Opens a `Data` folder, the game folder above one, or a folder of loose files.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed, or one of its archives is damaged.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let given = Entry::new(folder.as_ref());
        if given.path.is_file() {
            return Err(Error::NotAFolder { path: printable(given.path.display()) });
        }
        let mut files = Self::default();
        let mut archives = Vec::new();
        if !install::has_base_archive(&given)? {
            for data in given.find(&[b"data"])?.into_iter().filter(|data| data.path.is_dir()) {
                archives.extend(archives_in(data)?);
                files.loose.push(Arc::new(Entry::new(&data.path)));
            }
        }
        // As in the game, a patch that lies beside `Data` is not read.
        if archives.is_empty() {
            archives = archives_in(&given)?;
        }
        files.loose.push(Arc::new(given));
        for folder in &files.loose {
            files.warnings.extend(install::unread_archives(folder, &archives)?);
        }
        for path in archives {
            files.archives.push(Arc::new(Archive::open(path)?));
        }
        Ok(files)
    }

    /// What [`open`](Self::open) found and does not read: stray archives, or a later client's.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The folders that are searched, and the first few things in the one that was opened: for a
    /// message about something that is not there.
    pub fn summary(&self) -> String {
        let Some(Ok(listing)) = self.loose.last().map(|folder| folder.listing()) else {
            return self.to_string();
        };
        format!("{self} (which holds {})", install::some_names(listing.values().flatten()))
    }

    /// These files, overridden by whatever lies in the folder of `file`. There, `A\B\c.blp` may
    /// also be `B/c.blp` or `c.blp`.
    ///
    /// A game file that is found nowhere else is looked for as `A/B/c.blp` in each folder above
    /// that one, short of the file system's root, since `file` may lie in an extracted tree.
    pub fn beside(&self, file: impl AsRef<Path>) -> Self {
        let folder = file.as_ref().parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        let absolute = folder.canonicalize().unwrap_or_default();
        let above = absolute.ancestors().skip(1).filter(|folder| folder.parent().is_some());
        Self {
            beside: Some(Arc::new(Entry::new(folder))),
            lone_folder: absolute.file_name().map(|name| name.as_encoded_bytes().into()),
            above: above.map(|folder| Arc::new(Entry::new(folder))).collect(),
            ..self.clone()
        }
    }

    /// Whether the folder of a lone file is called as the one that `name` is in.
    pub(crate) fn is_lone_folder_of(&self, name: &Name) -> bool {
        self.lone_folder.is_some() && self.lone_folder == name.parts().nth_back(1).map(Name::from)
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
        self.read(&name)?.ok_or_else(|| Error::NotFound { name, searched: self.summary() })
    }

    /// Whether a file is there, without reading it.
    pub fn contains(&self, name: impl Into<Name>) -> Result<bool> {
        let name = name.into();
        dependencies::note_presence(&name, self.locate(&name).map(|location| location.is_some()))
    }

    /// The names of the loose files and folders beside `name`. For the name of a BLP, also the
    /// BLPs that the list files of archives have there.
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
        if name.has_extension("blp") {
            let packed = self.packed_textures.get_or_init(|| PackedTextures::read(&self.archives));
            siblings.extend(packed.beside(name));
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
        Ok(match first {
            Some((_, block)) if block.is_deletion() => None,
            Some((archive, block)) => Some(Location::Archive(archive, block)),
            None => self.find_above(&parts).map(Location::Disk),
        })
    }

    /// Nobody named these folders as game data, so only a game file with its whole path counts,
    /// and a folder that cannot be listed is passed over.
    fn find_above(&self, parts: &[&[u8]]) -> Option<&Path> {
        let [_, .., file] = parts else { return None };
        let file = file.to_ascii_lowercase();
        if !GAME_FILE_ENDINGS.iter().any(|ending| file.ends_with(ending.as_bytes())) {
            return None;
        }
        self.above.iter().find_map(|folder| folder.find_file(parts).ok()?)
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
