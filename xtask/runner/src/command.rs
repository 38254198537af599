//! Runs the programs that the tasks need.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The Rust target of a browser.
pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The workspace that this program was built from.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Cargo in the workspace, with these space-separated arguments.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

/// Builds the programs and the examples as the tests do, so that Cargo reuses that work, and
/// returns their folder.
pub fn build_programs() -> Result<PathBuf> {
    succeed(&mut cargo("build --workspace --all-features --bins --examples"))?;
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok(root().join(target).join("debug"))
}

/// A program from the `bin` folder of another Rust toolchain, or with none from the path.
pub fn toolchain_program(name: &str, toolchain: Option<&Path>) -> Result<Command> {
    let mut command = Command::new(name);
    if let Some(toolchain) = toolchain {
        let program = toolchain.join(name).with_extension(env::consts::EXE_EXTENSION);
        ensure!(program.exists(), "{} has no {name}", toolchain.display());
        let mut path = vec![std::path::absolute(toolchain)?];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        command.env("PATH", env::join_paths(path)?);
        // `cargo xtask` passes on these, which name the toolchain that runs it.
        for variable in ["CARGO", "RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "LD_LIBRARY_PATH"] {
            command.env_remove(variable);
        }
    }
    Ok(command)
}

/// Runs a command that must succeed.
pub fn succeed(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether this is Debian, or a system like Ubuntu that has its packages.
pub fn is_debian() -> bool {
    Path::new("/etc/debian_version").exists()
}

/// Installs Debian packages.
pub fn install(packages: &[&str]) -> Result<()> {
    let is_root = output(Command::new("id").arg("-u"))?.trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]);
        command
    };
    succeed(apt_get().arg("update"))
        .and_then(|()| {
            succeed(apt_get().args(["install", "-y", "--no-install-recommends"]).args(packages))
        })
        .with_context(|| format!("as root, run: apt-get install {}", packages.join(" ")))
}
