//! `cargo xtask bench`: what a frame costs, and how that compares. Times are in milliseconds.

mod commands;
mod direct;
mod formulas;
mod growth;
mod landscape;
mod measure;
mod particles;
mod ratios;
mod rays;
mod setup;
mod weather;
mod world;

use std::path::PathBuf;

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
    let test_data =
        std::env::var_os("BENILLA_TEST_DATA").map(|root| PathBuf::from(root).join("world"));
    let data = args.data.clone().or(test_data);
    if let Some(kind) = args.first_frame {
        return world::first_frame(args, &data.context("no game folder")?, kind);
    }
    let adapter = BackendKind::Wgpu.open(&args.options())?.adapter().clone();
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
        type OnBackend = fn(&Bench, &std::path::Path, BackendKind) -> Result<Value>;
        let on_both = |measure: OnBackend, data| {
            anyhow::Ok(
                json!({ "wgpu": measure(&bench, data, BackendKind::Wgpu)?, "vulkan": measure(&bench, data, BackendKind::Vulkan)? }),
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
            (Section::Weather, _) => weather::run(&bench, &mut land.scene()?, &mut land)?,
            (Section::Particles, _) => particles::run(&bench)?,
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
            (Section::Rays, Some(data)) => rays::run(&data.with_file_name("town"), seed)?,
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
