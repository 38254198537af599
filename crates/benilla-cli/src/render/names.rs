//! Names the pictures of many files. A name from an archive may be anything, so each is made safe
//! on every file system, and no two pictures get the same.

use std::{
    collections::{HashMap, HashSet},
    path::{self, Component, Path, PathBuf},
};

use crate::args::InputFile;

/// The most bytes in the name of a folder, or of a picture before its number and its ending.
const PART_BYTES: usize = 200;
/// The names that Windows takes for devices, whatever follows their first dot.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// Those that it takes for devices with a digit after them.
const NUMBERED_DEVICES: [&str; 2] = ["com", "lpt"];

/// The path of each input's picture, inside the output folder.
///
/// A name in the game keeps its folders. A file on disk keeps those below the folder that holds all
/// such files. Where two pictures would have one name, in any case, the later gets a number.
pub fn picture_paths(inputs: &[InputFile]) -> Vec<PathBuf> {
    let shared_depth = shared_depth(inputs);
    // The first spelling of each folder, by its path in lower case.
    let mut folders = HashMap::new();
    let mut wanted = Vec::new();
    for input in inputs {
        let mut parts = parts(input);
        if let InputFile::OnDisk(_) = input {
            parts.drain(..shared_depth);
        }
        let file = parts.pop().unwrap_or_default();
        let mut folder = PathBuf::new();
        for part in parts {
            folder.push(safe(&part));
            folder = folders.entry(lower_case(&folder)).or_insert(folder).clone();
        }
        let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
        wanted.push((folder, safe(stem)));
    }

    // Every name that is free is given out first, so that no numbered one takes it.
    let mut taken: HashSet<_> = folders.into_keys().collect();
    let mut take = |path: PathBuf| taken.insert(lower_case(&path)).then_some(path);
    let plain = |(folder, stem): &(PathBuf, String)| folder.join(format!("{stem}.png"));
    let mut paths: Vec<_> = wanted.iter().map(plain).map(&mut take).collect();
    let mut last_numbers = HashMap::new();
    for (path, (folder, stem)) in paths.iter_mut().zip(&wanted) {
        while path.is_none() {
            let number = last_numbers.entry(lower_case(&folder.join(stem))).or_insert(1);
            *number += 1;
            *path = take(folder.join(format!("{stem}-{number}.png")));
        }
    }
    paths.into_iter().flatten().collect()
}

/// The folders of an input, and then its file. Those of a file on disk begin at the root.
fn parts(input: &InputFile) -> Vec<String> {
    match input {
        InputFile::InGame(name) => {
            let text = match str::from_utf8(name.bytes()) {
                Ok(text) => text.to_owned(),
                Err(_) => name.bytes().iter().copied().map(char::from).collect(),
            };
            text.split(['/', '\\']).filter(|part| !part.is_empty()).map(str::to_owned).collect()
        }
        InputFile::OnDisk(path) => {
            let mut parts = Vec::new();
            for part in path::absolute(path).as_deref().unwrap_or(path).components() {
                match part {
                    Component::Normal(name) => parts.push(name.to_string_lossy().into_owned()),
                    Component::ParentDir => _ = parts.pop(),
                    _ => {}
                }
            }
            parts
        }
    }
}

/// How many folders from the root all the inputs on disk have in common.
fn shared_depth(inputs: &[InputFile]) -> usize {
    let mut on_disk = inputs.iter().filter(|it| matches!(it, InputFile::OnDisk(_))).map(parts);
    let mut shared = on_disk.next().unwrap_or_default();
    shared.pop();
    for mut folders in on_disk {
        folders.pop();
        shared.truncate(shared.iter().zip(&folders).take_while(|(a, b)| a == b).count());
    }
    shared.len()
}

/// A name that is one plain entry of a folder on every system.
fn safe(part: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter);
    let mut name = part[..part.floor_char_boundary(PART_BYTES)].replace(is_forbidden, "_");
    // Windows drops a last dot or space. This also takes care of `.` and `..`.
    if name.is_empty() || name.ends_with(['.', ' ']) {
        name.push('_');
    }
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let unnumbered = stem.strip_suffix(char::is_numeric).unwrap_or_default();
    if DEVICES.contains(&&*stem) || NUMBERED_DEVICES.contains(&unnumbered) {
        name.insert(0, '_');
    }
    name
}

fn lower_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_named(input: impl Fn(&str) -> InputFile, cases: &[(&str, &str)]) {
        let inputs: Vec<_> = cases.iter().map(|(name, _)| input(name)).collect();
        let wanted: Vec<_> = cases.iter().map(|(_, path)| PathBuf::from(path)).collect();
        assert_eq!(picture_paths(&inputs), wanted);
    }

    fn in_game(name: &str) -> InputFile {
        InputFile::InGame(name.into())
    }

    #[test]
    fn no_name_leads_out_of_the_folder_or_to_a_device() {
        let long = format!("{}.m2", "é".repeat(200));
        let cut = format!("{}.png", "é".repeat(100));
        let cases = [
            (r"..\..\a.m2", ".._/.._/a.png"),
            ("/etc/b.m2", "etc/b.png"),
            (r"C:\c:stream.m2", "C_/c_stream.png"),
            (r"x \nul.m2", "x _/_nul.png"),
            (r"COM1\d\x1B\n.m2", "_COM1/d/x1B/n.png"),
            ("e\x1B\n.m2", "e__.png"),
            (".m2", "_.png"),
            (&long, &cut),
        ];
        assert_named(in_game, &cases);
    }

    #[test]
    fn no_two_pictures_share_a_name_and_none_has_a_folders() {
        let cases = [
            (r"World\Hut.m2", "World/Hut.png"),
            (r"WORLD\HUT.wmo", "World/HUT-3.png"),
            (r"world\hut-2.m2", "World/hut-2.png"),
            ("a.m2", "a-2.png"),
            (r"a.png\b.m2", "a.png/b.png"),
            ("c?.m2", "c_.png"),
            ("c*.m2", "c_-2.png"),
        ];
        assert_named(in_game, &cases);
    }

    #[test]
    fn files_on_disk_keep_the_folders_that_tell_them_apart() {
        let on_disk = |path: &str| InputFile::OnDisk(path.into());
        assert_named(on_disk, &[("mod/a/x.m2", "x.png"), ("mod/a/y.m2", "y.png")]);
        assert_named(on_disk, &[("mod/a/x.m2", "a/x.png"), ("mod/c/../b/x.m2", "b/x.png")]);
    }
}
