//! Values that are made once, by whichever thread asks first.

use std::{
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use rustc_hash::FxHashMap;

use crate::{Dependencies, Name};

/// Locks a mutex, even a poisoned one: nothing that this crate locks is ever left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value, if there is one, and the files that decided it.
type CacheEntry<T> = Arc<OnceLock<(Option<T>, Dependencies)>>;

/// A cache of one value, such as a table. Unlike a `OnceLock`, it puts the value's files among the
/// dependencies of everything that uses it.
pub(super) type CachedValue<T> = Cache<T, ()>;

/// Values by their keys, each with the files that it was made from.
#[derive(Debug)]
pub(super) struct Cache<T, Key = Name>(Mutex<FxHashMap<Key, CacheEntry<T>>>);

impl<T, Key> Default for Cache<T, Key> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone, Key: Clone + Eq + Hash> Cache<T, Key> {
    /// The value of `name`, which `make` makes on the first call.
    ///
    /// Other threads that ask meanwhile wait, so `make` must not use rayon: its thread could be
    /// handed the job of one of them.
    pub fn get(&self, name: &Key, make: impl FnOnce() -> Option<T>) -> Option<T> {
        let cell = Arc::clone(lock(&self.0).entry(name.clone()).or_default());
        let (value, dependencies) = cell.get_or_init(|| Dependencies::record(make));
        dependencies.include();
        value.clone()
    }

    /// Whether `name` has been asked for, and not forgotten since.
    pub fn contains(&self, name: &Key) -> bool {
        lock(&self.0).contains_key(name)
    }

    /// Forgets which names have no value, so that they are tried again.
    pub fn forget_failures(&self) {
        lock(&self.0).retain(|_, cell| !matches!(cell.get(), Some((None, _))));
    }

    /// Forgets the values that depend on a file, and any that is still being made.
    pub fn forget_file(&self, name: &Name) {
        lock(&self.0).retain(|_, cell| cell.get().is_some_and(|(_, used)| !used.has(name)));
    }

    /// Drops the values that nobody else holds. That a name has no value is remembered.
    pub fn trim(&self, is_shared: impl Fn(&T) -> bool) {
        let unused = |_: &Key, cell: &mut CacheEntry<T>| {
            Arc::strong_count(cell) == 1
                && matches!(cell.get(), Some((Some(value), _)) if !is_shared(value))
        };
        let unused: Vec<_> = lock(&self.0).extract_if(unused).collect();
        // The values are freed here, after the lock is released.
        drop(unused);
    }
}
