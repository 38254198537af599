//! `benilla files`.

use std::path::PathBuf;

use anyhow::Result;
use benilla::data::{FilePlace, ListedFile, NamePattern, Report};
use serde_json::{Value, json};

use crate::{
    args::{list_files, open_data},
    console,
};

#[derive(clap::Args)]
pub struct FilesArgs {
    /// Part of a name, or a pattern with * and ?, such as 'Creature/*.m2' [default: every file]
    pattern: Option<String>,
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Print JSON, which also says where each file is
    #[arg(long)]
    json: bool,
}

impl FilesArgs {
    pub fn run(self) -> Result<()> {
        let files = open_data(&self.data)?;
        let mut list = list_files(&files)?;
        if let Some(text) = &self.pattern {
            let pattern = NamePattern::new(text);
            let total = console::count(list.files.len(), "file");
            list.files.retain(|file| pattern.matches(&file.name));
            if list.files.is_empty() {
                console::note(format!("note: {files} has {total}, and none matches {text}"));
            }
        }
        if self.json {
            console::print_json(&list.files.iter().map(record).collect::<Value>())?;
        } else {
            console::print(list.files.iter().map(|file| &file.name))?;
        }
        console::fail_on_errors(&Report { errors: list.errors, ..Report::default() })
    }
}

fn record(file: &ListedFile) -> Value {
    let (path, archive) = match &file.place {
        FilePlace::Loose(path) => (Some(path.to_string_lossy()), None),
        FilePlace::Archive(archive) => (None, Some(archive.to_string_lossy())),
        _ => (None, None),
    };
    json!({ "name": file.name, "path": path, "archive": archive })
}
