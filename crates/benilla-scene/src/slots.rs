//! Slots, and the handles that name them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;

use benilla_frame::unique;

use crate::check;
use crate::error::Error;

/// Names an object in a scene. Once the object is removed, and in any other scene, it is an error
/// to use; it never names another object.
pub struct Handle<T> {
    slot: u32,
    generation: u64,
    kind: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// The object's slot, which a later object may take once this one is removed.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.generation == other.generation
    }
}

impl<T> Eq for Handle<T> {}

impl<T> std::hash::Hash for Handle<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.generation.hash(state);
    }
}

impl<T> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Handle({}, {})", self.slot, self.generation)
    }
}

/// A kind of object that a scene holds by handle.
pub trait SceneObject {
    /// What an error calls one such object.
    const NAME: &'static str;
    /// What an error calls several.
    const PLURAL: &'static str;
    /// How many a scene may hold.
    const LIMIT: usize = crate::limits::OBJECTS;
}

/// Values of `V` under handles to `T`. The lowest free slot is taken first, so objects added one
/// after another keep their order.
#[derive(Debug)]
pub struct Slots<T, V = T> {
    slots: Vec<Option<(Handle<T>, V)>>,
    free: BinaryHeap<Reverse<u32>>,
}

impl<T, V> Default for Slots<T, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: BinaryHeap::new() }
    }
}

impl<T: SceneObject, V> Slots<T, V> {
    /// Checks that `more` values would fit.
    pub(crate) fn check_room(&self, more: usize) -> Result<(), Error> {
        check::limit(T::PLURAL, (self.len() + more) as u64, T::LIMIT as u64)
    }

    pub(crate) fn insert(&mut self, value: V) -> Result<Handle<T>, Error> {
        self.check_room(1)?;
        let Reverse(slot) = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            Reverse(self.slots.len() as u32 - 1)
        });
        let handle = Handle { slot, generation: unique(), kind: PhantomData };
        self.slots[handle.index()] = Some((handle, value));
        Ok(handle)
    }

    /// The value that a handle names.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if it was removed, or is in another scene.
    pub fn get(&self, handle: Handle<T>) -> Result<&V, Error> {
        match self.slots.get(handle.index()) {
            Some(Some((live, value))) if *live == handle => Ok(value),
            _ => Err(Error::Stale(T::NAME)),
        }
    }

    pub(crate) fn get_mut(&mut self, handle: Handle<T>) -> Result<&mut V, Error> {
        match self.slots.get_mut(handle.index()) {
            Some(Some((live, value))) if *live == handle => Ok(value),
            _ => Err(Error::Stale(T::NAME)),
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle<T>) -> Result<V, Error> {
        let slot = self.slots.get_mut(handle.index());
        let taken = slot.and_then(|slot| slot.take_if(|(live, _)| *live == handle));
        let (_, value) = taken.ok_or(Error::Stale(T::NAME))?;
        self.free.push(Reverse(handle.slot));
        Ok(value)
    }

    /// The value in a slot, if that is taken.
    pub fn at(&self, index: usize) -> Option<&V> {
        self.slots.get(index)?.as_ref().map(|(_, value)| value)
    }

    /// The handle and the value in a slot, if that is taken.
    pub(crate) fn entry_at(&self, index: usize) -> Option<(Handle<T>, &V)> {
        self.slots.get(index)?.as_ref().map(|(handle, value)| (*handle, value))
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Every value with its handle, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &V)> {
        self.slots.iter().flatten().map(|(handle, value)| (*handle, value))
    }
}
