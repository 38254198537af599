//! `adapters`: the Vulkan adapters that the checks can run on.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use benilla_frame::{Backend, BackendOptions};
use benilla_vulkan::VulkanBackend;

/// Prints the name of each usable adapter on a line. It fails unless a validated device opens.
pub fn run() -> Result<()> {
    let options = BackendOptions { validation: true, ..BackendOptions::default() };
    let backend = VulkanBackend::with_options(&options).context("there is no Vulkan driver")?;
    ensure!(backend.adapter().validated, "the Vulkan validation layer is missing");

    let mut names = BTreeSet::new();
    for candidate in VulkanBackend::adapters()? {
        if let Some(reason) = candidate.unusable {
            eprintln!("{} is not tested: {reason}", candidate.adapter.name);
        } else {
            names.insert(candidate.adapter.name);
        }
    }
    names.iter().for_each(|name| println!("{name}"));
    Ok(())
}
