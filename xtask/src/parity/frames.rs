//! Whole frames on all three backends.

use std::fmt;

use anyhow::Result;
use benilla_parity::{Comparison, DrawnPrograms, Harness};
use serde::Serialize;

use crate::gpus::Gpus;

/// What the scenes showed.
#[derive(Serialize)]
pub struct FrameResults {
    /// The adapter and driver of each GPU backend.
    pub adapters: Vec<String>,
    #[serde(rename = "shots")]
    pub comparisons: Vec<Comparison>,
}

/// Has `compare` draw on `gpus` and on the CPU, and notes the programs that this takes.
pub fn check(
    gpus: Gpus,
    programs: &DrawnPrograms,
    compare: impl FnOnce(&mut Harness) -> Result<Vec<Comparison>>,
) -> Result<FrameResults> {
    let adapters = gpus.backends.iter().map(|gpu| {
        let adapter = gpu.adapter();
        let layer = if adapter.validated { "validated" } else { "the validation layer is missing" };
        format!("{}: {}, {}; {layer}", adapter.backend, adapter.name, adapter.driver)
    });
    let adapters = adapters.collect();
    let backends = gpus.backends.map(|backend| programs.watch(backend));
    let comparisons = compare(&mut Harness::new(backends, gpus.rasteriser))?;
    Ok(FrameResults { adapters, comparisons })
}

impl FrameResults {
    /// Each gate and law that failed. Parity holds if there are none.
    pub fn failures(&self) -> Vec<String> {
        self.comparisons.iter().flat_map(Comparison::failures).collect()
    }
}

/// The headings of [`figures`].
pub const FIGURES: [&str; 9] =
    ["sampling", "worst", "within %", "seam", "edges", "missed", "glow worst", "within %", "laws"];

/// What the headings mean.
pub const LEGEND: &str = "\
Figures are the first GPU backend's against the CPU; the other GPU backend must give the same bytes.
worst, within: off the edges and before glow, the largest difference in bytes, and the share within
  the bound of the sampling. seam: the most connected pixels there that are grossly off.
edges, missed: the pixels on an outline, and those of them past that bound.
glow worst, within: the same for all pixels after glow. docs/parity.md has the bounds.";

/// A comparison's row of the table.
pub fn figures(comparison: &Comparison) -> [String; 9] {
    let sampling = comparison.sampling;
    let gpu = &comparison.agreements[0];
    [
        format!("{sampling:?}").to_lowercase(),
        gpu.before.worst().to_string(),
        format!("{:.3}", 100.0 * gpu.before.share_within(sampling.bound())),
        gpu.seam.to_string(),
        gpu.edges.pixels().to_string(),
        gpu.edge_misses.to_string(),
        gpu.after.worst().to_string(),
        format!("{:.3}", 100.0 * gpu.after.share_within(sampling.glowed_bound())),
        comparison.laws.len().to_string(),
    ]
}

impl fmt::Display for FrameResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.adapters.iter().try_for_each(|adapter| writeln!(f, "{adapter}"))?;
        let mut row = |name: &str, figures: [String; 9], verdict: &str| {
            write!(f, "\n{name:<23}{:<14}", figures[0])?;
            for (figure, heading) in figures.iter().zip(FIGURES).skip(1) {
                write!(f, "{figure:>0$}", heading.len() + 2)?;
            }
            write!(f, "{verdict}")
        };
        row("scene", FIGURES.map(String::from), "")?;
        for comparison in &self.comparisons {
            row(
                &comparison.name,
                figures(comparison),
                if comparison.faults.is_empty() { "" } else { "  FAIL" },
            )?;
        }
        write!(f, "\n\n{LEGEND}")
    }
}
