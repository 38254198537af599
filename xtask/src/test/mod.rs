//! `test`: every check that a change must pass.

mod driver;
mod features;
mod no_std;
mod window;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

/// The arguments of `test`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The steps to run. By default all of them.
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Step {
    /// A Vulkan driver and the validation layer are there; on Debian and Ubuntu it installs them.
    Driver,
    /// rustfmt has nothing to change.
    Format,
    /// Clippy has no warning on any target.
    Clippy,
    /// benilla-math links without std.
    NoStd,
    /// The API docs build without a warning.
    Docs,
    /// All tests, doctests and examples.
    Tests,
    /// The viewer works under Xvfb; on Debian and Ubuntu it installs that. Only on Linux.
    Window,
    /// Each feature of `benilla` builds alone, and pulls in nothing of the others.
    Features,
    /// gpu-parity on every adapter.
    Parity,
}

/// Runs the steps in order, and stops at the first that fails.
pub fn run(args: &Args) -> Result<()> {
    let steps = if args.steps.is_empty() { Step::value_variants() } else { &args.steps };
    for step in steps {
        eprintln!("== {step:?}");
        let start = Instant::now();
        step.run().with_context(|| format!("the {step:?} step failed"))?;
        eprintln!("== {step:?} passed in {:.0?}", start.elapsed());
    }
    Ok(())
}

impl Step {
    fn run(self) -> Result<()> {
        match self {
            Self::Driver => driver::provide(),
            Self::Format => succeed(&mut cargo("fmt --all --check")),
            Self::Clippy => succeed(&mut cargo(
                "clippy --workspace --all-features --all-targets -- -D warnings",
            )),
            Self::NoStd => no_std::check(),
            Self::Docs => succeed(
                cargo("doc --workspace --all-features --no-deps")
                    .env("RUSTDOCFLAGS", "-D warnings"),
            ),
            Self::Tests => succeed(&mut cargo("test --workspace --all-features --no-fail-fast")),
            Self::Window => window::check(),
            Self::Features => features::check(),
            Self::Parity => driver::adapters()?.iter().try_for_each(|adapter| {
                let mut xtask = Command::new(std::env::current_exe()?);
                succeed(xtask.args(["gpu-parity", "--require-validation", "--adapter", adapter]))
            }),
        }
    }
}

/// The workspace that this program was built from.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Cargo in the workspace, with these space-separated arguments.
fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

fn succeed(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a command that must succeed prints.
fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
