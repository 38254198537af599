//! Axis-aligned boxes.

use glam::{Affine3A, Vec3, Vec3A};

/// An axis-aligned box.
///
/// ```
/// use benilla_math::glam::{Vec3, vec3};
/// use benilla_scene::Bounds;
///
/// let bounds = Bounds::of([Vec3::ZERO, vec3(2.0, 4.0, 6.0)]);
/// assert_eq!(bounds.center(), vec3(1.0, 2.0, 3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box that holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    /// The box around some points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, at| all.union(Self { min: at, max: at }))
    }

    /// The box around a sphere.
    pub fn around(center: Vec3, radius: f32) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    /// The box around this box and another.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box, with each side moved out by `margin`.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the box holds no point.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Half the box's size along each axis.
    pub fn half_size(self) -> Vec3 {
        (self.max * 0.5 - self.min * 0.5).max(Vec3::ZERO)
    }

    /// The eight corners of the box.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let is_high = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(is_high, self.max, self.min)
        })
    }

    /// Whether two boxes share a point.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The box around this one, transformed.
    #[must_use]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let center = transform.transform_point3(self.center());
        let half = Vec3::from(transform.matrix3.abs() * Vec3A::from(self.half_size()));
        Self { min: center - half, max: center + half }
    }
}

/// The greatest factor by which a transform of rotations and scales lengthens a vector.
pub fn scale_of(transform: &Affine3A) -> f32 {
    let axes = transform.matrix3;
    let gram = axes.transpose() * axes;
    (gram.abs() * Vec3A::ONE).max_element().sqrt()
}
