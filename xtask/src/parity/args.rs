//! The command line of `gpu-parity`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use benilla_frame::BackendOptions;
use benilla_parity::scenes;
use benilla_shaders::Programs;

/// The arguments of `gpu-parity`.
#[derive(Clone, Debug, clap::Args)]
pub struct ParityArgs {
    /// Seeds the random cases and scenes.
    #[arg(long, default_value_t = scenes::SEED)]
    pub seed: u64,
    /// Cases for each formula.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..))]
    pub cases: u32,
    /// How many random scenes follow the named ones, or how many cameras `--data` gets.
    #[arg(long, default_value_t = scenes::RANDOM_SCENES, value_name = "COUNT")]
    pub random: u32,
    /// Runs only the scenes, or the mutants, whose names start with this, and no formulas.
    #[arg(long, value_name = "NAME")]
    pub only: Option<String>,
    /// Compares the backends on this game folder, from seeded cameras, and checks nothing else.
    #[arg(long, value_name = "DIR", conflicts_with = "mutants")]
    pub data: Option<PathBuf>,
    /// The one map of `--data` to use, by name or id.
    #[arg(long, value_name = "NAME", requires = "data")]
    pub map: Option<String>,
    /// Part of an adapter's name. By default the most capable one.
    #[arg(long)]
    adapter: Option<String>,
    /// Fails if the Vulkan validation layer is missing, instead of only saying so.
    #[arg(long)]
    require_validation: bool,
    /// Prints the numbers as JSON, in place of the tables.
    #[arg(long)]
    pub json: bool,
    /// Writes a page with each scene's pictures into this folder. A failure writes one unasked.
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
    /// Plants faults in the WGSL, one at a time, and succeeds only if parity catches each.
    #[arg(long, conflicts_with = "report")]
    pub mutants: bool,
}

impl ParityArgs {
    /// Those of `all` that were asked for. It is an error if that is none.
    pub fn select<T>(
        &self,
        all: impl IntoIterator<Item = T>,
        name: fn(&T) -> &str,
    ) -> Result<Vec<T>> {
        let only = self.only.as_deref().unwrap_or_default();
        let (asked, rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|item| name(item).starts_with(only));
        let names = || rest.iter().map(name).collect::<Vec<_>>().join(", ");
        ensure!(!asked.is_empty(), "no name starts with {only:?}; there are {}", names());
        Ok(asked)
    }

    /// The adapter that was asked for, with validation on.
    pub fn backend_options(&self) -> BackendOptions {
        BackendOptions { adapter: self.adapter.clone(), validation: true, timings: false }
    }

    /// Both GPU backends, with validation on.
    pub fn open_gpus(&self, programs: &Programs) -> Result<crate::gpus::Gpus> {
        let gpus = crate::gpus::open(&self.backend_options(), programs)?;
        let validated = gpus.backends.iter().all(|gpu| gpu.adapter().validated);
        ensure!(validated || !self.require_validation, "the Vulkan validation layer is missing");
        Ok(gpus)
    }
}
