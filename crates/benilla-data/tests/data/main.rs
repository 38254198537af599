//! Tests of the readers and loaders, on generated files and on the outside test data.

mod animation;
mod attachments;
mod buildings;
mod cameras;
mod clutter;
mod collision;
mod damage;
mod dependencies;
mod doodad_sets;
mod dressing;
mod driving;
mod emitters;
mod files;
mod gloss;
mod heap;
mod identity;
mod later_tiles;
mod light;
mod limits;
mod listing;
mod lone;
mod memory;
mod models;
mod outfits;
mod portals;
mod ribbons;
mod sky;
mod storage;
mod tables;
mod terrain;
mod textures;
mod walking;
mod world;

use std::path::Path;

use benilla_data::{Error, Files, Report, Subject};
use benilla_scene::Texture;
use benilla_scene::low_level::Scene;
use benilla_test_files::{harness, make, outside};

/// Asserts that there is an error, and that its message holds every one of `words`.
#[track_caller]
fn assert_fails<T>(result: benilla_data::Result<T>, words: &[&str]) {
    assert_says(&result.err().expect("an error"), words);
}

/// Asserts that an error's message holds every one of `words`.
#[track_caller]
fn assert_says(error: &Error, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[track_caller]
fn assert_no_errors(report: &Report) {
    assert!(report.errors.is_empty(), "{:?}", report.errors);
}

/// Loads one of some files into a new scene.
fn load(name: &str, files: &Files) -> (Scene, Subject) {
    let mut scene = Scene::new();
    let subject = Subject::from_files(&mut scene, name, files).unwrap();
    (scene, subject)
}

/// Loads a file on disk into a new scene, with no data folder.
fn load_lone(path: impl AsRef<Path>) -> (Scene, Subject) {
    let mut scene = Scene::new();
    let subject = Subject::from_disk(&mut scene, path, &Files::default()).unwrap();
    assert_no_errors(&subject.report);
    (scene, subject)
}

fn first_texel(texture: &Texture) -> [u8; 4] {
    *texture.levels()[0].first_chunk().unwrap()
}
