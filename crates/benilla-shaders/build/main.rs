//! Gives the WGSL files their constants, then composes, validates and translates every program.

mod constants;
#[path = "../src/sources.rs"]
mod sources;
#[path = "../src/spirv.rs"]
mod spirv;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use sources::Sources;

fn main() {
    println!("cargo::rerun-if-changed=wgsl");
    if let Err(error) = generate() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let sources = read_sources()?;
    fs::write(out.join("sources.rs"), format!("&{:?}", Vec::from_iter(&sources.0)))?;

    let formulas = sources.0.iter().filter(|(name, _)| name.starts_with("formulas/"));
    let library: String = formulas.flat_map(|(_, text)| [text, "\n"]).collect();
    spirv::translate(&library).map_err(|error| format!("in the formulas: {error}"))?;
    fs::write(out.join("library.wgsl"), library)?;

    let is_for_browser = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|it| it.contains("wasm"));
    let mut programs = String::new();
    for (name, wgsl) in sources.programs()? {
        let mut words = spirv::translate(&wgsl).map_err(|error| format!("in {name}: {error}"))?;
        // A browser takes only WGSL, and the SPIR-V would be a quarter of its download.
        if is_for_browser {
            words.clear();
        }
        programs += &format!("({name:?}, {wgsl:?}, &{words:?}),\n");
    }
    Ok(fs::write(out.join("programs.rs"), format!("&[{programs}]"))?)
}

fn read_sources() -> Result<Sources, Box<dyn Error>> {
    let mut files = BTreeMap::new();
    for folder in ["formulas", "programs"] {
        for entry in fs::read_dir(format!("wgsl/{folder}"))? {
            let entry = entry?;
            if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(".wgsl") {
                files.insert(format!("{folder}/{stem}"), fs::read_to_string(entry.path())?);
            }
        }
    }
    for (module, constants) in constants::by_module() {
        // The codes are benilla's own, and no formula of the game.
        let folder = if module == "codes" { "programs" } else { "formulas" };
        let name = format!("{folder}/{module}");
        files.get_mut(&name).ok_or(sources::UnknownFile(name))?.insert_str(0, &constants);
    }
    Ok(Sources(files))
}
