//! The methods of a scene for lines.

use crate::error::Error;
use crate::lines::{Lines, LinesId};
use crate::scene::Scene;

/// Lines, for gizmos and paths.
impl Scene {
    /// Adds a set of lines.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if an end or the width is out of bounds, and [`Error::Limit`] past
    /// [`OBJECTS`](crate::limits::OBJECTS).
    pub fn add_lines(&mut self, lines: Lines) -> Result<LinesId, Error> {
        lines.check()?;
        self.lines.insert(lines)
    }

    /// The lines that a handle names.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the lines are not in this scene.
    pub fn lines(&self, id: LinesId) -> Result<&Lines, Error> {
        self.lines.get(id)
    }

    /// Replaces a set of lines, and returns the old one, whose memory can be used again.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the lines are not in this scene, and [`Error::Invalid`] if an end or the
    /// width of the new ones is out of bounds.
    pub fn set_lines(&mut self, id: LinesId, lines: Lines) -> Result<Lines, Error> {
        lines.check()?;
        Ok(std::mem::replace(self.lines.get_mut(id)?, lines))
    }

    /// Removes a set of lines, and returns it.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the lines are not in this scene.
    pub fn remove_lines(&mut self, id: LinesId) -> Result<Lines, Error> {
        self.lines.remove(id)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::lines::LineStyle;

    #[test]
    fn setting_lines_returns_the_old_ones_and_a_refusal_keeps_them() {
        let line_to = |end| Lines::path([Vec3::ZERO, end], LineStyle::WIREFRAME);
        let mut scene = Scene::new();
        let id = scene.add_lines(line_to(Vec3::X)).unwrap();
        assert_eq!(scene.set_lines(id, line_to(Vec3::Y)), Ok(line_to(Vec3::X)));
        assert!(scene.set_lines(id, line_to(Vec3::NAN)).is_err());
        assert_eq!(scene.remove_lines(id), Ok(line_to(Vec3::Y)));
        assert_eq!(scene.set_lines(id, line_to(Vec3::Z)), Err(Error::Stale("lines")));
    }
}
