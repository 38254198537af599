//! Proves that benilla-math needs no std, without a bare-metal target.
//!
//! A crate that defines its own panic handler cannot also link std, which has one.

use std::fs;

use anyhow::{Result, ensure};

use crate::command::{cargo, root, succeed};

const LIBRARY: &str = "#![no_std]

pub use benilla_math::*;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

const MANIFEST: &str = r#"[package]
name = "no-std-check"
edition = "2024"

[lib]
path = "lib.rs"

[features]
leak = ["glam/std"]

[dependencies]
benilla-math.path = "../../crates/benilla-math"
glam = { version = "*", default-features = false }

[workspace]
"#;

/// Checks such a crate, then checks that it does fail once a dependency brings in std.
pub fn check() -> Result<()> {
    let folder = root().join("target/no-std-check");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("lib.rs"), LIBRARY)?;
    fs::write(folder.join("Cargo.toml"), MANIFEST)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    succeed(cargo("check").current_dir(&folder))?;

    let leaked = cargo("check --features leak").current_dir(&folder).output()?;
    let errors = String::from_utf8_lossy(&leaked.stderr);
    ensure!(errors.contains("E0152"), "the check did not notice std:\n{errors}");
    Ok(())
}
