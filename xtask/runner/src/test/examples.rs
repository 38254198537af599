//! Runs each example of `benilla`. They check their own results.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::command::{build_programs, root, succeed};

pub fn check() -> Result<()> {
    let programs = build_programs()?.join("examples");
    let pictures = tempfile::tempdir()?;
    for entry in fs::read_dir(root().join("crates/benilla/examples"))? {
        let path = entry?.path();
        if path.is_file() || path.join("main.rs").exists() {
            let name = path.file_stem().context("an example has no name")?;
            succeed(Command::new(programs.join(name)).current_dir(&pictures))?;
        }
    }
    Ok(())
}
