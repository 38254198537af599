//! The yaw and the pitch of a camera.

use benilla::{
    Camera,
    glam::{Vec2, Vec3},
};

/// Just short of straight up or down, where north would be lost.
const MAX_PITCH: f32 = 1.55;

/// The direction that a camera looks in.
#[derive(Clone, Copy)]
pub struct Heading {
    /// In radians, from north towards west.
    pub yaw: f32,
    /// In radians, upwards.
    pub pitch: f32,
}

impl Heading {
    pub fn of(camera: &Camera) -> Self {
        let [_, _, forward] = camera.axes();
        Self { yaw: forward.truncate().to_angle(), pitch: forward.z.clamp(-1.0, 1.0).asin() }
    }

    /// Turns by these radians, right and down.
    pub fn turn(&mut self, by: Vec2) {
        self.yaw -= by.x;
        self.pitch = (self.pitch - by.y).clamp(-MAX_PITCH, MAX_PITCH);
    }

    pub fn forward(self) -> Vec3 {
        (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(self.pitch.sin())
    }
}
