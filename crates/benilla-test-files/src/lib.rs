//! Support for the tests of `benilla-data` and of the command, the fuzz targets and a benchmark.
//!
//! [`make`] writes small game files, and [`harness`] takes any bytes through the readers.

#![allow(clippy::missing_panics_doc, reason = "a panic here is a test that fails")]

pub mod harness;
pub mod make;

/// A path under `BENILLA_TEST_DATA`. A test that calls this is `#[ignore]`d, and `cargo xtask test`
/// runs it where that variable is set.
pub fn outside(path: &str) -> std::path::PathBuf {
    let root = std::env::var_os("BENILLA_TEST_DATA").expect("BENILLA_TEST_DATA must be set");
    std::path::Path::new(&root).join(path)
}
