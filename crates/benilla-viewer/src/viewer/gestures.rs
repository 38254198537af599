//! Dragging, scrolling and pinching. A gesture whose numbers are not finite is ignored.

use benilla::glam::Vec2;

use super::{Mode, Viewer};

/// Radians that a drag over the picture's height turns the camera.
const DRAG_RADIANS: f32 = 2.5;
/// How much one notch of the wheel changes the flying speed, or the distance to the figure.
const FACTOR_PER_NOTCH: f32 = 1.25;
/// How much nearer one notch of the wheel brings an orbit's eye.
const ORBIT_ZOOM_PER_NOTCH: f32 = 1.15;

impl Viewer {
    /// Follows a drag, right and down in heights of the picture. With `steering`, as by the right
    /// button or two fingers, it turns the figure too, or in orbit moves the subject.
    pub fn drag(&mut self, by: Vec2, steering: bool) {
        let angles = by * DRAG_RADIANS;
        if !angles.is_finite() {
            return;
        }
        match &mut self.orbit {
            Some(orbit) if steering => orbit.pan(by),
            Some(orbit) => orbit.turn(angles),
            None => self.look(angles, steering),
        }
    }

    /// Follows the wheel. Positive notches bring the camera nearer, or in flight raise its speed.
    pub fn scroll(&mut self, notches: f32) {
        if !notches.is_finite() {
            return;
        }
        let factor = FACTOR_PER_NOTCH.powf(notches);
        match self.mode() {
            Mode::Orbit => self.zoom(ORBIT_ZOOM_PER_NOTCH.powf(notches)),
            Mode::Walk => self.zoom(factor),
            Mode::Fly => self.flying_speed = (self.flying_speed * factor).clamp(0.1, 2000.0),
        }
    }

    /// Follows two fingers that are now `scale` times as far apart as they were. The camera comes
    /// that many times nearer, or in flight goes a second's flight forward for each doubling.
    pub fn pinch(&mut self, scale: f32) {
        if !(scale.is_finite() && scale > 0.0) {
            return;
        }
        match self.mode() {
            Mode::Orbit | Mode::Walk => self.zoom(scale),
            Mode::Fly => self.move_eye(self.heading.forward() * self.flying_speed * scale.log2()),
        }
    }

    fn zoom(&mut self, factor: f32) {
        match &mut self.orbit {
            Some(orbit) => orbit.zoom(factor),
            None => self.boom_length = (self.boom_length / factor).clamp(2.0, 50.0),
        }
    }

    fn look(&mut self, by: Vec2, steering: bool) {
        self.heading.turn(by);
        if let Some(player) = self.player.as_mut().filter(|_| self.on_foot)
            && player.walker.mover.can_mouse_turn(steering)
        {
            player.walker.facing = self.heading.yaw;
        }
    }
}
