//! Immutable data that scenes share and planners upload once.

use std::any::Any;
use std::sync::{Arc, OnceLock, Weak};

use benilla_frame::unique;

/// A reference-counted value with an id that no other value has.
///
/// Clones share the value and its id, and are equal.
///
/// ```
/// use benilla_scene::low_level::Shared;
///
/// let mesh = Shared::new([1, 2, 3]);
/// let weak = mesh.watch();
/// assert_eq!(mesh.clone().id(), mesh.id());
/// drop(mesh);
/// assert!(!weak.is_alive());
/// ```
#[derive(Debug)]
pub struct Shared<T> {
    id: u64,
    value: Arc<NamedValue<T>>,
}

#[derive(Debug)]
struct NamedValue<T> {
    value: T,
    name: OnceLock<String>,
}

/// A weak reference that tells whether a [`Shared`] value still has an owner.
#[derive(Debug)]
pub struct WeakShared(Weak<dyn Any + Send + Sync>);

impl WeakShared {
    /// Whether any clone of the shared value still exists.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T: Send + Sync + 'static> Shared<T> {
    /// Shares `value` under a new id.
    pub fn new(value: T) -> Self {
        Self { id: unique(), value: Arc::new(NamedValue { value, name: OnceLock::new() }) }
    }

    /// The name that the value has been given, if any.
    pub fn name(&self) -> Option<&str> {
        self.value.name.get().map(String::as_str)
    }

    /// Names the value, unless it has a name already.
    pub(crate) fn set_name(&self, name: String) {
        self.value.name.get_or_init(|| name);
    }

    /// The number that this value's clones have, and no other value.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// A weak reference, by which a cache learns that the value is gone.
    pub fn watch(&self) -> WeakShared {
        WeakShared(Arc::<NamedValue<T>>::downgrade(&self.value))
    }

    /// Whether another clone of this value exists.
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
        &self.value.value
    }
}
