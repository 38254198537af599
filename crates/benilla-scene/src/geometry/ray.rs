//! Rays, and where they meet triangles and boxes.

use std::ops::RangeInclusive;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::bounds::Bounds;
use crate::geometry::grid_ray::Interval;
use crate::limits;
use crate::sphere::Sphere;

/// A stretch of a straight line in the world. [`Camera::ray`](crate::Camera::ray) gives a pixel's.
///
/// ```
/// use benilla_scene::Ray;
/// use glam::Vec3;
///
/// let down = Ray::new(Vec3::Z * 10.0, Vec3::NEG_Z, 0.0..=100.0).unwrap();
/// assert_eq!(down.point_at(4.0), Vec3::Z * 6.0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    pub(super) near: f32,
    pub(super) far: f32,
    /// Turns an offset from the origin so that the ray runs along +z.
    to_ray_space: Mat3A,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intersection {
    /// Yards along the ray, from its origin.
    pub distance: f32,
    /// The barycentric weight of each corner of the triangle.
    pub weights: Vec3,
}

impl Ray {
    /// The points that lie `distances` yards from `origin` along `direction`, which may have any
    /// length. The far end may be infinite.
    ///
    /// There is no ray if `origin` is not a position in the world, if `direction` is zero or not
    /// finite, or if `distances` is empty.
    pub fn new(origin: Vec3, direction: Vec3, distances: RangeInclusive<f32>) -> Option<Self> {
        if !limits::is_position(origin) || distances.is_empty() {
            return None;
        }
        let direction = direction.try_normalize()?;
        let (x_axis, y_axis) = direction.any_orthonormal_pair();
        let to_world = Mat3A::from_cols(x_axis.into(), y_axis.into(), direction.into());
        Some(Self {
            origin,
            direction,
            near: *distances.start(),
            far: *distances.end(),
            to_ray_space: to_world.transpose(),
        })
    }

    /// The ray that looks for a floor up to `reach` yards below `point`.
    pub(crate) fn down(point: Vec3, reach: f32) -> Option<Self> {
        // A surface counts if its height rounds to the point's, so a floor is its own floor.
        let rounding = (point.z.next_up() - point.z) / 2.0;
        Self::new(point, Vec3::NEG_Z, -rounding..=reach)
    }

    /// The point that the ray's distances are measured from.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The way that the ray runs, as a unit vector.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The point `distance` yards along the ray.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray meets either side of a triangle, whose corners are offsets from its origin.
    ///
    /// The test is watertight. Two triangles work out the edge that they share from the same
    /// products, so no ray slips between them.
    #[inline]
    pub fn intersect(&self, corners: [Vec3; 3]) -> Option<Intersection> {
        let [a, b, c] = corners.map(|corner| self.to_ray_space * corner);
        let area = |from: Vec3, to: Vec3| from.truncate().perp_dot(to.truncate());
        let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
        let weights = areas / areas.element_sum();
        let distance = weights.dot(Vec3::new(a.z, b.z, c.z));
        let is_inside = weights.cmpge(Vec3::ZERO).all();
        let is_in_reach = (self.near..=self.far).contains(&distance);
        (is_inside && is_in_reach).then_some(Intersection { distance, weights })
    }

    /// Whether the ray comes from the side from which a triangle's corners run counter-clockwise.
    #[inline]
    pub(super) fn meets_front(&self, corners: [Vec3; 3]) -> bool {
        let [a, b, c] = corners;
        (b - a).cross(c - a).dot(self.direction) < 0.0
    }

    /// Whether the ray touches a sphere within `far`, or misses it by no more than rounding.
    #[inline]
    pub(crate) fn meets_sphere(&self, sphere: Sphere, far: f32) -> bool {
        let to_center = sphere.center - self.origin;
        let nearest = to_center.dot(self.direction).min(far).min(self.far).max(self.near);
        let radius = sphere.radius + padding(sphere.center.abs().max_element());
        to_center.distance_squared(self.direction * nearest) <= radius * radius
    }

    /// All of the ray, for a walk across a grid.
    pub(super) fn interval(&self) -> Interval {
        Interval { start: self.near.into(), end: self.far.into() }
    }

    /// The ray as it tests boxes in the world.
    pub(super) fn in_world(&self) -> SlabRay {
        let magnitude = self.origin.abs().max_element();
        SlabRay::new(self.origin, self.direction, self.near, magnitude)
    }

    /// The ray as it tests boxes in the model space of a mesh that lies within `mesh_bounds`.
    /// `offset` leads from the mesh's origin to the ray's. Distances stay in the world's yards.
    pub(super) fn in_model(
        &self,
        offset: Vec3,
        inverse: &Affine3A,
        mesh_bounds: Bounds,
    ) -> SlabRay {
        let origin = inverse.transform_vector3(offset);
        let direction = inverse.transform_vector3(self.direction);
        let magnitude = origin.abs().max(mesh_bounds.min.abs()).max(mesh_bounds.max.abs());
        SlabRay::new(origin, direction, self.near, magnitude.max_element())
    }
}

/// The yards that cover rounding, where `magnitude` is the largest coordinate involved.
fn padding(magnitude: f32) -> f32 {
    1e-3 + magnitude * 1e-5
}

/// A ray made ready for the slab test against boxes.
///
/// It takes every box to be a little larger than it is, so that rounding never hides a triangle
/// that [`Ray::intersect`] would hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlabRay {
    origin: Vec3A,
    inverse_direction: Vec3A,
    near: f32,
    padding: f32,
}

impl SlabRay {
    /// `magnitude` is the largest coordinate involved, which decides how coarse the rounding is.
    fn new(origin: Vec3, direction: Vec3, near: f32, magnitude: f32) -> Self {
        // An infinite inverse would give NaN for a ray that runs in the plane of a box's side.
        let largest = Vec3A::splat(1e30);
        Self {
            origin: origin.into(),
            inverse_direction: Vec3A::from(direction).recip().clamp(-largest, largest),
            near,
            padding: padding(magnitude),
        }
    }

    /// The distance, up to `far`, at which the ray is first inside a box that is not empty.
    #[inline]
    pub fn entry(&self, bounds: Bounds, far: f32) -> Option<f32> {
        let to_min =
            (Vec3A::from(bounds.min) - self.origin - self.padding) * self.inverse_direction;
        let to_max =
            (Vec3A::from(bounds.max) - self.origin + self.padding) * self.inverse_direction;
        let enters = to_min.min(to_max).max_element().max(self.near);
        let leaves = to_min.max(to_max).min_element().min(far);
        (enters <= leaves).then_some(enters)
    }
}
