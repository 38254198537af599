//! From a pixel to a ray, and from a point to a pixel.

use benilla_frame::Size;
use glam::{Vec2, Vec3};

use crate::camera::Camera;
use crate::geometry::ray::Ray;

/// Pixels count downwards, and the camera's up does not.
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

impl Camera {
    /// The ray through a place on a picture of `size`, from the near plane to the far clip.
    ///
    /// `pixel` counts from the top left corner, so the middle of the first pixel is (0.5, 0.5). The
    /// ray's origin is the eye, or in a parallel view a point beside it. There is no ray if the
    /// picture is empty, or if the camera or `pixel` is not finite.
    ///
    /// ```
    /// use benilla_scene::{Camera, Size};
    /// use glam::vec2;
    ///
    /// let (camera, size) = (Camera::default(), Size::new(640, 360));
    /// let ray = camera.ray(size, vec2(100.0, 50.0)).unwrap();
    /// let pixel = camera.project(size, ray.point_at(20.0)).unwrap();
    /// assert!(pixel.abs_diff_eq(vec2(100.0, 50.0), 1e-3));
    /// ```
    pub fn ray(&self, size: Size, pixel: Vec2) -> Option<Ray> {
        let [right, up, forward] = self.axes();
        let across = (pixel / middle(size) - 1.0) * FLIP_Y * self.half_view(size);
        let sideways = right * across.x + up * across.y;
        if self.is_parallel() {
            let origin = (self.eye + sideways.as_dvec3()).as_vec3();
            return Ray::new(origin, forward, 0.0..=self.far_clip);
        }
        let direction = forward + sideways;
        let yards_per_depth = direction.length();
        let distances = self.near() * yards_per_depth..=self.far_clip * yards_per_depth;
        Ray::new(self.eye.as_vec3(), direction, distances)
    }

    /// The place of a point of the world on a picture of `size`, counted as for [`ray`](Self::ray).
    ///
    /// It may lie off the picture. A point that is not beyond the near plane has none.
    pub fn project(&self, size: Size, point: Vec3) -> Option<Vec2> {
        let [right, up, forward] = self.axes();
        let offset = (point.as_dvec3() - self.eye).as_vec3();
        let depth = offset.dot(forward);
        let mut across = Vec2::new(offset.dot(right), offset.dot(up));
        if !self.is_parallel() {
            across /= depth;
        }
        let pixel = (across / self.half_view(size) * FLIP_Y + 1.0) * middle(size);
        (depth >= self.near() && pixel.is_finite()).then_some(pixel)
    }
}

fn middle(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32) / 2.0
}
