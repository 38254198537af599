//! Turns the files, folders and patterns of a command line into the files to draw.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, ensure};
use benilla::data::{Error, FileList, FilePlace, Files, Name, NamePattern};

use crate::args::{InputFile, list_files};

/// The files that some arguments stand for.
#[derive(Default)]
pub struct ExpandedInputs {
    /// Each file once, in the order of the arguments.
    pub files: Vec<InputFile>,
    /// What could not be read while patterns were matched. It has been printed.
    pub errors: Vec<Error>,
}

/// Whether an argument is a folder or a pattern, and so may stand for many files.
pub fn stands_for_many(argument: &Path) -> bool {
    argument.is_dir() || (has_wildcards(argument) && !argument.exists())
}

/// Finds the files that `arguments` stand for. A pattern is matched in `data` if there is any, and
/// otherwise on disk.
pub fn expand(arguments: &[PathBuf], data: Option<&Files>) -> Result<ExpandedInputs> {
    let mut inputs = ExpandedInputs::default();
    let mut game_list = None;
    for argument in arguments {
        if !stands_for_many(argument) {
            inputs.files.push(InputFile::new(argument, data.is_some()));
            continue;
        }
        let found = match data.filter(|_| !argument.is_dir()) {
            Some(data) => {
                let list = match &mut game_list {
                    Some(list) => list,
                    none => none.insert(list_files(data)?),
                };
                match_in_game(argument, list)
            }
            None => match_on_disk(argument, &mut inputs.errors)?,
        };
        ensure!(!found.is_empty(), "no .m2, .wmo or .adt matches {}", argument.display());
        inputs.files.extend(found);
    }
    inputs.errors.extend(game_list.into_iter().flat_map(|list| list.errors));

    let mut seen = BTreeSet::new();
    inputs.files.retain(|file| seen.insert(file.clone()));
    // A shell's `*.wmo` brings the groups too, which are drawn with their root.
    inputs.files.retain(|file| root_of_group(file).is_none_or(|root| !seen.contains(&root)));
    Ok(inputs)
}

fn match_in_game(pattern: &Path, list: &FileList) -> Vec<InputFile> {
    let pattern = NamePattern::new(&pattern.to_string_lossy());
    let matching = list.subjects().filter(|name| pattern.matches(name));
    matching.cloned().map(InputFile::InGame).collect()
}

/// The loose files in a folder, or those that a pattern matches below the folders that it begins with.
fn match_on_disk(argument: &Path, errors: &mut Vec<Error>) -> Result<Vec<InputFile>> {
    let mut folder = PathBuf::from(argument);
    let mut pattern = PathBuf::from("*");
    if !argument.is_dir() {
        let is_plain = |part: &Component| !has_wildcards(Path::new(part));
        folder = argument.components().take_while(is_plain).collect();
        pattern = argument.components().skip_while(is_plain).collect();
    }
    let pattern = NamePattern::new(&pattern.to_string_lossy());
    let list = list_files(&Files::open(Path::new(".").join(folder))?)?;
    errors.extend(list.errors);

    let mut found = Vec::new();
    for file in list.files {
        if let FilePlace::Loose(path) = file.place
            && file.name.is_drawable()
            && pattern.matches(&file.name)
        {
            found.push(InputFile::OnDisk(path.strip_prefix(".").unwrap_or(&path).to_owned()));
        }
    }
    Ok(found)
}

fn has_wildcards(argument: &Path) -> bool {
    NamePattern::has_wildcards(&argument.to_string_lossy())
}

/// The root that `file` would belong to, if it is named as a WMO's group is.
fn root_of_group(file: &InputFile) -> Option<InputFile> {
    match file {
        InputFile::InGame(name) => name.root_of_group().map(InputFile::InGame),
        InputFile::OnDisk(path) => {
            let root = Name::from(path.file_name()?.to_str()?).root_of_group()?;
            Some(InputFile::OnDisk(path.with_file_name(str::from_utf8(root.bytes()).ok()?)))
        }
    }
}
