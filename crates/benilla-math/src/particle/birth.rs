//! Where a particle is born, and which way it leaves.

use glam::{Quat, Vec3, vec3};

use super::Spline;
use crate::color::sat;
use crate::random::Rng;

/// A z-source that is nearer to 0 than this is none.
const LEAST_Z_SOURCE: f32 = 0.001;

/// A new particle's place and direction, in its emitter's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Birth {
    /// Where the particle starts.
    pub position: Vec3,
    /// The unit vector along which it leaves.
    pub direction: Vec3,
}

/// What an emitter's tracks say about the births of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BirthRange {
    /// The largest θ: a plane's or a spline's angle from +z, or a sphere's latitude.
    pub vertical: f32,
    /// The largest φ, which is the angle about z. For a spline it is a distance from the curve.
    pub horizontal: f32,
    /// A plane's side along x, a sphere's first radius, or where a spline's used part begins.
    pub length: f32,
    /// A plane's side along y, a sphere's second radius, or where a spline's used part ends.
    pub width: f32,
    /// Unless it is 0, particles fly straight away from this height on the z axis.
    pub z_source: f32,
}

impl Birth {
    /// The birth at `position` of a plane, whose direction is θ from +z and φ about it.
    #[inline]
    pub fn on_plane(position: Vec3, theta: f32, phi: f32) -> Self {
        let (sin_theta, cos_theta) = libm::sincosf(theta);
        let (sin_phi, cos_phi) = libm::sincosf(phi);
        Self { position, direction: vec3(sin_theta * cos_phi, sin_theta * sin_phi, cos_theta) }
    }

    /// The birth at latitude θ and longitude φ of a sphere, which leaves outwards.
    #[inline]
    pub fn on_sphere(radius: f32, theta: f32, phi: f32) -> Self {
        let (sin_theta, cos_theta) = libm::sincosf(theta);
        let (sin_phi, cos_phi) = libm::sincosf(phi);
        let direction = vec3(cos_theta * cos_phi, cos_theta * sin_phi, sin_theta);
        Self { position: direction * radius, direction }
    }
}

impl BirthRange {
    /// A random birth of a plane.
    #[inline]
    pub fn plane(&self, rng: &mut Rng) -> Birth {
        let position = vec3(signed(rng) * self.length, signed(rng) * self.width, 0.0) / 2.0;
        let theta = signed(rng) * self.vertical;
        let phi = signed(rng) * self.horizontal;
        self.aimed(Birth::on_plane(position, theta, phi))
    }

    /// A random birth of a sphere, which leaves along +z if it is to `launch_up`.
    #[inline]
    pub fn sphere(&self, launch_up: bool, rng: &mut Rng) -> Birth {
        let radius = rng.range(self.length, self.width);
        let theta = signed(rng) * self.vertical;
        let phi = signed(rng) * self.horizontal;
        let mut birth = Birth::on_sphere(radius, theta, phi);
        if launch_up {
            birth.direction = Vec3::Z;
        }
        self.aimed(birth)
    }

    /// A random birth of a spline. The first one after the width has changed is `at_end`.
    pub fn spline(&self, spline: Spline, at_end: bool, rng: &mut Rng) -> Birth {
        let anywhere = rng.range(sat(self.length), sat(self.width));
        let (mut position, tangent) = spline.at(if at_end { sat(self.width) } else { anywhere });
        let theta = signed(rng) * self.vertical;
        let direction = match tangent.try_normalize() {
            Some(axis) => Quat::from_axis_angle(axis, theta) * Vec3::Z,
            None => Vec3::Z,
        };
        if self.vertical != 0.0 && !self.has_z_source() {
            position += direction * (rng.unit() * self.horizontal);
        }
        self.aimed(Birth { position, direction })
    }

    fn has_z_source(&self) -> bool {
        self.z_source.abs() >= LEAST_Z_SOURCE
    }

    /// The birth, aimed away from the z-source if there is one.
    #[inline]
    fn aimed(&self, birth: Birth) -> Birth {
        if !self.has_z_source() {
            return birth;
        }
        let away = birth.position - Vec3::Z * self.z_source;
        Birth { direction: away.normalize_or(Vec3::Z), ..birth }
    }
}

/// A random factor on a particle's velocity, which is within `variation` of 1.
#[inline]
pub fn varied(variation: f32, rng: &mut Rng) -> f32 {
    1.0 + signed(rng) * variation
}

/// How fast a particle that is a model turns about each of its axes.
///
/// Only x lies between the two bounds. The game takes y and z from their difference alone.
pub fn tumble_rate(minimum: Vec3, maximum: Vec3, random_signs: bool, rng: &mut Rng) -> Vec3 {
    let spread = maximum - minimum;
    let least = vec3(minimum.x, spread.y, spread.z);
    let mut rate = least + spread * vec3(rng.unit(), rng.unit(), rng.unit());
    if random_signs {
        rate *= vec3(signed(rng), signed(rng), signed(rng)).signum();
    }
    rate
}

#[inline]
fn signed(rng: &mut Rng) -> f32 {
    rng.range(-1.0, 1.0)
}
