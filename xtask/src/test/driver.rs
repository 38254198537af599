//! The Vulkan driver and validation layer that the tests need.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use benilla_frame::{Backend, BackendOptions};
use benilla_vulkan::VulkanBackend;

use crate::command::{install, is_debian};

const PACKAGES: [&str; 3] = ["mesa-vulkan-drivers", "libvulkan1", "vulkan-validationlayers"];
const ELSEWHERE: &str = "install a Vulkan 1.3 driver and the Khronos validation layer. \
    Fedora: mesa-vulkan-drivers vulkan-loader vulkan-validation-layers. \
    Arch: vulkan-swrast vulkan-icd-loader vulkan-validation-layers. \
    Windows and macOS: the LunarG Vulkan SDK";

/// The names of the usable adapters, of which there is at least one.
pub fn adapters() -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for candidate in VulkanBackend::adapters()? {
        if let Some(reason) = candidate.unusable {
            eprintln!("{} is not tested: {reason}", candidate.adapter.name);
        } else {
            names.insert(candidate.adapter.name);
        }
    }
    ensure!(!names.is_empty(), "there is no usable Vulkan adapter");
    Ok(names)
}

/// Makes sure that a validated Vulkan device opens, installing Debian's packages if need be.
pub fn provide() -> Result<()> {
    let Err(missing) = open() else { return Ok(()) };
    ensure!(is_debian(), "{missing:#}; {ELSEWHERE}");
    eprintln!("{missing:#}; installing {}", PACKAGES.join(" "));
    install(&PACKAGES)?;
    open()
}

fn open() -> Result<()> {
    let options = BackendOptions { validation: true, ..BackendOptions::default() };
    let backend = VulkanBackend::with_options(&options).context("there is no Vulkan driver")?;
    ensure!(backend.adapter().validated, "the Vulkan validation layer is missing");
    Ok(())
}
