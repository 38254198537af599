//! The methods of a scene for decals, names and effects.

use crate::check;
use crate::error::Error;
use crate::marks::{Mark, MarkId};
use crate::scene::Scene;

/// Decals, names and effects.
impl Scene {
    /// Adds a mark: a blob shadow, a selection ring, a ground effect, a name or an effect.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if its owner is not in this scene, [`Error::Invalid`] if a position or a
    /// size is not finite, and [`Error::Limit`] past [`OBJECTS`](crate::limits::OBJECTS).
    pub fn add_mark(&mut self, mark: impl Into<Mark>) -> Result<MarkId, Error> {
        let mark = self.checked_mark(mark.into())?;
        self.marks.insert(mark)
    }

    /// The mark that a handle names.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the mark is not in this scene.
    pub fn mark(&self, id: MarkId) -> Result<&Mark, Error> {
        self.marks.get(id)
    }

    /// Replaces a mark, and returns the old one, whose memory an emitter can use again.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the mark, or the new one's owner, is not in this scene.
    /// [`Error::Invalid`] if a position or a size is not finite.
    pub fn set_mark(&mut self, id: MarkId, mark: impl Into<Mark>) -> Result<Mark, Error> {
        let mark = self.checked_mark(mark.into())?;
        Ok(std::mem::replace(self.marks.get_mut(id)?, mark))
    }

    /// Removes a mark, and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the mark is not in this scene.
    pub fn remove_mark(&mut self, id: MarkId) -> Result<Mark, Error> {
        self.marks.remove(id)
    }

    fn checked_mark(&self, mark: Mark) -> Result<Mark, Error> {
        if let Some(owner) = mark.owner() {
            self.instance(owner)?;
        }
        check::require(mark.is_in_bounds(), "mark", "a position or a size is out of bounds")?;
        Ok(mark)
    }
}
