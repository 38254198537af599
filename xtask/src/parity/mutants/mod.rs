//! Plants faults in the WGSL, one at a time, to show that parity can fail.

mod table;

use anyhow::{Context, Result, ensure};
use benilla_parity::Harness;
use benilla_parity::scenes::{self, ParityScene};
use benilla_shaders::{Module, Programs, Sources};
use serde::Serialize;

use super::{ParityArgs, formulas};
use table::{Mutant, PROBES};

#[derive(Serialize)]
struct Verdict<'a> {
    mutant: &'static str,
    caught_by: Option<&'a str>,
    /// The first failure that it caused, or why it was not caught.
    detail: String,
}

impl Mutant {
    fn sources(&self) -> Result<Sources> {
        let mut sources = Sources::default();
        let text =
            sources.get_mut(self.file).with_context(|| format!("there is no {}", self.file))?;
        for (from, to) in self.edits {
            let found = text.matches(from).count();
            ensure!(found == 1, "it no longer applies: {} has `{from}` {found} times", self.file);
            *text = text.replace(from, to);
        }
        Ok(sources)
    }
}

/// The built-in programs, with those that `sources` changes compiled afresh.
fn compile(sources: &Sources) -> Result<Programs> {
    let mut programs = Programs::default();
    for (name, wgsl) in sources.programs()? {
        if programs.get(&name).is_none_or(|module| module.wgsl() != wgsl) {
            let module = Module::compile(wgsl)?;
            #[allow(unsafe_code)]
            // SAFETY: no edit in the table touches a binding or an entry point.
            unsafe {
                programs.insert(name, module)
            };
        }
    }
    Ok(programs)
}

/// Runs parity's checks on one version of the WGSL, each when it is asked for.
struct Trial<'a> {
    args: &'a ParityArgs,
    sources: Sources,
    harness: Harness,
}

impl<'a> Trial<'a> {
    fn new(args: &'a ParityArgs, sources: Sources) -> Result<Self> {
        // Both GPU backends run the same WGSL, so one is enough.
        let gpus = args.open_gpus(&compile(&sources)?)?;
        let [_, vulkan] = gpus.backends;
        Ok(Self { args, sources, harness: Harness::new([vulkan], gpus.rasteriser) })
    }

    /// The first failure of a scene, or with `None` of the probes.
    fn failure(&mut self, check: Option<&ParityScene>) -> Result<Option<String>> {
        let Some(scene) = check else {
            let built_in = self.sources == Sources::default();
            let scope = if built_in { formulas::Scope::All } else { formulas::Scope::Changed };
            return Ok(formulas::check(self.args, &self.sources, scope)?
                .failures()
                .into_iter()
                .next());
        };
        Ok(scene.run(&mut self.harness)?.iter().flat_map(|comparison| comparison.failures()).next())
    }
}

fn name_of(check: Option<&ParityScene>) -> &str {
    check.map_or(PROBES, |scene| &scene.name)
}

/// The first check that fails under a mutant, and how.
fn first_failure<'a>(
    args: &ParityArgs,
    mutant: &Mutant,
    scenes: &'a [ParityScene],
) -> Result<(Option<&'a ParityScene>, String)> {
    let mut trial = Trial::new(args, mutant.sources()?)?;
    let mut checks: Vec<_> = scenes.iter().map(Some).chain([None]).collect();
    checks.sort_by_key(|&check| name_of(check) != mutant.expected_check);
    for check in checks {
        if let Some(failure) = trial.failure(check)? {
            return Ok((check, failure));
        }
    }
    anyhow::bail!("every check passed")
}

/// Tries each mutant, and prints what caught it.
pub fn run(args: &ParityArgs) -> Result<()> {
    let scenes = scenes::all(args.seed, args.random);
    let mut control = Trial::new(args, Sources::default())?;
    let mut verdicts = Vec::new();
    let mut passing_checks = Vec::new();
    for mutant in args.select(table::MUTANTS, |mutant| mutant.name)? {
        let (caught_by, detail) = match first_failure(args, mutant, &scenes) {
            Ok((check, failure)) => {
                // A check that also fails with no fault planted has caught nothing.
                if !passing_checks.contains(&name_of(check)) {
                    let control_failure = control.failure(check)?;
                    ensure!(
                        control_failure.is_none(),
                        "with no fault planted, {}",
                        control_failure.unwrap_or_default()
                    );
                    passing_checks.push(name_of(check));
                }
                (Some(name_of(check)), failure)
            }
            Err(error) => (None, format!("{error:#}")),
        };
        match caught_by {
            _ if args.json => {}
            Some(check) => println!("{:<44}caught by {check}", mutant.name),
            None => println!("{:<44}FAIL: {detail}", mutant.name),
        }
        verdicts.push(Verdict { mutant: mutant.name, caught_by, detail });
    }
    if args.json {
        println!("{:#}", serde_json::json!({ "seed": args.seed, "mutants": verdicts }));
    }
    let missed = verdicts.iter().filter(|verdict| verdict.caught_by.is_none()).count();
    ensure!(missed == 0, "{missed} of {} mutants were not caught", verdicts.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mutant_applies_compiles_and_names_a_check() {
        let scenes = scenes::all(0, 0);
        for mutant in table::MUTANTS {
            let compiled = mutant.sources().and_then(|sources| compile(&sources));
            compiled.unwrap_or_else(|error| panic!("{}: {error:#}", mutant.name));
            let known = scenes.iter().any(|scene| scene.name == mutant.expected_check);
            assert!(known || mutant.expected_check == PROBES, "{}", mutant.name);
        }
    }

    #[test]
    fn an_edit_that_no_longer_applies_is_an_error() {
        let edits = &[("text that is not there", "")];
        let stale = Mutant { name: "stale", file: "formulas/fog", edits, expected_check: PROBES };
        assert!(stale.sources().unwrap_err().to_string().contains("no longer applies"));
    }
}
