//! Each feature of `benilla`, alone.

use anyhow::{Result, ensure};

use super::{cargo, output, succeed};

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
const FORMATS: [&str; 4] = ["image", "png", "serde_json", "texpresso"];

/// Builds each feature, and checks what a user's program would link with it.
pub fn check() -> Result<()> {
    for (feature, own) in FEATURES {
        let alone = format!("--package benilla --no-default-features --features={feature}");
        let tree = output(&mut cargo(&format!("tree {alone} --edges normal --prefix none")))?;
        let crates: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        for name in own {
            ensure!(crates.contains(name), "the feature {feature:?} lacks {name}");
        }
        for name in crates {
            ensure!(!is_foreign(feature, name), "the feature {feature:?} pulls in {name}");
        }
        succeed(&mut cargo(&format!("build {alone}")))?;
    }
    Ok(())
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
