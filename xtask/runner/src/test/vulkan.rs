//! The Vulkan driver and validation layer that the tests need, and parity on each adapter.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::command::{build_programs, install, is_debian, output, succeed};

const PACKAGES: [&str; 3] = ["mesa-vulkan-drivers", "libvulkan1", "vulkan-validationlayers"];
const ELSEWHERE: &str = "install a Vulkan 1.3 driver and the Khronos validation layer. \
    Fedora: mesa-vulkan-drivers vulkan-loader vulkan-validation-layers. \
    Arch: vulkan-swrast vulkan-icd-loader vulkan-validation-layers. \
    Windows and macOS: the LunarG Vulkan SDK";

/// Makes sure that a validated Vulkan device opens, installing Debian's packages if need be.
pub fn provide_driver() -> Result<()> {
    let xtask = build_xtask()?;
    if adapters(&xtask).is_ok() {
        return Ok(());
    }
    ensure!(is_debian(), ELSEWHERE);
    eprintln!("installing {}", PACKAGES.join(" "));
    install(&PACKAGES)?;
    adapters(&xtask).map(drop)
}

/// Runs gpu-parity on every usable adapter.
pub fn check_parity() -> Result<()> {
    let xtask = build_xtask()?;
    for adapter in adapters(&xtask)? {
        let arguments = ["gpu-parity", "--require-validation", "--adapter", &adapter];
        succeed(Command::new(&xtask).args(arguments))?;
    }
    Ok(())
}

fn build_xtask() -> Result<PathBuf> {
    Ok(build_programs()?.join("xtask"))
}

/// The names of the usable adapters, of which there is at least one.
fn adapters(xtask: &Path) -> Result<Vec<String>> {
    let names = output(Command::new(xtask).arg("adapters"))?;
    ensure!(!names.is_empty(), "there is no usable Vulkan adapter");
    Ok(names.lines().map(String::from).collect())
}
