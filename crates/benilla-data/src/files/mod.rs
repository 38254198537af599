//! The game's file system: loose files over archives.

mod folder;
mod install;
mod list_file;
pub(crate) mod source;
pub(crate) mod storage;
mod walk;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, PoisonError, RwLock},
};

use folder::FileNode;
use install::archives_in;
use list_file::PackedTextures;
pub use source::Source;
pub use storage::{DiskStorage, EntryKind, MemoryStorage, Storage, StorageEntry, StorageFile};
use walk::FolderWalk;

use crate::{
    Dependencies, Dependency, Error, Lookup, Name, Result, Warning, dependencies,
    formats::mpq::{Archive, Block},
    name::printable,
};

/// The kinds of file that are looked for in the folders above a lone file.
const GAME_FILE_ENDINGS: [&str; 6] = [".blp", ".tga", ".m2", ".wmo", ".wdt", ".dbc"];

/// Where game files are looked for. Clones are cheap, and any number of threads may read at once.
///
/// The default holds no files. A folder is listed when it is first searched, so a file that is
/// added afterwards is seen only by a new `Files`, or once a [`World`](crate::World) reloads it.
///
/// ```
/// let files = benilla_data::Files::default().with(r"Tileset\Grass.blp", *b"BLP2");
/// assert!(files.contains("tileset/grass.blp")?);
/// assert!(files.read("tileset/rock.blp")?.is_none());
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Files {
    memory: BTreeMap<Name, Arc<[u8]>>,
    /// The folder of a lone file, which overrides `loose`.
    beside: Option<Arc<FileNode>>,
    loose: Vec<Arc<FileNode>>,
    archives: Vec<Arc<Archive>>,
    /// The name of the folder `beside`.
    lone_folder: Option<Name>,
    /// The folders above `beside`, nearest first. Any may be the root of an extracted tree.
    above: Vec<Arc<FileNode>>,
    packed_textures: Arc<OnceLock<PackedTextures>>,
    warnings: Vec<Warning>,
    /// What [`Self::look_again`] found for each name: a loose file, or none. This overrides the
    /// folders' listings, which are never refreshed.
    found_again: Arc<RwLock<BTreeMap<Name, Option<Arc<FileNode>>>>>,
}

/// Where a file is read from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilePlace {
    /// It was given to [`Files::with`].
    Memory,
    /// It is the loose file with this path.
    Loose(PathBuf),
    /// It is in the archive with this path.
    Archive(PathBuf),
}

