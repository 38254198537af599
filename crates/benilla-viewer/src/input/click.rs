//! Tells a click from a drag.

use benilla::glam::Vec2;

/// A press that moves the cursor more pixels than this is a drag.
const SLACK: f32 = 4.0;

/// Tells a click from a drag, for one mouse button or one finger. Places are in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClickDetector {
    /// Where the button went down, while the cursor has stayed near.
    pressed_at: Option<Vec2>,
}

impl ClickDetector {
    /// Notes that the button went down, and where the cursor was if that is known.
    pub fn press(&mut self, cursor: Option<Vec2>) {
        self.pressed_at = cursor;
    }

    /// Notes that the cursor has moved.
    pub fn move_to(&mut self, cursor: Vec2) {
        self.pressed_at.take_if(|start| start.distance(cursor) > SLACK);
    }

    /// The place of the click, unless the press has become a drag.
    pub fn release(&mut self) -> Option<Vec2> {
        self.pressed_at.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_no_click_even_if_it_comes_back() {
        for (reach, expected) in [(2.0, Some(Vec2::ZERO)), (30.0, None)] {
            let mut click = ClickDetector::default();
            click.press(Some(Vec2::ZERO));
            click.move_to(Vec2::X * reach);
            click.move_to(Vec2::ZERO);
            assert_eq!(click.release(), expected);
            assert_eq!(click.release(), None);
        }
    }
}
