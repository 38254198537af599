//! `gpu-parity`: the GPU backends against benilla-math and the CPU backend.

mod formulas;
mod frames;
mod mutants;
mod report;
mod scenes;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use benilla_frame::BackendOptions;
use benilla_shaders::{Programs, Sources};

/// Where the report goes when frames fail and none was asked for.
const FAILURE_REPORT: &str = "target/parity-report";

/// The arguments of `gpu-parity`.
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Seeds the random cases and scenes.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cases for each formula.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// How many random scenes follow the named ones.
    #[arg(long, default_value_t = 12, value_name = "COUNT")]
    random: u32,
    /// Runs only the scenes, or the mutants, whose names start with this, and no formulas.
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Part of an adapter's name. By default the most capable one.
    #[arg(long)]
    adapter: Option<String>,
    /// Fails if the Vulkan validation layer is missing, instead of only saying so.
    #[arg(long)]
    require_validation: bool,
    /// Prints the numbers as JSON, in place of the tables.
    #[arg(long)]
    json: bool,
    /// Writes a page with each scene's pictures into this folder. A failure writes one unasked.
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Plants faults in the WGSL, one at a time, and succeeds only if parity catches each.
    #[arg(long, conflicts_with = "report")]
    mutants: bool,
}

impl Args {
    /// Those of `all` that were asked for. It is an error if that is none.
    fn select<T>(&self, all: impl IntoIterator<Item = T>, name: fn(&T) -> &str) -> Result<Vec<T>> {
        let only = self.only.as_deref().unwrap_or_default();
        let (asked, rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|item| name(item).starts_with(only));
        let names = || rest.iter().map(name).collect::<Vec<_>>().join(", ");
        ensure!(!asked.is_empty(), "no name starts with {only:?}; there are {}", names());
        Ok(asked)
    }

    /// Both GPU backends, with validation on.
    fn open_gpus(&self, programs: &Programs) -> Result<crate::gpus::Gpus> {
        let options =
            BackendOptions { adapter: self.adapter.clone(), validation: true, timings: false };
        let gpus = crate::gpus::open(&options, programs)?;
        let validated = gpus.backends.iter().all(|gpu| gpu.adapter().validated);
        ensure!(validated || !self.require_validation, "the Vulkan validation layer is missing");
        Ok(gpus)
    }
}

/// Runs the checks and prints their results.
pub fn run(args: &Args) -> Result<()> {
    if args.mutants {
        return mutants::run(args);
    }
    let scenes = args.select(scenes::all(args.seed, args.random), |scene| &scene.name)?;
    let probe = || formulas::check(args, &Sources::default(), formulas::Scope::All);
    let formulas = args.only.is_none().then(probe).transpose()?;
    if let Some(formulas) = formulas.as_ref().filter(|_| !args.json) {
        println!("{formulas}");
    }
    let frames = frames::check(args.open_gpus(&Programs::default())?, &scenes)?;
    if args.json {
        let json = serde_json::json!({ "seed": args.seed, "formulas": formulas, "frames": frames });
        println!("{json:#}");
    } else {
        println!("{frames}");
    }

    let mut failures = frames.failures();
    let unasked = (!failures.is_empty()).then(|| PathBuf::from(FAILURE_REPORT));
    failures.extend(formulas.iter().flat_map(formulas::Outcome::failures));
    failures.iter().for_each(|failure| eprintln!("FAIL {failure}"));
    if let Some(folder) = args.report.clone().or(unasked) {
        eprintln!("the pictures are in {}", report::write(&frames, &folder)?.display());
    }
    ensure!(
        failures.is_empty(),
        "parity failed {} checks, with seed {}",
        failures.len(),
        args.seed
    );
    Ok(())
}
