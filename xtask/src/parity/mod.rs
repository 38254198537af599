//! `gpu-parity`: the GPU backends against benilla-math and the CPU backend.

mod args;
mod formulas;
mod frames;
mod game;
mod mutants;
mod report;
mod target;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use benilla_parity::{Comparison, DrawnPrograms, Harness, scenes};
use benilla_shaders::{Programs, Sources};
use benilla_wgpu::WgpuBackend;

pub use args::ParityArgs;

/// Where the report goes when frames fail and none was asked for.
const FAILURE_REPORT: &str = "target/parity-report";

/// Runs the checks and prints their results.
pub fn run(args: &ParityArgs) -> Result<()> {
    if args.mutants {
        return mutants::run(args);
    }
    let checks_all = args.only.is_none() && args.data.is_none();
    let probe = || formulas::check(args, &Sources::default(), formulas::Scope::All);
    let formulas = checks_all.then(probe).transpose()?;
    if let Some(formulas) = formulas.as_ref().filter(|_| !args.json) {
        println!("{formulas}");
    }
    let programs = DrawnPrograms::default();
    let gpus = args.open_gpus(&Programs::default())?;
    let frames = frames::check(gpus, &programs, |harness| match &args.data {
        Some(folder) => game::compare(harness, folder, args),
        None => compare_scenes(harness, args),
    })?;
    if args.json {
        let json = serde_json::json!({ "seed": args.seed, "formulas": formulas, "frames": frames });
        println!("{json:#}");
    } else {
        println!("{frames}");
    }

    let mut failures = frames.failures();
    let unasked = (!failures.is_empty()).then(|| PathBuf::from(FAILURE_REPORT));
    failures.extend(formulas.iter().flat_map(formulas::FormulaResults::failures));
    if checks_all {
        let backend = WgpuBackend::with_options(&args.backend_options())?;
        failures.extend(target::check(backend, &programs)?);
        failures.extend(programs.undrawn().iter().map(|name| format!("nothing draws {name}")));
    }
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

fn compare_scenes(harness: &mut Harness, args: &ParityArgs) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for scene in args.select(scenes::all(args.seed, args.random), |scene| &scene.name)? {
        comparisons.extend(scene.run(harness)?);
    }
    Ok(comparisons)
}
