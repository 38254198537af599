//! `cargo xtask bench`: what a frame costs, and how that compares. Times are in milliseconds.

mod characters;
mod commands;
mod crowd;
mod direct;
mod formulas;
mod growth;
mod landscape;
mod measure;
mod particles;
mod ratios;
mod rays;
mod setup;
mod soak;
mod start_up;
mod streaming;
mod town;
mod weather;
mod world;

use std::path::Path;

use anyhow::{Context, Result};
use benilla::{AdapterKind, Size};
use clap::ValueEnum;
use serde_json::{Value, json};

use landscape::Landscape;
pub use setup::BenchArgs;
use setup::{BackendKind, Bench, Section};

/// The seed of the landscape and the cameras that the code was tuned on.
const TUNING_SEED: u64 = 1;
/// The seed of those that are reported.
const HELD_OUT_SEED: u64 = 20_270_102;

pub fn run(args: &BenchArgs) -> Result<()> {
    if let Some(kind) = args.first_frame {
        return start_up::first_frame(args, &args.data().context("no game folder")?, kind);
    }
    let adapter = BackendKind::Wgpu.open(&args.options())?.adapter().clone();
    let fitting = if adapter.kind == AdapterKind::Software {
        Size::new(1280, 720)
    } else {
        Size::new(1920, 1080)
    };
    let seed = if args.tuning { TUNING_SEED } else { HELD_OUT_SEED };
    let bench = Bench { size: args.size.unwrap_or(fitting), adapter, seed };
    let mut report = json!({
        "adapter": bench.adapter.name,
        "driver": bench.adapter.driver,
        "size": bench.size.to_string(),
        "seed": seed,
    });
    for &section in args.sections() {
        let name =
            section.to_possible_value().context("unnamed section")?.get_name().replace('-', "_");
        eprintln!("measuring {name}");
        report[&name] = measure(&bench, args, section)?;
    }
    if args.json {
        println!("{report:#}")
    } else {
        print("", &report)
    }
    Ok(())
}

fn measure(bench: &Bench, args: &BenchArgs, section: Section) -> Result<Value> {
    let mut land = Landscape::new(bench.seed);
    type OnBackend<'a> = &'a dyn Fn(&Bench, &Path, BackendKind) -> Result<Value>;
    let on_both = |measure: OnBackend, data: &Path| {
        let wgpu = measure(bench, data, BackendKind::Wgpu)?;
        let vulkan = measure(bench, data, BackendKind::Vulkan)?;
        Ok(json!({ "wgpu": wgpu, "vulkan": vulkan }))
    };
    let not_run = |option| Ok(json!(format!("not run: it needs {option} or BENILLA_TEST_DATA")));
    match (section, args.data().as_deref(), args.town().as_deref()) {
        (Section::Ratios, ..) => {
            ratios::run(bench, &mut land.scene()?, &mut land, Landscape::center())
        }
        (Section::Growth, ..) => growth::run(bench, &mut land.scene()?, &mut land),
        (Section::Weather, ..) => weather::run(bench, &mut land.scene()?, &mut land),
        (Section::Particles, ..) => particles::run(bench),
        (Section::Characters, ..) => characters::run(),
        (Section::Formulas, ..) => Ok(json!(formulas::time())),

        (Section::Town, _, Some(town)) => on_both(&town::frames, town),
        (Section::TownStreaming, _, Some(town)) => on_both(&streaming::into_town, town),
        (Section::TownStartUp, _, Some(town)) => on_both(&start_up::run, town),
        (Section::TownCommands, _, Some(town)) => commands::in_town(bench, town),
        (Section::Soak, _, Some(town)) => match args.unit() {
            Some(unit) => on_both(&|_, town, kind| soak::run(args, town, &unit, kind), town),
            None => not_run("--unit"),
        },
        (Section::Rays, _, Some(town)) => rays::run(town, bench.seed),
        (
            Section::Town
            | Section::TownStreaming
            | Section::TownStartUp
            | Section::TownCommands
            | Section::Soak
            | Section::Rays,
            _,
            None,
        ) => not_run("--town"),

        (_, None, _) => not_run("--data"),
        (Section::WorldRatios, Some(data), _) => {
            ratios::run(bench, &mut world::load(data, false)?, &mut land, world::EYE.truncate())
        }
        (Section::World, Some(data), _) => on_both(&world::frames, data),
        (Section::Crowd, Some(data), _) => match args.unit() {
            Some(unit) => {
                on_both(&|bench, data, kind| crowd::frames(bench, data, &unit, kind), data)
            }
            None => not_run("--unit"),
        },
        (Section::Streaming, Some(data), _) => on_both(&streaming::over_hills, data),
        (Section::Commands, Some(data), _) => commands::run(bench, data),
        (Section::StartUp, Some(data), _) => on_both(&start_up::run, data),
    }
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
    let mut line = Vec::new();
    for (key, value) in &children {
        match value {
            Value::Object(_) | Value::Array(_) | Value::Null => {}
            Value::Number(number) if number.is_f64() => {
                line.push(format!("{key} {:.3}", number.as_f64().unwrap_or_default()))
            }
            _ => line.push(format!("{key} {value}")),
        }
    }
    if !line.is_empty() {
        println!("{path:<44} {}", line.join(", "));
    }
    children.iter().for_each(|(key, value)| print(format!("{path} {key}").trim(), value));
}
