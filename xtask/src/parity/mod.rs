//! `gpu-parity`: the GPU backends against benilla-math and the CPU backend.

mod formulas;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use benilla_frame::{Backend, BackendOptions};
use benilla_shaders::{Programs, Sources};

/// The arguments of `gpu-parity`.
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Seeds the random cases and scenes.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cases for each formula.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// Part of an adapter's name. By default the most capable one.
    #[arg(long)]
    adapter: Option<String>,
    /// Fails if the Vulkan validation layer is missing, instead of only saying so.
    #[arg(long)]
    require_validation: bool,
    /// Prints the numbers as JSON, in place of the tables.
    #[arg(long)]
    json: bool,
    /// Writes a page with each scene's pictures into this folder.
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Plants faults in the WGSL, one at a time, and succeeds only if parity catches each.
    #[arg(long)]
    mutants: bool,
}

impl Args {
    /// Both GPU backends, with validation on.
    fn open_gpus(&self, programs: &Programs) -> Result<[Box<dyn Backend>; 2]> {
        let options =
            BackendOptions { adapter: self.adapter.clone(), validation: true, timings: false };
        let gpus = crate::gpus::open(&options, programs)?;
        let validated = gpus.iter().all(|gpu| gpu.adapter().validated);
        ensure!(validated || !self.require_validation, "the Vulkan validation layer is missing");
        Ok(gpus)
    }
}

/// Runs the checks and prints their results.
pub fn run(args: &Args) -> Result<()> {
    let formulas = formulas::check(args, &Sources::default(), formulas::Scope::All)?;
    if args.json {
        println!("{:#}", serde_json::json!({ "seed": args.seed, "formulas": formulas }));
    } else {
        println!("{formulas}");
    }
    let failures = formulas.failures();
    ensure!(failures.is_empty(), "parity failed:\n{}", failures.join("\n"));
    Ok(())
}
