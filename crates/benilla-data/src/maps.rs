//! The maps of a folder, and the names of their files.

use crate::{Error, Files, Name, Result, formats::dbc::Dbc};

const DIRECTORY: usize = 1;
const TITLE: usize = 4;

/// In the 1.12 layout. Later ones have the id and the directory in the same place.
const COLUMNS: usize = 42;

/// The directories of maps 0 and 1, which are known without `Map.dbc`.
const CONTINENTS: [&str; 2] = ["Azeroth", "Kalimdor"];

/// A map.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct MapEntry {
    /// Its id, by which the Light tables know it. A map that `Map.dbc` lacks has none.
    pub id: Option<u32>,
    /// Its directory under `World\Maps`.
    pub name: Name,
    /// What the game calls it.
    pub title: Option<Name>,
}

/// The maps whose WDT is there: those of `Map.dbc` in its order, and then other loose ones.
pub fn maps(files: &Files) -> Result<Vec<MapEntry>> {
    let mut maps: Vec<MapEntry> = Vec::new();
    let mut seen = std::collections::BTreeSet::new();
    for map in known(files)? {
        if seen.insert(map.name.clone()) && files.contains(map.file(".wdt"))? {
            maps.push(map);
        }
    }
    Ok(maps)
}

/// The listed maps, and then the loose folders as they are spelt on disk.
fn known(files: &Files) -> Result<impl Iterator<Item = MapEntry>> {
    let loose = files.siblings(&r"World\Maps\*".into())?.into_iter().map(MapEntry::unlisted);
    Ok(listed(files)?.into_iter().chain(loose))
}

/// The rows of `Map.dbc`, whether or not their files are there, and then the continents.
pub(crate) fn listed(files: &Files) -> Result<Vec<MapEntry>> {
    let mut maps = Vec::new();
    if let Some(table) = Dbc::open(files, "Map")? {
        Error::limit(table.origin(), "maps", table.rows().len() as u64, crate::limits::MAPS)?;
        for row in table.rows() {
            // A map needs no title, so one that cannot be read is none.
            let title = row.name(TITLE).ok().filter(|_| table.columns() == COLUMNS);
            let title = title.filter(|title| !title.is_empty());
            maps.push(MapEntry { id: Some(row.u32(0)), name: row.name(DIRECTORY)?, title });
        }
    }
    let continent =
        |(id, name): (u32, &str)| MapEntry { id: Some(id), ..MapEntry::unlisted(name.into()) };
    maps.extend((0..).zip(CONTINENTS).map(continent));
    Ok(maps)
}

impl MapEntry {
    /// What a folder with maps holds, for a message about one that has none.
    pub const EXPECTED: &str =
        r"the archives of 1.12.1 (terrain.MPQ and so on), or World\Maps\NAME\NAME.wdt";

    pub(crate) fn unlisted(name: Name) -> Self {
        Self { id: None, name, title: None }
    }

    /// The map with this directory, in any case, or with this id.
    pub(crate) fn find(files: &Files, wanted: &str) -> Result<Self> {
        let (name, id) = (Name::from(wanted), wanted.parse().ok());
        let is_wanted = |map: &Self| map.name == name || (id.is_some() && map.id == id);
        for map in known(files)?.filter(is_wanted).chain([Self::unlisted(name.clone())]) {
            if files.contains(map.file(".wdt"))? {
                return Ok(map);
            }
        }
        let maps = maps(files)?;
        let searched = if maps.is_empty() { files.summary() } else { files.to_string() };
        Err(Error::UnknownMap { wanted: name, searched, maps })
    }

    /// The name of a tile's ADT.
    pub fn tile_file(&self, tile: benilla_math::grid::TileId) -> Name {
        self.file(&format!("_{tile}.adt"))
    }

    /// `World\Maps\<name>\<name><ending>`.
    pub(crate) fn file(&self, ending: &str) -> Name {
        let name = self.name.bytes();
        [br"World\Maps\", name, br"\", name, ending.as_bytes()].concat()[..].into()
    }
}
