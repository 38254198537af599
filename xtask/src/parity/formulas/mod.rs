//! Each WGSL formula against its twin in benilla-math, on the cases of the crate's own strategies.

mod bounds;
mod probe;
mod probes;
mod run;
mod wire;

use std::fmt;

use anyhow::{Context, Result};
use benilla_shaders::{Module, Programs, Sources};
use rayon::prelude::*;
use serde::Serialize;

use super::ParityArgs;
use run::{FormulaCell, FormulaRow};

/// Which formulas to probe.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Every one.
    All,
    /// Those whose WGSL is not the built-in text. The rest cannot catch a planted fault.
    Changed,
}

/// What the probes found.
#[derive(Debug, Serialize)]
pub struct FormulaResults {
    backends: Vec<BackendColumn>,
    rows: Vec<FormulaRow>,
}

/// One backend's part in the run.
#[derive(Debug, Serialize)]
struct BackendColumn {
    backend: &'static str,
    adapter: String,
    driver: String,
    validated: bool,
    messages: Vec<String>,
}

/// Probes the formulas of `sources` on both GPU backends.
pub fn check(args: &ParityArgs, sources: &Sources, scope: Scope) -> Result<FormulaResults> {
    let mut probes = probes::all();
    if scope == Scope::Changed {
        let built_in = Sources::default();
        probes.retain(|probe| sources.compose(&probe.wgsl) != built_in.compose(&probe.wgsl));
    }
    let modules = probes.par_iter().map(|probe| {
        let module = Module::compile(sources.compose(&probe.wgsl)?);
        module.with_context(|| format!("in the probe of {}", probe.name))
    });
    let mut programs = Programs::default();
    for (probe, module) in probes.iter().zip(modules.collect::<Result<Vec<_>>>()?) {
        #[allow(unsafe_code)]
        // SAFETY: every probe has the bindings of probe.wgsl, which are those that it is run with.
        unsafe {
            programs.insert(probe.name, module)
        };
    }

    let mut gpus = args.open_gpus(&programs)?.backends;
    let rows = probes.iter().map(|probe| {
        let row = probe.run(&mut gpus, args.seed, args.cases as usize);
        row.with_context(|| format!("in the probe of {}", probe.name))
    });
    let rows = rows.collect::<Result<_>>()?;
    let backends = gpus.iter_mut().map(|gpu| BackendColumn {
        backend: gpu.adapter().backend,
        adapter: gpu.adapter().name.clone(),
        driver: gpu.adapter().driver.clone(),
        validated: gpu.adapter().validated,
        messages: gpu.messages(),
    });
    Ok(FormulaResults { backends: backends.collect(), rows })
}

impl FormulaResults {
    /// Each mismatch and each validation message. Parity holds if there are none.
    pub fn failures(&self) -> Vec<String> {
        let mismatches = self.rows.iter().flat_map(|row| {
            let describe = |cell: &FormulaCell| {
                Some(format!("{} on {}: {}", row.formula, cell.backend, cell.mismatch.as_ref()?))
            };
            row.cells.iter().filter_map(describe)
        });
        let messages = self.backends.iter().flat_map(|column| {
            column
                .messages
                .iter()
                .map(|message| format!("validation on {}: {message}", column.backend))
        });
        mismatches.chain(messages).collect()
    }
}

impl fmt::Display for FormulaResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for BackendColumn { backend, adapter, driver, validated, messages } in &self.backends {
            write!(f, "{backend}: {adapter}, {driver}; ")?;
            if *validated {
                writeln!(f, "{} validation messages", messages.len())?;
            } else {
                writeln!(f, "the validation layer is missing")?;
            }
        }
        write!(f, "\n{:<26}{:>9}  {:<18}", "formula", "cases", "bound")?;
        for column in &self.backends {
            write!(f, "{:>16}", format!("worst, {}", column.backend))?;
        }
        for FormulaRow { formula, bound, cells } in &self.rows {
            let cases = cells.iter().map(|cell| cell.cases).min().unwrap_or(0);
            write!(f, "\n{formula:<26}{cases:>9}  {:<18}", bound.to_string())?;
            for cell in cells {
                let verdict = if cell.mismatch.is_some() { "FAIL " } else { "" };
                let worst =
                    if cell.worst == 0.0 { "0".into() } else { format!("{:.1e}", cell.worst) };
                write!(f, "{:>16}", format!("{verdict}{worst}"))?;
            }
        }
        writeln!(f, "\n")?;
        let mut bounds: Vec<_> = self.rows.iter().map(|row| row.bound).collect();
        bounds.sort_by(|a, b| a.limit.total_cmp(&b.limit).then(a.name.cmp(b.name)));
        bounds.dedup();
        bounds.iter().try_for_each(|bound| writeln!(f, "{bound}: {}", bound.reason))
    }
}
