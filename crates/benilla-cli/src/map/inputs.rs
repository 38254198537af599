//! The game files that each tile was loaded from, kept so that a rerun can check them.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use benilla::{
    data::{Dependencies, Dependency, Files, Lookup},
    math::grid::TileId,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{folder::ExportFolder, owned::INPUTS_HEADER, stamp::Stamp};

/// A [`Dependency`] as a list holds it.
#[derive(Serialize, Deserialize)]
struct StoredDependency {
    /// One character for each byte, since names are in any code page.
    name: String,
    #[serde(with = "StoredLookup")]
    lookup: Lookup,
    digest: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Lookup", rename_all = "snake_case")]
enum StoredLookup {
    Presence,
    Content,
    Listing,
}

impl StoredDependency {
    fn new(dependency: &Dependency) -> Self {
        let name = dependency.name.bytes().iter().map(|&byte| char::from(byte)).collect();
        Self { name, lookup: dependency.lookup, digest: dependency.digest }
    }

    fn dependency(&self) -> Dependency {
        let name: Vec<u8> = self.name.chars().map(|character| character as u8).collect();
        Dependency { name: name[..].into(), lookup: self.lookup, digest: self.digest }
    }
}

/// The bytes of the list of these dependencies.
pub fn encode(dependencies: &Dependencies) -> Result<Vec<u8>> {
    let entries: Vec<_> = dependencies.iter().map(StoredDependency::new).collect();
    let mut list = INPUTS_HEADER.to_vec();
    serde_json::to_writer(&mut list, &entries)?;
    Ok(list)
}

/// The stamps of the stored lists of `tiles`, for those in which every lookup still finds the same.
pub fn current(
    folder: &ExportFolder,
    files: &Files,
    tiles: Vec<TileId>,
) -> BTreeMap<TileId, Stamp> {
    // Most files serve many tiles, and are read for the first of them only.
    let verdicts = Mutex::new(HashMap::new());
    let verdicts = || verdicts.lock().unwrap_or_else(PoisonError::into_inner);
    let is_current = |entry: &StoredDependency| {
        let dependency = entry.dependency();
        if let Some(&verdict) = verdicts().get(&dependency) {
            return verdict;
        }
        let verdict = dependency.is_current(files);
        verdicts().insert(dependency, verdict);
        verdict
    };
    let check = |tile| {
        let list = folder.read_inputs(tile)?;
        let entries: Vec<StoredDependency> =
            serde_json::from_slice(list.strip_prefix(INPUTS_HEADER)?).ok()?;
        entries.iter().all(is_current).then(|| (tile, Stamp::of([&list])))
    };
    tiles.into_par_iter().filter_map(check).collect()
}
