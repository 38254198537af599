//! `benilla info`.

mod unit;

use std::path::PathBuf;

use anyhow::Result;
use benilla::data::{Assets, Files, UnitTables, describe, describe_in, facts::Facts};
use serde_json::json;

use crate::{
    args::{InputFile, UnitOptions, open_data},
    console,
};

#[derive(clap::Args)]
pub struct InfoArgs {
    /// An .adt, .wdt, .wdl, .m2, .wmo, .blp, .tga, .dbc or .mpq on disk, or its name inside --data
    #[arg(required_unless_present_any = ["unit", "object"])]
    file: Option<PathBuf>,
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    unit: UnitOptions,
}

/// What is printed about a file.
#[derive(serde::Serialize)]
struct FileRecord {
    #[serde(flatten)]
    facts: Facts,
    /// The skins of an M2.
    #[serde(skip_serializing_if = "Option::is_none")]
    skins: Option<Vec<serde_json::Value>>,
}

impl InfoArgs {
    pub fn run(self) -> Result<()> {
        let data = self.data.as_deref().map(open_data).transpose()?.unwrap_or_default();
        if let Some(file) = &self.file {
            return self.print_file(&InputFile::new(file, self.data.is_some()), &data);
        }
        let tables = UnitTables::new(&data);
        if let Some(display) = self.unit.object {
            let record = json!({ "display": display, "model": tables.game_object(display)? });
            return console::print_record(&record, self.json);
        }
        let outfit = self.unit.outfit(&tables)?;
        outfit.warnings.iter().for_each(console::warn);
        console::print_record(&unit::OutfitRecord::new(&outfit, self.json), self.json)
    }

    fn print_file(&self, file: &InputFile, data: &Files) -> Result<()> {
        if let Some(format) = stub_format(file, data) {
            return console::print_record(&json!({ "format": format, "stub": true }), self.json);
        }
        let facts = match file {
            InputFile::OnDisk(path) => describe(path)?,
            InputFile::InGame(name) => describe_in(data, name)?,
        };
        let mut skins = None;
        if let Facts::M2(_) = facts {
            let (files, name) = file.among(data);
            let assets = Assets::new(&files);
            skins = Some(unit::skin_list(&assets.skins(name), self.json));
            assets.report().errors.iter().for_each(console::warn);
        }
        console::print_record(&FileRecord { facts, skins }, self.json)
    }
}

/// The format of an M2 or a WMO of zero bytes, of which the game ships some.
fn stub_format(file: &InputFile, data: &Files) -> Option<&'static str> {
    let path = PathBuf::from(file.to_string());
    let extension = path.extension()?;
    let format = ["m2", "wmo"].into_iter().find(|format| extension.eq_ignore_ascii_case(format))?;
    let is_empty = match file {
        InputFile::OnDisk(path) => path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0),
        InputFile::InGame(name) => data.require(name).is_ok_and(|it| it.bytes().is_empty()),
    };
    is_empty.then_some(format)
}