enum Location<'a> {
    Memory(&'a [u8]),
    Loose(&'a FileNode),
    FoundAgain(Arc<FileNode>),
    Archive(&'a Archive, Block),
}

impl Files {
    /// Opens a `Data` folder on disk, the game folder above one, or a folder of loose files.
    ///
    /// # Errors
    ///
    /// [`Error::NotAFolder`] for a file, and otherwise as [`open_in`](Self::open_in).
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if folder.is_file() {
            return Err(Error::NotAFolder { path: printable(folder.display()) });
        }
        Self::open_in(DiskStorage, folder)
    }

    /// Opens a `Data` folder, a game folder or a folder of loose files in any [`Storage`].
    ///
    /// Of each archive, only the header and the two tables are read.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the folder cannot be listed or an archive cannot be read, and
    /// [`Error::Damaged`], [`Error::Unsupported`] or [`Error::Limit`] for an unusable archive.
    pub fn open_in(storage: impl Storage + 'static, folder: impl AsRef<Path>) -> Result<Self> {
        let storage: Arc<dyn Storage> = Arc::new(storage);
        let given = FileNode::root(storage.clone(), folder.as_ref());
        let mut files = Self::default();
        let mut archives = Vec::new();
        if !install::has_base_archive(&given)? {
            for data in given.find(&[b"data"])?.into_iter().filter(|data| data.is_folder()) {
                let data = FileNode::root(storage.clone(), &data.path);
                archives.extend(archives_in(&data)?);
                files.loose.push(data);
            }
        }
        // As in the game, a patch that lies beside `Data` is not read.
        if archives.is_empty() {
            archives = archives_in(&given)?;
        }
        files.loose.push(given);
        for folder in &files.loose {
            files.warnings.extend(install::unread_archives(folder, &archives)?);
        }
        for path in archives {
            files.archives.push(Arc::new(Archive::open_in(&*storage, &path)?));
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

    /// These files, overridden by whatever lies on disk in the folder of `file`. There, `A\B\c.blp` may
    /// also be `B/c.blp` or `c.blp`.
    ///
    /// A game file that is found nowhere else is looked for as `A/B/c.blp` in each folder above
    /// that one, short of the file system's root, since `file` may lie in an extracted tree.
    pub fn beside(&self, file: impl AsRef<Path>) -> Self {
        let folder = file.as_ref().parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        // The folders have been listed already, which for a whole folder of files saves much time.
        if self.beside.as_ref().is_some_and(|beside| beside.path == folder) {
            return self.clone();
        }
        let absolute = folder.canonicalize().unwrap_or_default();
        let above = absolute.ancestors().skip(1).filter(|folder| folder.parent().is_some());
        let on_disk = |folder: &Path| FileNode::root(Arc::new(DiskStorage), folder);
        Self {
            beside: Some(on_disk(folder)),
            lone_folder: absolute.file_name().map(|name| name.as_encoded_bytes().into()),
            above: above.map(on_disk).collect(),
            found_again: Arc::default(),
            ..self.clone()
        }
    }

    /// These files, with the folder that was opened searched as that of a lone file is: there,
    /// `A\B\c.blp` may also be `B/c.blp` or `c.blp`. It suits a model that came with its textures.
    #[must_use]
    pub fn with_short_paths(self) -> Self {
        Self { beside: self.loose.last().cloned(), found_again: Arc::default(), ..self }
    }

    /// Whether the folder of a lone file has the same name as the folder that `name` is in.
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
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a folder or the file cannot be read, [`Error::Damaged`] if the file cannot
    /// be unpacked, and [`Error::Limit`] if it is too long.
    pub fn read(&self, name: impl Into<Name>) -> Result<Option<Source>> {
        let name = name.into();
        let read = |location| match location {
            Location::Memory(bytes) => Ok(Source::new(&name, bytes.to_vec())),
            Location::Loose(file) => file.read(),
            Location::FoundAgain(file) => file.read(),
            Location::Archive(archive, block) => archive.unpack(&name, block),
        };
        let found = self.locate(&name).and_then(|location| location.map(read).transpose());
        dependencies::note_content(&name, found)
    }

    /// Reads a file that must be there.
    ///
    /// # Errors
    ///
    /// [`Error::NotFound`] if it is not, and otherwise as [`read`](Self::read).
    pub fn require(&self, name: impl Into<Name>) -> Result<Source> {
        let name = name.into();
        self.read(&name)?.ok_or_else(|| Error::NotFound { name, searched: self.summary() })
    }

    /// Whether a file is there, without reading it.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if a folder on the way to it cannot be listed.
    pub fn contains(&self, name: impl Into<Name>) -> Result<bool> {
        let name = name.into();
        dependencies::note_presence(&name, self.locate(&name).map(|location| location.is_some()))
    }

    pub(crate) fn place_of(&self, name: &Name) -> Result<Option<FilePlace>> {
        Ok(self.locate(name)?.map(|location| match location {
            Location::Memory(_) => FilePlace::Memory,
            Location::Loose(file) => FilePlace::Loose(file.path.clone()),
            Location::FoundAgain(file) => FilePlace::Loose(file.path.clone()),
            Location::Archive(archive, _) => FilePlace::Archive(archive.path().to_owned()),
        }))
    }

    /// The archives, from highest priority to lowest.
    pub(crate) fn archives(&self) -> &[Arc<Archive>] {
        &self.archives
    }

    /// The names of all files that are not in an archive. A folder that cannot be listed goes into
    /// `errors`.
    pub(crate) fn loose_names(&self, errors: &mut Vec<Error>) -> Result<BTreeSet<Name>> {
        let mut walk = FolderWalk::default();
        for folder in self.beside.iter().chain(&self.loose) {
            walk.search(folder)?;
        }
        errors.extend(walk.errors);
        let mut names: BTreeSet<_> = self.memory.keys().cloned().collect();
        names.extend(walk.names);
        Ok(names)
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
            for folder in folders.into_iter().filter(|folder| folder.is_folder()) {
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
    ) -> impl Iterator<Item = (&FileNode, &'p [&'p [u8]])> {
        let tails = (0..parts.len()).map(|skip| &parts[skip..]);
        let beside = tails.filter_map(|tail| Some((self.beside.as_deref()?, tail)));
        beside.chain(self.loose.iter().map(move |folder| (&**folder, parts)))
    }

    /// Looks among the loose files for one that may have been added or deleted since its folder was
    /// listed. Every clone of these files sees the answer.
    pub(crate) fn look_again(&self, name: &Name) -> Result<()> {
        let parts: Vec<_> = name.parts().collect();
        let mut found = None;
        for (folder, parts) in self.loose_places(&parts) {
            if let Some(file) = folder.unlisted().find_file(parts)? {
                found = Some(Arc::new(file.unlisted()));
                break;
            }
        }
        self.found_again
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(name.clone(), found);
        Ok(())
    }

    fn locate(&self, name: &Name) -> Result<Option<Location<'_>>> {
        if let Some(bytes) = self.memory.get(name) {
            return Ok(Some(Location::Memory(bytes)));
        }
        let parts: Vec<_> = name.parts().collect();
        let found_again = self.found_again.read().unwrap_or_else(PoisonError::into_inner);
        match found_again.get(name) {
            Some(Some(file)) => return Ok(Some(Location::FoundAgain(file.clone()))),
            Some(None) => {}
            None => {
                for (folder, parts) in self.loose_places(&parts) {
                    if let Some(file) = folder.find_file(parts)? {
                        return Ok(Some(Location::Loose(file)));
                    }
                }
            }
        }
        let first = self.archives.iter().find_map(|archive| Some((archive, archive.find(name)?)));
        Ok(match first {
            Some((_, block)) if block.is_deletion() => None,
            Some((archive, block)) => Some(Location::Archive(archive, block)),
            None => self.find_above(&parts).map(Location::Loose),
        })
    }

    /// Looks in the folders above a lone file.
    ///
    /// Nobody named these folders as game data, so only a game file with its whole path counts,
    /// and a folder that cannot be listed is passed over.
    fn find_above(&self, parts: &[&[u8]]) -> Option<&FileNode> {
        let [_, .., file] = parts else { return None };
        let file = file.to_ascii_lowercase();
        if !GAME_FILE_ENDINGS.iter().any(|ending| file.ends_with(ending.as_bytes())) {
            return None;
        }
        self.above.iter().find_map(|folder| folder.find_file(parts).ok()?)
    }
}

impl Dependency {
    /// Whether the lookup finds the same in `files`. It reads the file again if it was read before.
    pub fn is_current(&self, files: &Files) -> bool {
        let (_, repeated) = Dependencies::record(|| match self.lookup {
            Lookup::Presence => drop(files.contains(&self.name)),
            Lookup::Content => drop(files.read(&self.name)),
            Lookup::Listing => drop(files.siblings(&self.name)),
        });
        repeated.iter().any(|dependency| dependency == self)
    }
}

/// Names the folders that are searched.
impl std::fmt::Display for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let folders = self.beside.iter().chain(self.loose.last());
        let mut folders: Vec<_> = folders.map(|folder| printable(folder.path.display())).collect();
        folders.dedup();
        if folders.is_empty() { f.pad("any folder") } else { f.pad(&folders.join(" or ")) }
    }
}
