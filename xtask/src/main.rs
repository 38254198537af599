//! The project's own checks and benchmarks: `cargo xtask --help`.

mod bench;
mod gpus;
mod parity;
mod test;

use std::process::ExitCode;

use clap::Parser;

/// Checks and benchmarks. All but `test` also run as a bare binary, with no cargo or source tree.
#[derive(Parser)]
enum Task {
    /// Times frames against a baseline, and everything else that users call.
    Bench(bench::BenchArgs),
    /// Proves that the GPU backends agree with benilla-math and with the CPU backend.
    GpuParity(parity::ParityArgs),
    /// Runs every check: format, lints, no_std, docs, features, tests, examples and parity.
    Test(test::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::GpuParity(args) => parity::run(&args),
        Task::Test(args) => test::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
