//! The options `--data` and `--map`.

use std::path::Path;

use anyhow::{Result, ensure};
use benilla::data::{self, FileList, Files, MapEntry};

use crate::console;

/// Opens the folder that `--data` names, and warns of archives in it that are not read.
pub fn open_data(folder: &Path) -> Result<Files> {
    let files = Files::open(folder)?;
    files.warnings().iter().for_each(console::warn);
    Ok(files)
}

/// Lists the files of `--data`, and says what the list may lack.
pub fn list_files(files: &Files) -> Result<FileList> {
    let list = data::list_files(files)?;
    for archive in &list.unlisted_archives {
        console::warn(format_args!(
            "{} has no list of its files, so only those that something else names are found",
            archive.display()
        ));
    }
    list.errors.iter().for_each(console::error);
    Ok(list)
}

/// The value of `--map`. Without one, the usage error lists the maps that there are.
pub fn require_map<'a>(files: &Files, map: Option<&'a str>) -> Result<&'a str> {
    let Some(map) = map else {
        let names: Vec<_> = list_maps(files)?.iter().map(|map| map.name.to_string()).collect();
        return Err(console::usage(format!("--map is needed; {files} has {}", names.join(", "))));
    };
    Ok(map)
}

/// The maps of `--data`. It is an error if there are none.
pub fn list_maps(files: &Files) -> Result<Vec<MapEntry>> {
    let maps = data::maps(files)?;
    ensure!(
        !maps.is_empty(),
        "there are no maps in {}; expected {}",
        files.summary(),
        MapEntry::EXPECTED
    );
    Ok(maps)
}
