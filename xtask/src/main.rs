//! The project's own checks and benchmarks: `cargo xtask --help`.

mod bench;
mod command;
mod gpus;
mod parity;
mod test;
mod web;

use std::process::ExitCode;

use clap::Parser;

/// Checks and benchmarks. `bench` and `gpu-parity` also run as a bare binary, with no source tree.
#[derive(Parser)]
enum Task {
    /// Times frames against a baseline, and everything else that users call.
    Bench(bench::BenchArgs),
    /// Proves that the GPU backends agree with benilla-math and with the CPU backend.
    GpuParity(parity::ParityArgs),
    /// Runs every check: format, lints, no_std, docs, features, tests, examples and parity.
    Test(test::Args),
    /// Builds, serves or tests the browser's package and viewer.
    #[command(subcommand)]
    Web(web::WebTask),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::GpuParity(args) => parity::run(&args),
        Task::Test(args) => test::run(&args),
        Task::Web(task) => web::run(&task),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
