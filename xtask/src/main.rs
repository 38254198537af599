//! The tasks of `cargo xtask` that draw. `xtask/runner` passes them on to this program.

mod adapters;
mod bench;
mod gpus;
mod parity;

use std::process::ExitCode;

use clap::Parser;

/// Parity and benchmarks. They also run as a bare binary, with no source tree.
#[derive(Parser)]
enum Task {
    /// Times frames against a baseline, and everything else that users call.
    Bench(bench::BenchArgs),
    /// Proves that the GPU backends agree with benilla-math and with the CPU backend.
    GpuParity(parity::ParityArgs),
    /// Lists the Vulkan adapters that `cargo xtask test` runs on.
    #[command(hide = true)]
    Adapters,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::GpuParity(args) => parity::run(&args),
        Task::Adapters => adapters::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
