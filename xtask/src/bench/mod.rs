//! `cargo xtask bench`: what a frame costs, and how that compares. Times are in milliseconds.

mod commands;
mod direct;
mod formulas;
mod growth;
mod landscape;
mod measure;
mod ratios;
mod world;

use std::path::PathBuf;

use anyhow::{Context, Result};
use benilla::{
    Adapter, AdapterKind, Backend, BackendOptions, CpuBackend, Size, VulkanBackend, WgpuBackend,
};
use clap::ValueEnum;
use serde_json::{Value, json};

use landscape::Landscape;
use measure::Renderers;

/// The seed of the landscape and the cameras that the code was tuned on.
const TUNING_SEED: u64 = 1;
/// The seed of those that are reported.
const HELD_OUT_SEED: u64 = 20_270_102;

#[derive(clap::Args)]
pub struct Args {
    /// What to measure; by default everything that can be.
    sections: Vec<Section>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    /// Part of an adapter's name, or its number.
    #[arg(long)]
    adapter: Option<String>,
    /// The frame's size; by default 1920x1080, or 1280x720 on a software adapter.
    #[arg(long, value_parser = parse_size)]
    size: Option<Size>,
    /// A game folder with Azeroth and a lights.txt; by default $BENILLA_TEST_DATA/world.
    #[arg(long)]
    data: Option<PathBuf>,
    /// Use the seeds and cameras that are for tuning, in place of the held-out ones.
    #[arg(long)]
    tuning: bool,
    #[arg(long, hide = true)]
    first_frame: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Terrain and glow against the baseline, on a generated landscape.
    Ratios,
    /// Ten times the lights, the unseen tiles and the instances.
    Growth,
    /// Terrain and glow against the baseline, on the game folder.
    WorldRatios,
    /// Whole frames of the game folder, on both GPU backends.
    World,
    /// Flying over the game folder while it streams.
    Streaming,
    /// The first frame of the game folder, and peak memory.
    StartUp,
    /// The `benilla` command, and loading.
    Commands,
    /// Each formula in bulk, in nanoseconds a call.
    Formulas,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Wgpu,
    Vulkan,
    Cpu,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.to_possible_value().ok_or(std::fmt::Error)?.get_name())
    }
}

impl Kind {
    fn open(self, options: &BackendOptions) -> Result<Box<dyn Backend>> {
        Ok(match self {
            Self::Wgpu => Box::new(WgpuBackend::with_options(options)?),
            Self::Vulkan => Box::new(VulkanBackend::with_options(options)?),
            Self::Cpu => Box::new(CpuBackend::new()),
        })
    }
}

fn parse_size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once('x').context("expected WxH")?;
    Ok(Size::new(width.parse()?, height.parse()?))
}

impl Args {
    fn options(&self) -> BackendOptions {
        BackendOptions { adapter: self.adapter.clone(), ..BackendOptions::default() }
    }
}

/// What every section measures on.
struct Bench {
    adapter: Adapter,
    size: Size,
}

impl Bench {
    fn renderer(&self, kind: Kind) -> Result<Renderers> {
        let adapter = || Some(self.adapter.name.clone());
        Renderers::new(|timings| {
            kind.open(&BackendOptions { adapter: adapter(), timings, validation: false })
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let test_data =
        std::env::var_os("BENILLA_TEST_DATA").map(|root| PathBuf::from(root).join("world"));
    let data = args.data.clone().or(test_data);
    if let Some(kind) = args.first_frame {
        return world::first_frame(args, &data.context("no game folder")?, kind);
    }
    let adapter = Kind::Wgpu.open(&args.options())?.adapter().clone();
    let fitting = if adapter.kind == AdapterKind::Software {
        Size::new(1280, 720)
    } else {
        Size::new(1920, 1080)
    };
    let bench = Bench { size: args.size.unwrap_or(fitting), adapter };
    let seed = if args.tuning { TUNING_SEED } else { HELD_OUT_SEED };
    let mut report = json!({
        "adapter": bench.adapter.name,
        "driver": bench.adapter.driver,
        "size": bench.size.to_string(),
        "seed": seed,
    });
    let asked = if args.sections.is_empty() { Section::value_variants() } else { &args.sections };
    for &section in asked {
        let name =
            section.to_possible_value().context("unnamed section")?.get_name().replace('-', "_");
        eprintln!("measuring {name}");
        let mut land = Landscape::new(seed);
        type OnBackend = fn(&Bench, &std::path::Path, Kind) -> Result<Value>;
        let on_both = |measure: OnBackend, data| {
            anyhow::Ok(
                json!({ "wgpu": measure(&bench, data, Kind::Wgpu)?, "vulkan": measure(&bench, data, Kind::Vulkan)? }),
            )
        };
        report[&name] = match (section, data.as_deref()) {
            (Section::Ratios, _) => {
                let (ratios, detail) =
                    ratios::run(&bench, &mut land.scene()?, &mut land, Landscape::center())?;
                report["ratios_detail"] = detail;
                ratios
            }
            (Section::Growth, _) => growth::run(&bench, &mut land.scene()?, &mut land)?,
            (Section::Formulas, _) => json!(formulas::time()),
            (_, None) => json!("not run: it needs --data or BENILLA_TEST_DATA"),
            (Section::WorldRatios, Some(data)) => {
                let (ratios, detail) = ratios::run(
                    &bench,
                    &mut world::load(data, false)?,
                    &mut land,
                    world::EYE.truncate(),
                )?;
                report["world_ratios_detail"] = detail;
                ratios
            }
            (Section::World, Some(data)) => on_both(world::frames, data)?,
            (Section::Streaming, Some(data)) => on_both(world::streaming, data)?,
            (Section::Commands, Some(data)) => commands::run(&bench, data)?,
            (Section::StartUp, Some(data)) => on_both(world::start_up, data)?,
        };
    }
    if args.json {
        println!("{report:#}")
    } else {
        print("", &report)
    }
    Ok(())
}

/// Prints the plain values of each object on one line, under its path.
fn print(path: &str, value: &Value) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(at, value)| (at.to_string(), value)).collect()
        }
        _ => Vec::new(),
    };
    let plain = |(key, value): &(String, &Value)| match value {
        Value::Number(number) if number.is_f64() => Some(format!("{key} {:.3}", number.as_f64()?)),
        Value::Object(_) | Value::Array(_) | Value::Null => None,
        _ => Some(format!("{key} {value}")),
    };
    let line: Vec<_> = children.iter().filter_map(plain).collect();
    if !line.is_empty() {
        println!("{path:<44} {}", line.join(", "));
    }
    children.iter().for_each(|(key, value)| print(format!("{path} {key}").trim(), value));
}
