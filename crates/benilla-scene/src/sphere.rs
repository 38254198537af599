//! Bounding spheres.

use glam::{Affine3A, Vec3};

/// A bounding sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// The centre of the sphere.
    pub center: Vec3,
    /// The radius of the sphere, in yards.
    pub radius: f32,
}

impl Sphere {
    /// The sphere after a transform that lengthens no vector by more than `scale`.
    pub(crate) fn transformed(self, transform: &Affine3A, scale: f32) -> Self {
        Self { center: transform.transform_point3(self.center), radius: self.radius * scale }
    }
}
