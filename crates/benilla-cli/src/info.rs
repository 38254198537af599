//! `benilla info`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use crate::console;

#[derive(clap::Args)]
pub struct InfoArgs {
    /// An .adt, .wdt, .wdl, .m2, .wmo, .blp, .tga, .dbc or .mpq
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl InfoArgs {
    pub fn run(self) -> Result<()> {
        if let Some(format) = stub_format(&self.file) {
            return console::print_record(&json!({ "format": format, "stub": true }), self.json);
        }
        console::print_record(&benilla::data::describe(&self.file)?, self.json)
    }
}

/// The format of an M2 or a WMO of zero bytes, of which the game ships some.
fn stub_format(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    let format = ["m2", "wmo"].into_iter().find(|format| extension.eq_ignore_ascii_case(format))?;
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.len() == 0).then_some(format)
}
