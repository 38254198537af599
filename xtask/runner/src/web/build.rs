//! `web build`. Every tool comes through Cargo or npm, at the version in a lock file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{WASM_TARGET, cargo, output, root, succeed, toolchain_program};

/// The arguments of `web build`.
#[derive(Debug, clap::Args)]
pub struct BuildArgs {
    /// The `bin` folder of a toolchain that has the wasm32 target, if the usual one lacks it.
    #[arg(long, value_name = "FOLDER")]
    wasm_toolchain: Option<PathBuf>,
}

pub fn run(args: &BuildArgs) -> Result<()> {
    check_target(args.wasm_toolchain.as_deref())?;
    install_packages()?;
    compile("benilla-web", args, &package_folder().join("wasm"))?;
    succeed(&mut npm("run build"))?;
    eprintln!(
        "the viewer is in target/web, and `npm pack` in crates/benilla-web packs the package"
    );
    Ok(())
}

/// npm in the package's folder, with these space-separated arguments.
pub fn npm(arguments: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.args(arguments.split(' ')).current_dir(package_folder());
    command
}

/// The folder of the npm package.
pub fn package_folder() -> PathBuf {
    root().join("crates/benilla-web")
}

/// Apart from `target`'s own folders, since the toolchain may be another.
fn build_folder() -> PathBuf {
    root().join("target/web-build")
}

fn check_target(toolchain: Option<&Path>) -> Result<()> {
    let mut rustc = toolchain_program("rustc", toolchain)?;
    let folder = output(rustc.args(["--print", "target-libdir", "--target", WASM_TARGET]))?;
    ensure!(
        Path::new(folder.trim()).exists(),
        "Rust lacks its WebAssembly target; run `rustup target add {WASM_TARGET}`, \
         or pass --wasm-toolchain"
    );
    Ok(())
}

/// Runs `npm ci`, unless it has run since the lock file changed.
fn install_packages() -> Result<()> {
    let changed = |file| fs::metadata(package_folder().join(file))?.modified();
    let locked = changed("package-lock.json")?;
    if changed("node_modules/.package-lock.json").is_ok_and(|installed| installed >= locked) {
        return Ok(());
    }
    succeed(&mut npm("ci --no-audit --no-fund")).context("it needs Node.js 20.19 or later, and npm")
}

/// Compiles a crate of the workspace into an ES module in `folder`.
pub fn compile(package: &str, args: &BuildArgs, folder: &Path) -> Result<()> {
    let mut cargo = toolchain_program("cargo", args.wasm_toolchain.as_deref())?;
    cargo.args(["build", "--package", package, "--profile", "web", "--target", WASM_TARGET]);
    succeed(cargo.arg("--target-dir").arg(build_folder()).current_dir(root()))?;
    let file = format!("{}.wasm", package.replace('-', "_"));
    write_bindings(&build_folder().join(WASM_TARGET).join("web").join(file), folder)
}

/// Writes a module's JavaScript glue and its types into `folder`.
fn write_bindings(module: &Path, folder: &Path) -> Result<()> {
    let mut bindgen = cargo("run --locked --manifest-path xtask/bindgen/Cargo.toml --target-dir");
    succeed(bindgen.arg(build_folder().join("bindgen")).arg("--").arg(module).arg(folder))
}
