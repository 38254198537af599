//! Which files something was made from, so that a host can tell when to make it again.
//!
//! [`Files`](crate::Files) notes each lookup in the recording that is under way on its thread. Code
//! that keeps the result of a lookup for later must keep its [`Dependencies`] too, and `include`
//! them at each use, as the caches of [`Assets`](crate::Assets) do.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use crate::{Name, Result, Source};

/// The digest of a file that is not there.
const ABSENT: u64 = 0;
/// The digest of a file that is there, and was not read.
const PRESENT: u64 = 1;
/// The digest of a lookup that ended in an error.
const FAILED: u64 = 2;

/// What a lookup asks about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lookup {
    /// Whether the file is there.
    Presence,
    /// The bytes of the file, if it is there.
    Content,
    /// The names of the loose files beside it.
    Listing,
}

/// One lookup in [`Files`](crate::Files), and what it found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency {
    /// The name that was tried, in upper case and with `\`.
    pub name: Name,
    /// What was asked about the name.
    pub lookup: Lookup,
    /// A hash of the answer. It does not depend on which archive or folder gave the answer.
    pub digest: u64,
}

/// Every lookup that some work made, found or not, directly or through a cache.
///
/// The work would give the same result again as long as each [`Dependency::is_current`].
///
/// ```
/// use benilla_data::{Assets, Dependencies, Files};
///
/// let files = Files::default();
/// let (_, used) = Dependencies::record(|| Assets::new(&files).texture("grass.blp"));
/// assert!(used.iter().all(|dependency| dependency.is_current(&files)));
///
/// let patched = files.with("grass.blp", *b"BLP2");
/// assert!(!used.iter().all(|dependency| dependency.is_current(&patched)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    lookups: Arc<BTreeSet<Dependency>>,
    has_errors: bool,
}

#[derive(Default)]
struct Recording {
    lookups: BTreeSet<Dependency>,
    /// The lookups of cached values. They are keyed by address, so that those of a model with a
    /// thousand placements are merged once.
    included: FxHashMap<usize, Arc<BTreeSet<Dependency>>>,
    has_errors: bool,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// Changes this thread's recording, if one is under way.
fn with_recording(change: impl FnOnce(&mut Recording)) {
    RECORDING.with_borrow_mut(|recording| recording.as_mut().map(change));
}

impl Dependencies {
    /// Runs `work`, and gives its result with the lookups that it made on this thread.
    ///
    /// A map's tiles load on other threads: ask [`World::dependencies`](crate::World::dependencies)
    /// for theirs. A recording inside `work` keeps its lookups to itself.
    pub fn record<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = RECORDING.replace(Some(Recording::default()));
        let result = work();
        let mut recording = RECORDING.replace(outer).unwrap_or_default();
        for included in recording.included.values() {
            recording.lookups.extend(included.iter().cloned());
        }
        (result, Self { lookups: Arc::new(recording.lookups), has_errors: recording.has_errors })
    }

    /// The lookups, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &Dependency> {
        self.lookups.iter()
    }

    /// Whether the work looked for a file, and found it or not.
    pub fn has(&self, name: &Name) -> bool {
        let first = Dependency { name: name.clone(), lookup: Lookup::Presence, digest: 0 };
        self.lookups.range(first..).next().is_some_and(|found| found.name == *name)
    }

    /// Whether the work went on past a file that it could not use.
    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Adds these to the recording that is under way.
    pub(crate) fn include(&self) {
        with_recording(|recording| {
            recording.included.insert(Arc::as_ptr(&self.lookups).addr(), self.lookups.clone());
            recording.has_errors |= self.has_errors;
        });
    }
}

/// Notes that the work under way goes on past an error.
pub(crate) fn note_error() {
    with_recording(|recording| recording.has_errors = true);
}

/// Notes whether a file is there, and passes that on.
pub(crate) fn note_presence(name: &Name, found: Result<bool>) -> Result<bool> {
    note(name, Lookup::Presence, found, |&present| if present { PRESENT } else { ABSENT })
}

/// Notes the content of a file, and passes it on.
pub(crate) fn note_content(name: &Name, found: Result<Option<Source>>) -> Result<Option<Source>> {
    note(name, Lookup::Content, found, |source| match source {
        Some(source) => XxHash3_64::oneshot(source.bytes()),
        None => ABSENT,
    })
}

/// Notes the names that lie beside a file, and passes them on.
pub(crate) fn note_listing(name: &Name, found: Result<BTreeSet<Name>>) -> Result<BTreeSet<Name>> {
    note(name, Lookup::Listing, found, |names| {
        let list: Vec<u8> = names.iter().flat_map(|name| name.folded().chain([0])).collect();
        XxHash3_64::oneshot(&list)
    })
}

fn note<T>(
    name: &Name,
    lookup: Lookup,
    found: Result<T>,
    digest: impl FnOnce(&T) -> u64,
) -> Result<T> {
    with_recording(|recording| {
        // The name is folded, so that its spelling does not depend on which thread asks first.
        let folded: Vec<u8> = name.folded().collect();
        let digest = found.as_ref().map_or(FAILED, digest);
        recording.lookups.insert(Dependency { name: folded[..].into(), lookup, digest });
    });
    found
}
