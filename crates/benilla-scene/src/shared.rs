//! Immutable data that scenes share and planners upload once.

use std::any::Any;
use std::sync::{Arc, Weak};

use benilla_frame::unique;

/// A value under a number of its own. Clones are the same value, and are equal.
#[derive(Debug)]
pub struct Shared<T> {
    id: u64,
    value: Arc<T>,
}

/// Tells whether a [`Shared`] value still has an owner.
#[derive(Debug)]
pub struct WeakShared(Weak<dyn Any + Send + Sync>);

impl WeakShared {
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T: Send + Sync + 'static> Shared<T> {
    pub fn new(value: T) -> Self {
        Self { id: unique(), value: Arc::new(value) }
    }

    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn watch(&self) -> WeakShared {
        WeakShared(Arc::<T>::downgrade(&self.value))
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.value) > 1
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, value: Arc::clone(&self.value) }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
