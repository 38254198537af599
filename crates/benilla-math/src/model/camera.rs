//! The cameras that an M2 carries, for portraits and login scenes.

use glam::{Quat, Vec3};

use crate::fog::Fog;

/// The fog that the game's interface gives `UI_MainMenu.m2`. The file itself holds none.
pub const MAIN_MENU_FOG: Fog = Fog { color: Vec3::new(0.25, 0.06, 0.015), start: 0.0, end: 1200.0 };

/// The vertical field of view of a model's camera, on a picture `aspect` times as wide as tall.
///
/// The stored angle counts as diagonal. The game divides the angle itself, and not its tangent.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::model::vertical_fov(1.5, 4.0 / 3.0), 0.9);
/// ```
pub fn vertical_fov(diagonal: f32, aspect: f32) -> f32 {
    diagonal / libm::sqrtf(1.0 + aspect * aspect)
}

/// The up of a model's camera: +z, turned by `roll` radians about the unit line of sight.
///
/// A positive roll tips it to the camera's right (unconfirmed).
pub fn camera_up(forward: Vec3, roll: f32) -> Vec3 {
    Quat::from_axis_angle(forward, roll) * Vec3::Z
}
