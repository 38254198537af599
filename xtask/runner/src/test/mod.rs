//! `test`: every check that a change must pass.

mod examples;
mod features;
mod no_std;
mod vulkan;
mod wasm;
mod window;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::command::{cargo, succeed};

/// The arguments of `test`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The steps to run. By default all but `wasm`, which needs a further Rust target.
    steps: Vec<Step>,
    /// For `wasm`: the `bin` folder of a toolchain that has the target, if the usual one lacks it.
    #[arg(long, value_name = "FOLDER")]
    wasm_toolchain: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Step {
    /// rustfmt has nothing to change.
    Format,
    /// Clippy has no warning on any target.
    Clippy,
    /// benilla-math links without std.
    NoStd,
    /// The API docs build without a warning.
    Docs,
    /// A Vulkan driver and the validation layer are there; on Debian and Ubuntu it installs them.
    Driver,
    /// All tests and doctests.
    Tests,
    /// Each example runs.
    Examples,
    /// The tests that read outside data, if `BENILLA_TEST_DATA` names its folder.
    OutsideData,
    /// The viewer works under Xvfb; on Debian and Ubuntu it installs that. Only on Linux.
    Window,
    /// Each feature of `benilla` compiles alone, and pulls in nothing of the others. No
    /// backend pulls in the scene or the planner.
    Features,
    /// gpu-parity on every adapter.
    Parity,
    /// `benilla` compiles for wasm32-unknown-unknown, with no clock, thread or blocking wait.
    Wasm,
}

/// Runs the steps in order, and stops at the first that fails.
pub fn run(args: &Args) -> Result<()> {
    let mut steps = args.steps.clone();
    if steps.is_empty() {
        steps.extend(Step::value_variants().iter().filter(|&&step| step != Step::Wasm));
    }
    for step in steps {
        if step == Step::OutsideData && std::env::var_os("BENILLA_TEST_DATA").is_none() {
            eprintln!("== {step:?} is skipped: BENILLA_TEST_DATA is not set");
            continue;
        }
        eprintln!("== {step:?}");
        let start = Instant::now();
        step.run(args).with_context(|| format!("the {step:?} step failed"))?;
        eprintln!("== {step:?} passed in {:.0?}", start.elapsed());
    }
    Ok(())
}

impl Step {
    fn run(self, args: &Args) -> Result<()> {
        match self {
            Self::Format => succeed(&mut cargo("fmt --all --check")),
            Self::Clippy => succeed(&mut cargo(
                "clippy --workspace --all-features --all-targets -- -D warnings",
            )),
            Self::NoStd => no_std::check(),
            // With the examples, the dependencies get the features that Clippy has checked them with.
            Self::Docs => succeed(
                cargo("doc --workspace --all-features --no-deps --lib --examples")
                    .args(["--bin", "xtask", "--bin", "xtask-runner"])
                    .env("RUSTDOCFLAGS", "-D warnings"),
            ),
            Self::Driver => vulkan::provide_driver(),
            Self::Tests => succeed(&mut cargo("test --workspace --all-features --no-fail-fast")),
            Self::OutsideData => succeed(&mut cargo(
                "test --workspace --all-features --no-fail-fast --test data --test command \
                 -- --ignored --skip write_fuzz_seeds",
            )),
            Self::Examples => examples::check(),
            Self::Window => window::check(),
            Self::Features => features::check(),
            Self::Wasm => wasm::check(args.wasm_toolchain.as_deref()),
            Self::Parity => vulkan::check_parity(),
        }
    }
}
