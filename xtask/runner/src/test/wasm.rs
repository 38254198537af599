//! Checks that `benilla` compiles for a browser, and calls nothing that panics or hangs there.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::command::{WASM_TARGET as TARGET, root, succeed, toolchain_program};

/// These compile for the target, and then fail when they are called.
const CLIPPY_CONFIG: &str = r#"disallowed-methods = [
    "std::time::Instant::now",
    "std::time::SystemTime::now",
    "std::thread::spawn",
    "std::thread::scope",
    "std::thread::sleep",
    "std::thread::park",
    "std::thread::Builder::spawn",
    "std::sync::Condvar::wait",
    "std::sync::mpsc::Receiver::recv",
    "std::sync::mpsc::Receiver::recv_timeout",
    { path = "pollster::block_on", allow-invalid = true },
    { path = "rayon::spawn", allow-invalid = true },
]
"#;

/// Other lints are left to the Clippy step, since this toolchain may be a newer one.
const LINTS: [&str; 4] = ["-A", "clippy::all", "-D", "clippy::disallowed_methods"];

/// Checks the library, then checks that a forbidden call would have been noticed.
///
/// `toolchain` is a folder with `cargo`, `rustc` and `clippy`, to use in place of those on the path.
pub fn check(toolchain: Option<&Path>) -> Result<()> {
    let folder = root().join("target/wasm-check");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("clippy.toml"), CLIPPY_CONFIG)?;

    let mut library = tool("cargo", toolchain, &folder)?;
    library.args(["clippy", "--package", "benilla", "--features", "wgpu,data", "--target", TARGET]);
    library.args(["--package", "benilla-viewer", "--package", "benilla-web"]);
    library.arg("--target-dir").arg(&folder).arg("--").args(LINTS).current_dir(root());
    succeed(&mut library)?;

    fs::write(folder.join("clock.rs"), "pub fn now() { std::time::Instant::now(); }")?;
    let mut control = tool("clippy-driver", toolchain, &folder)?;
    control.args(["clock.rs", "--crate-type=lib", "--emit=metadata", "--target", TARGET]);
    let output = control.args(LINTS).current_dir(&folder).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(errors.contains("disallowed method"), "the check did not notice a clock:\n{errors}");
    Ok(())
}

/// A program of the toolchain, which reads Clippy's configuration from `folder`.
fn tool(name: &str, toolchain: Option<&Path>, folder: &Path) -> Result<Command> {
    let mut command = toolchain_program(name, toolchain)?;
    command.env("CLIPPY_CONF_DIR", folder);
    Ok(command)
}
