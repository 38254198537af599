//! `web`: the npm package in crates/benilla-web, and the viewer page on it.

mod build;
mod test;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use build::{BuildArgs, npm};

use crate::command::succeed;

/// The commands of `web`. They need Node.js 20.19 or later, and Rust's wasm32 target.
#[derive(Debug, clap::Subcommand)]
pub enum WebTask {
    /// Builds the package in crates/benilla-web, and leaves the viewer in target/web.
    Build(BuildArgs),
    /// Builds, and serves the viewer on localhost until it is interrupted.
    Serve(ServeArgs),
    /// Builds, lints the TypeScript, and tests in Chromium. On Debian it installs that.
    Test(test::TestArgs),
}

/// The arguments of `web serve`.
#[derive(Debug, clap::Args)]
pub struct ServeArgs {
    /// A game folder, whose game files are then served at /data/, by range requests.
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// The port on localhost.
    #[arg(long, default_value_t = 8080)]
    port: u16,
    #[command(flatten)]
    build: BuildArgs,
}

pub fn run(task: &WebTask) -> Result<()> {
    match task {
        WebTask::Build(args) => build::run(args),
        WebTask::Serve(args) => serve(args),
        WebTask::Test(args) => test::run(args),
    }
}

fn serve(args: &ServeArgs) -> Result<()> {
    let mut server = npm("run serve -- --port");
    server.arg(args.port.to_string());
    if let Some(data) = &args.data {
        ensure!(data.is_dir(), "{} is not a folder", data.display());
        server.env("BENILLA_WEB_DATA", std::path::absolute(data)?);
    }
    build::run(&args.build)?;
    if args.data.is_some() {
        eprintln!("the game folder will be at http://localhost:{}/#data=/data/", args.port);
    }
    succeed(&mut server)
}
