//! The command line of `bench`, and the adapter that it chooses.

use std::path::PathBuf;

use anyhow::{Context, Result};
use benilla::{Adapter, Backend, BackendOptions, CpuBackend, Size, VulkanBackend, WgpuBackend};
use clap::ValueEnum;

use super::measure::Renderers;

#[derive(clap::Args)]
pub struct BenchArgs {
    /// What to measure. By default `world`, `town` and `crowd`, or `ratios` with no game folder.
    pub sections: Vec<Section>,
    /// Measure every section.
    #[arg(long, conflicts_with = "sections")]
    pub all: bool,
    /// Print JSON.
    #[arg(long)]
    pub json: bool,
    /// Part of an adapter's name, or its number.
    #[arg(long)]
    pub adapter: Option<String>,
    /// The frame's size; by default 1920x1080, or 1280x720 on a software adapter.
    #[arg(long, value_parser = parse_size)]
    pub size: Option<Size>,
    /// A game folder with Azeroth and a lights.txt; by default $BENILLA_TEST_DATA/world.
    #[arg(long)]
    pub data: Option<PathBuf>,
    /// A game folder with a town in Azeroth and a cameras.txt; by default $BENILLA_TEST_DATA/town.
    #[arg(long)]
    pub town: Option<PathBuf>,
    /// The M2 that the crowd is made of; by default the rabbit in $BENILLA_TEST_DATA.
    #[arg(long)]
    pub unit: Option<PathBuf>,
    /// Use the seeds and cameras that are for tuning, in place of the held-out ones.
    #[arg(long)]
    pub tuning: bool,
    #[arg(long, hide = true)]
    pub first_frame: Option<BackendKind>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// Terrain and glow against the baseline, on a generated landscape.
    Ratios,
    /// Ten times the lights, the unseen tiles and the instances.
    Growth,
    /// What 10,000 live particles add to a frame.
    Particles,
    /// Dressing a character, and changing its gloves.
    Characters,
    /// The heaviest rain, snow and sand.
    Weather,
    /// Terrain and glow against the baseline, on the game folder.
    WorldRatios,
    /// Whole frames of the game folder, on both GPU backends.
    World,
    /// Whole frames of the town, on both GPU backends.
    Town,
    /// Whole frames of the game folder with 200 and 2,000 moving units, on both GPU backends.
    Crowd,
    /// Flying over the game folder while it streams.
    Streaming,
    /// Flying into the town while it streams.
    TownStreaming,
    /// The first frame of the game folder, and peak memory.
    StartUp,
    /// The first frame of the town, and peak memory.
    TownStartUp,
    /// Thirty visits to the town with a crowd. It fails if memory grows.
    Soak,
    /// Rays in the town, in microseconds.
    Rays,
    /// The `benilla` command, and loading.
    Commands,
    /// The `benilla` command on the town and its models.
    TownCommands,
    /// Each formula in bulk, in nanoseconds a call.
    Formulas,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackendKind {
    Wgpu,
    Vulkan,
    Cpu,
}

impl std::fmt::Display for BackendKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.to_possible_value().ok_or(std::fmt::Error)?.get_name())
    }
}

impl BackendKind {
    pub fn open(self, options: &BackendOptions) -> Result<Box<dyn Backend>> {
        Ok(match self {
            Self::Wgpu => Box::new(WgpuBackend::with_options(options)?),
            Self::Vulkan => Box::new(VulkanBackend::with_options(options)?),
            Self::Cpu => Box::new(CpuBackend::new()),
        })
    }
}

fn test_data(path: &str) -> Option<PathBuf> {
    std::env::var_os("BENILLA_TEST_DATA").map(|root| PathBuf::from(root).join(path))
}

fn parse_size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once('x').context("expected WxH")?;
    Ok(Size::new(width.parse()?, height.parse()?))
}

impl BenchArgs {
    pub fn options(&self) -> BackendOptions {
        BackendOptions { adapter: self.adapter.clone(), ..BackendOptions::default() }
    }

    pub fn data(&self) -> Option<PathBuf> {
        self.data.clone().or_else(|| test_data("world"))
    }

    pub fn town(&self) -> Option<PathBuf> {
        self.town.clone().or_else(|| test_data("town"))
    }

    pub fn unit(&self) -> Option<PathBuf> {
        self.unit.clone().or_else(|| test_data("public/m2/Creature/Rabbit2/Rabbit2.m2"))
    }

    pub fn sections(&self) -> &[Section] {
        if self.all {
            Section::value_variants()
        } else if !self.sections.is_empty() {
            &self.sections
        } else if self.data().is_some() {
            &[Section::World, Section::Town, Section::Crowd]
        } else {
            &[Section::Ratios]
        }
    }
}

/// What every section measures on.
pub struct Bench {
    pub adapter: Adapter,
    pub size: Size,
    pub seed: u64,
}

impl Bench {
    pub fn renderer(&self, kind: BackendKind) -> Result<Renderers> {
        let adapter = || Some(self.adapter.name.clone());
        Renderers::new(|timings| {
            kind.open(&BackendOptions { adapter: adapter(), timings, validation: false })
        })
    }
}
