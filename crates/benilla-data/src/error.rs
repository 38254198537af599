//! What stops a file from being used.

use std::{io, path::Path, sync::Arc};

use crate::{MapEntry, Name, name::printable};

/// The result of reading game data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file or a folder cannot be used. Every message names it, and holds no control character.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read.
    #[error("cannot read {path}: {cause}")]
    Io {
        /// The file or folder on disk.
        path: String,
        /// The system's reason.
        cause: Arc<io::Error>,
    },
    /// A file was given in place of a folder of game data.
    #[error("{path} is a file; expected the game's folder, its Data folder, or extracted files")]
    NotAFolder {
        /// The file on disk.
        path: String,
    },
    /// A file that is needed is in no archive and no folder.
    #[error("{name} is not in {searched}")]
    NotFound {
        /// The file's name in the game.
        name: Name,
        /// The folders that were searched.
        searched: String,
    },
    /// A file breaks the rules of its format.
    #[error("{file} is damaged: {place} at byte {offset}: {problem}")]
    Damaged {
        /// Where the file came from.
        file: String,
        /// The chunk, table or record at fault.
        place: String,
        /// Where that starts in the file.
        offset: u64,
        /// What is wrong there.
        problem: String,
    },
    /// A file is of another format or version.
    #[error("{file} is {found}; only {supported} can be read")]
    Unsupported {
        /// Where the file came from.
        file: String,
        /// The format or version that the file is of.
        found: String,
        /// What would have been read.
        supported: String,
    },
    /// A file is past one of the [`limits`](crate::limits).
    #[error("{file} has {count} {what}; the limit is {limit}")]
    Limit {
        /// Where the file came from.
        file: String,
        /// What was counted.
        what: &'static str,
        /// How many the file has or claims.
        count: u64,
        /// The most that are read.
        limit: usize,
    },
    /// An [`Assets`](crate::Assets) has no room left for a texture, a model or a building.
    #[error(
        "{file} is not loaded: textures, models and buildings would pass the limit of {limit} bytes"
    )]
    AssetLimit {
        /// The file that was left out.
        file: String,
        /// The most bytes that are held at once.
        limit: usize,
    },
    /// The scene would not take something that a file describes.
    #[error("{file} cannot go into the scene: {cause}")]
    Refused {
        /// Where the file came from.
        file: String,
        /// The scene's reason.
        cause: benilla_scene::Error,
    },
    /// A display, a race or an item was asked for that its table lacks.
    #[error("{table}.dbc has no row {id}")]
    MissingRow {
        /// The table's name, such as `CreatureDisplayInfo`.
        table: &'static str,
        /// The id that was asked for.
        id: u32,
    },
    /// A character was asked for with a race or a look that the tables lack.
    #[error("the tables have no {wanted}; they have {available}")]
    UnknownChoice {
        /// What was asked for, such as `hair style 30 for a female Troll`.
        wanted: String,
        /// What there is to choose from.
        available: String,
    },
    /// The scene refused a change to a unit.
    #[error("cannot change the unit: {0}")]
    Unit(benilla_scene::Error),
    /// A map was asked for that the folder lacks.
    #[error("there is no map {wanted} in {searched}; {}", list_maps(.maps))]
    UnknownMap {
        /// The name or the id that was given.
        wanted: Name,
        /// The folders that were searched.
        searched: String,
        /// The maps that are there.
        maps: Vec<MapEntry>,
    },
    /// A doodad set was asked for that the building lacks.
    #[error("{file} has no doodad set {wanted}; {}", list_doodad_sets(.sets))]
    UnknownDoodadSet {
        /// Where the building's root came from.
        file: String,
        /// The number or the name that was given.
        wanted: String,
        /// The name of each set that the building has, in the order of their numbers.
        sets: Vec<Name>,
    },
    /// A doodad set was asked for, of a tile or a model.
    #[error("{file} is not a WMO, and only those have doodad sets")]
    NotABuilding {
        /// Where the file came from.
        file: String,
    },
}

impl Error {
    /// Makes a function that names `path` in an error of the operating system.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: printable(path.display()), cause: Arc::new(cause) }
    }

    /// Makes a function that names `file` in an error of the scene.
    pub(crate) fn refused(file: &str) -> impl Fn(benilla_scene::Error) -> Self {
        move |cause| Self::Refused { file: file.to_owned(), cause }
    }

    /// Passes `count` through if it is within `limit`.
    pub(crate) fn limit(file: &str, what: &'static str, count: u64, limit: usize) -> Result<usize> {
        match usize::try_from(count) {
            Ok(count) if count <= limit => Ok(count),
            _ => Err(Self::Limit { file: file.to_owned(), what, count, limit }),
        }
    }
}

/// The end of the message for an unknown map, which names the maps that are there.
fn list_maps(maps: &[MapEntry]) -> String {
    let names: Vec<_> = maps.iter().map(|map| map.name.to_string()).collect();
    if names.is_empty() {
        return format!("it has none; expected {}", MapEntry::EXPECTED);
    }
    format!("it has {}", names.join(", "))
}

/// The end of the message for an unknown doodad set, which names the first of those that are there.
fn list_doodad_sets(sets: &[Name]) -> String {
    const LISTED: usize = 64;
    if sets.is_empty() {
        return "it has none".to_owned();
    }
    let mut entries = Vec::new();
    for (number, name) in sets.iter().enumerate().take(LISTED) {
        entries.push(format!("{number} ({name})"));
    }
    if sets.len() > LISTED {
        entries.push(format!("and {} more", sets.len() - LISTED));
    }
    format!("it has {}", entries.join(", "))
}
