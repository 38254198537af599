//! Tests of the readers and loaders, on generated files and on the outside test data.

mod demo;
mod files;
mod light;
mod make;
mod sky;
mod tables;
mod textures;

use std::path::PathBuf;

/// A path under `BENILLA_TEST_DATA`. Where that is unset, says that the test did not run.
fn outside(path: &str) -> Option<PathBuf> {
    let root = std::env::var_os("BENILLA_TEST_DATA").filter(|root| !root.is_empty());
    if root.is_none() {
        // Straight to the stream, since the harness hides `eprintln!` in a test that passes.
        let note = format!("not run: {path} needs BENILLA_TEST_DATA\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    Some(PathBuf::from(root?).join(path))
}

/// Asserts that there is an error, and that its message holds every one of `words`.
#[track_caller]
fn assert_fails<T>(result: benilla_data::Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}
