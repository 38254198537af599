//! The parts of the screen in which an eye inside a building sees out of it.

use benilla_math::portal::ScreenRect;

use crate::limits;

/// Up to [`limits::WINDOWS`] rectangles, none of which is inside another.
#[derive(Debug, Default)]
pub(super) struct Windows(Vec<ScreenRect>);

impl Windows {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a window. One too many is merged with the last, which can only show more.
    pub fn add(&mut self, mut window: ScreenRect) {
        if self.0.iter().any(|known| known.contains(window)) {
            return;
        }
        if self.0.len() == limits::WINDOWS
            && let Some(last) = self.0.pop()
        {
            window = window.union(last);
        }
        self.0.retain(|&known| !window.contains(known));
        self.0.push(window);
    }

    pub fn rects(&self) -> &[ScreenRect] {
        &self.0
    }
}
