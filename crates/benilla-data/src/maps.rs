//! Lists and finds the maps of a folder.

use std::collections::BTreeSet;

use crate::{
    Error, Files, MapEntry, Name, Result,
    formats::{columns::map, dbc::Dbc},
    limits,
};

/// The directories of maps 0 and 1, which are known without `Map.dbc`.
const CONTINENTS: [&str; 2] = ["Azeroth", "Kalimdor"];

/// Lists the maps whose WDT is there: those of `Map.dbc` in its order, and then other loose ones.
///
/// # Errors
///
/// Fails if a folder cannot be read, or if `Map.dbc` is damaged or has more rows than
/// [`limits::MAPS`].
pub fn maps(files: &Files) -> Result<Vec<MapEntry>> {
    let mut maps = Vec::new();
    let mut seen = BTreeSet::new();
    for map in candidates(files)? {
        if seen.insert(map.name.clone()) && files.contains(map.file(".wdt"))? {
            maps.push(map);
        }
    }
    Ok(maps)
}

/// The listed maps, and then the loose folders as they are spelt on disk.
fn candidates(files: &Files) -> Result<Vec<MapEntry>> {
    let folders = files.siblings(&r"World\Maps\*".into())?;
    let mut maps = listed(files)?;
    maps.extend(folders.into_iter().map(MapEntry::unlisted));
    Ok(maps)
}

/// The rows of `Map.dbc`, whether or not their files are there, and then the continents.
pub(crate) fn listed(files: &Files) -> Result<Vec<MapEntry>> {
    let mut maps = Vec::new();
    if let Some(table) = Dbc::open(files, "Map")? {
        table.limit_rows("maps", limits::MAPS)?;
        let has_titles = table.columns() == map::COUNT;
        for row in table.rows() {
            // A map needs no title, so one that cannot be read is none.
            let title = row.name(map::ENGLISH_TITLE).ok();
            let title = title.filter(|title| has_titles && !title.is_empty());
            maps.push(MapEntry { id: Some(row.id()), name: row.name(map::DIRECTORY)?, title });
        }
    }
    for (id, name) in (0..).zip(CONTINENTS) {
        maps.push(MapEntry { id: Some(id), name: name.into(), title: None });
    }
    Ok(maps)
}

/// The map with this directory, in any case, or with this id.
pub(crate) fn find(files: &Files, wanted: &str) -> Result<MapEntry> {
    let name = Name::from(wanted);
    let id = wanted.parse().ok();
    let mut matches = candidates(files)?;
    matches.retain(|map| map.name == name || (id.is_some() && map.id == id));
    matches.push(MapEntry::unlisted(name.clone()));
    for map in matches {
        if files.contains(map.file(".wdt"))? {
            return Ok(map);
        }
    }
    let maps = maps(files)?;
    let searched = if maps.is_empty() { files.summary() } else { files.to_string() };
    Err(Error::UnknownMap { wanted: name, searched, maps })
}
