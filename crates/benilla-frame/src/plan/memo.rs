//! Skips culling while nothing that it depends on has moved.

use super::shot::Shot;
use crate::{Camera, Size};

/// The view, and the further inputs `T`, for which something was last worked out.
#[derive(Debug)]
pub(super) struct Memo<T>(Option<(Camera, Size, T)>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Memo<T> {
    /// Whether the work must be done again. It takes it that it then is.
    pub fn is_stale(&mut self, shot: &Shot, inputs: T) -> bool {
        let now = Some((shot.view.camera, shot.view.size, inputs));
        let stale = self.0 != now;
        self.0 = now;
        stale
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }
}
