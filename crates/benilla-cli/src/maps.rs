//! `benilla maps`.

use std::path::PathBuf;

use anyhow::Result;
use benilla::data::MapEntry;

use crate::{
    args::{list_maps, open_data},
    console,
};

#[derive(clap::Args)]
pub struct MapsArgs {
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl MapsArgs {
    pub fn run(self) -> Result<()> {
        let maps = list_maps(&open_data(&self.data)?)?;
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
