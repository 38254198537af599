//! The command, run as a user runs it.

mod camera;
mod check;
mod counts;
mod frames;
mod glow;
mod listings;
mod lone;
mod many;
mod map;
mod output;
mod pick;
mod render;
mod resume;
mod ribbons;
mod units;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use benilla_test_files::make::{self, Folder, land};
use image::RgbaImage;

const BACKENDS: [&str; 3] = ["cpu", "wgpu", "vulkan"];

/// What a run printed to stdout and to stderr.
struct Said {
    out: String,
    err: String,
}

impl Said {
    #[track_caller]
    fn mentions(&self, words: &[&str]) {
        for word in words {
            assert!(self.err.contains(word), "{word:?} is not in: {}", self.err);
        }
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// The command in `folder`, with the arguments of `line`, which are parted by spaces.
fn command(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_benilla"));
    command.current_dir(folder.path("")).args(line.split_whitespace());
    command
}

#[track_caller]
fn finish(command: &mut Command, code: i32) -> Said {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?} said: {err}");
    Said { out, err }
}

/// Runs a line, which must exit with `code`.
#[track_caller]
fn run(folder: &Folder, code: i32, line: &str) -> Said {
    finish(&mut command(folder, line), code)
}

#[track_caller]
fn open(path: PathBuf) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

fn make_read_only(path: &Path) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

/// Every file under `root`, hidden ones too.
fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        let path = entry.path();
        if path.is_dir() {
            files.extend(contents(&path).into_iter().map(|(below, file)| (name.join(below), file)));
        } else {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

#[track_caller]
fn assert_same_files(folder: &Folder, a: &str, b: &str) {
    let a = contents(&folder.path(a));
    let b = contents(&folder.path(b));
    let differing: Vec<_> = a.keys().chain(b.keys()).filter(|&n| a.get(n) != b.get(n)).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}

/// The most by which a channel of two pixels differs.
fn distance(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).fold(0, |most, (a, b)| most.max(a.abs_diff(b)))
}
