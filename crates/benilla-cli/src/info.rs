//! `benilla info`.

use std::path::PathBuf;

use anyhow::Result;

use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// An .adt, .wdt, .wdl, .m2, .wmo, .blp, .tga, .dbc or .mpq
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        console::print_record(&benilla::data::describe(&self.file)?, self.json)
    }
}
