//! `gpu-parity`: the GPU backends against benilla-math and the CPU backend.

mod args;
mod formulas;
mod frames;
mod mutants;
mod report;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use benilla_parity::scenes;
use benilla_shaders::{Programs, Sources};

pub use args::ParityArgs;

/// Where the report goes when frames fail and none was asked for.
const FAILURE_REPORT: &str = "target/parity-report";

/// Runs the checks and prints their results.
pub fn run(args: &ParityArgs) -> Result<()> {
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
    failures.extend(formulas.iter().flat_map(formulas::FormulaResults::failures));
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
