//! `benilla maps`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use benilla::data::{self, Files, MapEntry};

use crate::{args::open_data, console};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let maps = list(&open_data(&self.data)?)?;
        if self.json {
            return console::print_json(&maps);
        }
        let rows = maps.into_iter().map(|MapEntry { id, name, title }| {
            let id = id.map_or("-".into(), |id| id.to_string());
            [id, name.to_string(), title.unwrap_or_default().to_string()]
        });
        console::print_table([["id", "name", "title"].map(String::from)].into_iter().chain(rows))
    }
}

/// The value of `--map`. Its absence is bad usage, which offers the maps that there are.
pub fn require<'a>(files: &Files, map: Option<&'a str>) -> Result<&'a str> {
    let Some(map) = map else {
        let names: Vec<_> = list(files)?.iter().map(|map| map.name.to_string()).collect();
        return Err(console::usage(format!("--map is needed; {files} has {}", names.join(", "))));
    };
    Ok(map)
}

fn list(files: &Files) -> Result<Vec<MapEntry>> {
    let maps = data::maps(files)?;
    ensure!(
        !maps.is_empty(),
        "there are no maps in {}; expected {}",
        files.summary(),
        MapEntry::EXPECTED
    );
    Ok(maps)
}
