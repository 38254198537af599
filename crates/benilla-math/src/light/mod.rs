//! The sun and point lights: which lights serve a draw, and what they add at a vertex.

mod choice;

pub use choice::{
    FLAT_RADIUS, HASH_CELL_SIZE, MAX_LIGHTS, Nearest, REACH_MARGIN, cell_span, chunk_lights,
    hash_cell, is_chunk_candidate, is_model_candidate, model_lights, reach,
};
use glam::Vec3;

use crate::color::sat3;

/// The linear term of [`attenuation`].
pub const ATTENUATION_LINEAR: f32 = 0.7;
/// The quadratic term of [`attenuation`].
pub const ATTENUATION_QUADRATIC: f32 = 0.03;
/// Distances are floored at this, so that a light exactly on a vertex stays finite.
pub const MIN_DISTANCE: f32 = 1e-4;
/// The exponent of the terrain's sheen.
pub const SHININESS: u8 = 20;
/// A vector with a smaller squared length than this has no direction.
pub const MIN_LENGTH_SQUARED: f32 = 1e-20;

/// The directional light of the sun or moon, and the ambient light that goes with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The unit vector towards the light: the opposite of its direction of travel.
    pub direction: Vec3,
    /// The light that reaches every surface.
    pub ambient: Vec3,
    /// The light that reaches surfaces which face the sun.
    pub diffuse: Vec3,
    /// The colour of the sheen. Black turns it off.
    pub specular: Vec3,
}

impl Sun {
    /// Ambient and diffuse light on a surface with the unit `normal`, not yet clamped.
    #[inline]
    pub fn light(&self, normal: Vec3) -> Vec3 {
        self.ambient + self.diffuse * normal.dot(self.direction).max(0.0)
    }

    /// The primary colour of a vertex, where `points` is the [`point_lights`] sum.
    ///
    /// Clamp here and then interpolate: clamping per pixel turns a torch into a flat white patch.
    #[inline]
    pub fn primary(&self, normal: Vec3, points: Vec3) -> Vec3 {
        sat3(self.light(normal) + points)
    }

    /// The specular colour of a vertex, where `to_eye` is the unit vector to the eye.
    ///
    /// It shows even where the surface faces away from the sun. Terrain has [`SHININESS`].
    #[inline]
    pub fn sheen(&self, normal: Vec3, to_eye: Vec3, shininess: u8) -> Vec3 {
        let half = unit(self.direction + to_eye);
        sat3(self.specular * power(normal.dot(half).max(0.0), shininess))
    }
}

/// The unit direction in which the ray from the origin to `position` leaves a mirror there, which
/// has the unit `normal`.
#[inline]
pub fn reflected_ray(position: Vec3, normal: Vec3) -> Vec3 {
    unit(position - normal * (2.0 * position.dot(normal)))
}

/// A light at a point. It is diffuse only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// The light's position.
    pub position: Vec3,
    /// The light's colour, which may exceed 1: a torch is (1.4, 0.87, 0.4).
    pub color: Vec3,
    /// Models farther away than this many yards do not choose the light. Terrain ignores the range.
    pub range: f32,
}

impl PointLight {
    /// The range of a light that states none.
    pub const DEFAULT_RANGE: f32 = 48.0;

    /// A light with the default range.
    pub const fn new(position: Vec3, color: Vec3) -> Self {
        Self { position, color, range: Self::DEFAULT_RANGE }
    }

    /// What the light adds at a vertex with the unit `normal`.
    #[inline]
    pub fn light(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let to_light = self.position - position;
        let distance = to_light.length().max(MIN_DISTANCE);
        self.color * (attenuation(distance) * normal.dot(to_light).max(0.0) / distance)
    }
}

/// Falloff of a point light `distance` yards away.
///
/// There is no constant term, so the factor passes 1 near the light; the vertex clamp bounds it.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::light::attenuation(10.0), 0.1);
/// ```
#[inline]
pub fn attenuation(distance: f32) -> f32 {
    let d = distance.max(MIN_DISTANCE);
    1.0 / (ATTENUATION_LINEAR * d + ATTENUATION_QUADRATIC * d * d)
}

/// What the chosen `lights` add at a vertex, not yet clamped.
#[inline]
pub fn point_lights(lights: &[PointLight], position: Vec3, normal: Vec3) -> Vec3 {
    lights.iter().map(|light| light.light(position, normal)).sum()
}

/// The direction of `vector`, or zero if it has none.
#[inline]
pub fn unit(vector: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared > MIN_LENGTH_SQUARED { vector * (1.0 / libm::sqrtf(squared)) } else { Vec3::ZERO }
}

/// Repeated squaring: exact to a few roundings on any GPU, and far quicker than `pow` on a CPU.
#[inline]
fn power(mut base: f32, mut exponent: u8) -> f32 {
    let mut result = 1.0;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result *= base;
        }
        base *= base;
        exponent >>= 1;
    }
    result
}
