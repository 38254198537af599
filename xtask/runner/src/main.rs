//! What `cargo xtask` starts. It links none of benilla, so that the checks and the web build need
//! not wait for an optimised build of it. The tasks that draw are passed on to the package `xtask`.

mod command;
mod test;
mod web;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// The project's checks and benchmarks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", disable_help_subcommand = true)]
enum Task {
    /// Times frames against a baseline, and everything else that users call.
    Bench(PassedOn),
    /// Proves that the GPU backends agree with benilla-math and with the CPU backend.
    GpuParity(PassedOn),
    /// Runs every check: format, lints, no_std, docs, features, tests, examples and parity.
    Test(test::Args),
    /// Builds, serves or tests the browser's package and viewer.
    #[command(subcommand)]
    Web(web::WebTask),
}

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct PassedOn {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(_) | Task::GpuParity(_) => pass_on(),
        Task::Test(args) => test::run(&args).map(|()| ExitCode::SUCCESS),
        Task::Web(task) => web::run(&task).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// Runs the optimised `xtask` with this program's arguments. It reports its own errors.
fn pass_on() -> Result<ExitCode> {
    let mut xtask = command::cargo("run --release --package xtask --");
    // The arguments' paths start from the user's folder.
    xtask.current_dir(env::current_dir()?);
    let status = xtask.args(env::args_os().skip(1)).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
