//! `web test`: the package, the viewer and the parity scenes, in Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::build::{self, BuildArgs, npm};
use crate::command::{build_programs, install, is_debian, root, succeed};

/// The arguments of `web test`.
#[derive(Debug, clap::Args)]
pub struct TestArgs {
    /// Only the tests whose file names contain one of these, such as `viewer` or `parity`.
    files: Vec<String>,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(args: &TestArgs) -> Result<()> {
    provide_chromium()?;
    build::run(&args.build)?;
    succeed(&mut npm("run check"))?;

    let folder = root().join("target/web-test");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    build::compile("benilla-web-parity", &args.build, &folder.join("parity"))?;
    write_inputs(&folder)?;
    succeed(npm("test --").args(&args.files))
}

fn provide_chromium() -> Result<()> {
    let is_installed = Command::new("chromium").arg("--version").output().is_ok();
    if is_installed || std::env::var_os("CHROMIUM").is_some() {
        return Ok(());
    }
    ensure!(is_debian(), "install Chromium, and set CHROMIUM to the path of its program");
    install(&["chromium"])
}

/// Writes a small game folder, the export of its map, and the demo as the command draws it.
fn write_inputs(folder: &Path) -> Result<()> {
    let programs = build_programs()?;
    succeed(Command::new(programs.join("examples/write_isle")).arg(folder))?;

    let render = "render --backend cpu --samples 1 --size 320x180 -o demo.png";
    succeed(Command::new(programs.join("benilla")).args(render.split(' ')).current_dir(folder))?;

    let mut export = Command::new(programs.join("benilla"));
    export.args("map --data WoW --map Isle --backend cpu -o export --leaflet".split(' '));
    succeed(export.arg(build::package_folder().join("node_modules/leaflet")).current_dir(folder))
}
