//! The archives of a game folder: those that are read, and those that a user may expect to be.

use std::path::PathBuf;

use super::folder::FileNode;
use crate::{Result, Warning, name::printable};

/// The archives below the patches, from highest priority to lowest.
const BASE_ARCHIVES: [&str; 10] =
    ["model", "texture", "terrain", "wmo", "sound", "misc", "interface", "fonts", "speech", "dbc"];

/// The names of archives that only clients after 1.12.1 have start with one of these.
const LATER_ARCHIVES: [&str; 7] =
    ["common", "expansion", "lichking", "locale-", "art.", "world", "wow-update"];

/// Archives that 1.12.1 ships, and that hold nothing that is drawn.
const UNUSED_ARCHIVES: [&str; 2] = ["base.mpq", "backup.mpq"];

/// The most entries of a folder that a message names.
const NAMES_SHOWN: usize = 6;

/// The archives that the game would open, from highest priority to lowest.
pub(super) fn archives_in(folder: &FileNode) -> Result<Vec<PathBuf>> {
    let listing = folder.listing()?;
    let mut patches = Vec::new();
    for stem in listing.keys().filter_map(|name| name.strip_suffix(".mpq")) {
        if stem.strip_prefix("patch-").is_some_and(|suffix| suffix.chars().count() == 1) {
            patches.push(stem);
        }
    }
    patches.sort_by(|a, b| b.cmp(a));

    let mut archives = Vec::new();
    for stem in [&["speech2"][..], &patches, &["patch"], &BASE_ARCHIVES].concat() {
        for entry in listing.get(&format!("{stem}.mpq")).into_iter().flatten() {
            // Mod tools also unpack into a folder with an archive's name.
            if !entry.is_folder() {
                archives.push(entry.path.clone());
            }
        }
    }
    Ok(archives)
}

/// Whether a folder has an archive of the game itself, and not only patches.
pub(super) fn has_base_archive(folder: &FileNode) -> Result<bool> {
    let listing = folder.listing()?;
    Ok(BASE_ARCHIVES.iter().any(|stem| listing.contains_key(&format!("{stem}.mpq"))))
}

/// A warning about the archives in `folder` that are not among those `opened`, if there are any.
pub(super) fn unread_archives(folder: &FileNode, opened: &[PathBuf]) -> Result<Option<Warning>> {
    let mut unread = Vec::new();
    let mut is_later_client = false;
    for (name, entries) in folder.listing()? {
        // Clients from 6.0 on have no archives of this kind, and have this file instead.
        if name == ".build.info" {
            unread.extend(entries);
            is_later_client = true;
        }
        if !name.ends_with(".mpq") || UNUSED_ARCHIVES.contains(&name.as_str()) {
            continue;
        }
        for entry in entries.iter().filter(|it| it.is_file() && !opened.contains(&it.path)) {
            unread.push(entry);
            is_later_client |= LATER_ARCHIVES.iter().any(|start| name.starts_with(start));
        }
    }
    if unread.is_empty() {
        return Ok(None);
    }
    let folder = printable(folder.path.display());
    let archives = some_names(unread);
    Ok(Some(if is_later_client {
        Warning::LaterClient { folder, archives }
    } else {
        Warning::UnreadArchives { folder, archives }
    }))
}

/// The first few names in order, and how many more there are.
pub(super) fn some_names<'a>(entries: impl IntoIterator<Item = &'a FileNode>) -> String {
    let names = entries.into_iter().filter_map(|entry| entry.path.file_name());
    let mut names: Vec<_> = names.map(|name| printable(name.display())).collect();
    names.sort();
    match names.len() {
        0 => "nothing".into(),
        1..=NAMES_SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..NAMES_SHOWN].join(", "), all - NAMES_SHOWN),
    }
}
