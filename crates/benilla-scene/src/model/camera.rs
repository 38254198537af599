//! The cameras that a model carries.

use std::f32::consts::PI;

use benilla_frame::Size;
use benilla_math::animation::{Playhead, SplineKey};
use benilla_math::model::{camera_up, vertical_fov};
use glam::{Affine3A, Vec3};

use crate::animation::Track;
use crate::bounds::scale_of;
use crate::camera::{Camera, Lens};
use crate::error::Error;
use crate::{check, limits};

/// What the game uses a model's camera for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CameraRole {
    /// The face of a unit, as beside its health bar.
    Portrait,
    /// The whole of a unit, as in the character pane.
    CharacterPane,
    /// A login scene or a fly-by.
    #[default]
    Scene,
}

/// A camera in a model's own space. No bone moves it.
///
/// [`Scene::model_view`](crate::Scene::model_view) looks through one.
#[derive(Clone, Debug)]
pub struct ModelCamera {
    /// What the camera is for.
    pub role: CameraRole,
    /// The field of view across the picture's diagonal, in radians.
    pub diagonal_fov: f32,
    /// The depth of the near plane.
    pub near: f32,
    /// The far clip.
    pub far: f32,
    /// The position of the eye, at rest.
    pub eye: Vec3,
    /// What is added to `eye`.
    pub eye_offset: Track<SplineKey<Vec3>>,
    /// The point in the middle of the picture, at rest.
    pub target: Vec3,
    /// What is added to `target`.
    pub target_offset: Track<SplineKey<Vec3>>,
    /// The turn about the line of sight, in radians.
    pub roll: Track<SplineKey<f32>>,
}

impl ModelCamera {
    /// A still camera with the lens of a typical portrait, and the game's far clip.
    pub fn look_at(eye: Vec3, target: Vec3) -> Self {
        Self {
            role: CameraRole::default(),
            diagonal_fov: 0.95,
            near: 2.0 / 9.0,
            far: benilla_math::fog::DEFAULT_FAR_CLIP,
            eye,
            eye_offset: Track::default(),
            target,
            target_offset: Track::default(),
            roll: Track::default(),
        }
    }

    /// Checks the camera, as [`Model::new`](crate::Model::new) does.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if its eye or target is not a position, or its lens shows nothing.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "model camera", why);
        let is_placed = limits::is_position(self.eye) && limits::is_position(self.target);
        require(is_placed, "its eye or its target is not a position")?;
        let has_fov = self.diagonal_fov > 0.0 && self.diagonal_fov <= PI;
        require(has_fov, "its field of view is not within 0 to π")?;
        require(self.near > 0.0, "its near plane is not in front of the eye")?;
        require(self.far > self.near, "its far clip is not past its near plane")
    }

    /// Whether the camera moves with time.
    pub(crate) fn changes(&self) -> bool {
        self.eye_offset.changes() || self.target_offset.changes() || self.roll.changes()
    }

    /// The camera in the world, for a picture of `size`. The result has not been checked.
    pub(crate) fn placed(&self, transform: &Affine3A, playhead: Playhead, size: Size) -> Camera {
        let eye = self.eye + self.eye_offset.sample(playhead, SplineKey::default()).value;
        let target = self.target + self.target_offset.sample(playhead, SplineKey::default()).value;
        let roll = self.roll.sample(playhead, SplineKey::default()).value;
        let forward = (target - eye).normalize_or(Vec3::X);
        let aspect = size.width as f32 / size.height as f32;
        let fov = vertical_fov(self.diagonal_fov, aspect).to_degrees();
        let scale = scale_of(transform);
        Camera {
            eye: transform.translation.as_dvec3() + transform.transform_vector3(eye).as_dvec3(),
            forward: transform.transform_vector3(forward),
            up: transform.transform_vector3(camera_up(forward, roll)),
            lens: Lens::Perspective { fov, near: self.near * scale },
            far_clip: self.far * scale,
        }
    }
}
