//! Each feature of `benilla`, alone.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::command::{cargo, output, succeed};

/// Each feature, with the crates that it must pull in and no other feature may.
const FEATURES: [(&str, &[&str]); 5] = [
    ("", &[]),
    ("wgpu", &["benilla-wgpu", "wgpu"]),
    ("vulkan", &["benilla-vulkan"]),
    ("cpu", &["benilla-cpu"]),
    ("data", &["benilla-data"]),
];
/// No library feature may pull in a command-line or window crate.
const TOOLS: [&str; 3] = ["clap", "indicatif", "winit"];
/// Only `data` may pull in a file-format crate: these, or any `wow-*`.
const FORMATS: [&str; 3] = ["image", "png", "serde_json"];
/// The backends replay frames, and know nothing of where those come from.
const BACKENDS: [&str; 3] = ["benilla-wgpu", "benilla-vulkan", "benilla-cpu"];
/// The crates that no backend may pull in.
const ABOVE_BACKENDS: [&str; 3] = ["benilla-scene", "benilla-plan", "benilla-data"];

/// Checks that each feature compiles, and what a user's program would link with it.
pub fn check() -> Result<()> {
    for (feature, own) in FEATURES {
        let alone = format!("--package benilla --no-default-features --features={feature}");
        let crates = linked_crates(&alone)?;
        for name in own {
            ensure!(crates.contains(*name), "the feature {feature:?} lacks {name}");
        }
        for name in crates {
            ensure!(!is_foreign(feature, &name), "the feature {feature:?} pulls in {name}");
        }
        succeed(&mut cargo(&format!("check {alone}")))?;
    }
    for backend in BACKENDS {
        let crates = linked_crates(&format!("--package {backend} --all-features"))?;
        ensure!(crates.contains("benilla-frame"), "{backend} lacks benilla-frame");
        for name in ABOVE_BACKENDS {
            ensure!(!crates.contains(name), "{backend} pulls in {name}");
        }
    }
    Ok(())
}

/// The crates that a program would link, given Cargo's arguments that select a package.
fn linked_crates(selection: &str) -> Result<BTreeSet<String>> {
    let tree = output(&mut cargo(&format!("tree {selection} --edges normal --prefix none")))?;
    Ok(tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect())
}

fn is_foreign(feature: &str, name: &str) -> bool {
    let is_anothers = FEATURES.iter().any(|(other, own)| *other != feature && own.contains(&name));
    let is_format = FORMATS.contains(&name) || name.starts_with("wow-");
    let is_graphics = ["ash", "naga", "benilla-shaders"].contains(&name);
    is_anothers
        || TOOLS.contains(&name)
        || (is_format && feature != "data")
        || (is_graphics && !["wgpu", "vulkan"].contains(&feature))
}
