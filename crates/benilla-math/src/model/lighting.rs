//! The light that reaches an M2, outdoors and in.

use glam::Vec3;

use crate::color::{Rgb8, sat};
use crate::light::{Sun, unit};

/// Where the light of a room comes from.
pub const INDOOR_DIRECTION: Vec3 = Vec3::new(0.30822, 0.30822, 0.9);
/// How much a moving object's intensity may change in a second.
pub const INTENSITY_RATE: f32 = 10.0 / 3.0;
/// The coefficients of [`lobe`], from the constant term up.
pub const LOBE: Vec3 = Vec3::new(3.0 / 34.0, 16.0 / 34.0, 15.0 / 34.0);
/// The constant and the squared term of the light on a zero normal.
pub const ZERO_NORMAL_LOBE: glam::Vec2 = glam::Vec2::new(21.0 / 68.0, -15.0 / 68.0);

/// The share of a directional light that a surface takes, by the cosine of the angle to it.
///
/// It wraps round the model, and dips below zero: clamp only the whole sum.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::model::lobe(0.5), 0.433824, epsilon = 1e-6);
/// ```
#[inline]
pub fn lobe(cosine: f32) -> f32 {
    LOBE.x + (LOBE.y + LOBE.z * cosine) * cosine
}

/// A light from one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Directional {
    /// The unit vector towards the light.
    pub direction: Vec3,
    /// The light's colour, intensity included.
    pub color: Vec3,
}

impl Directional {
    /// What a WMO's MOLT light gives a model at `origin`. It fades between the two distances.
    pub fn from_room_light(
        origin: Vec3,
        position: Vec3,
        color: Vec3,
        start: f32,
        end: f32,
    ) -> Self {
        let to_light = position - (origin + Vec3::Z * (7.0 / 6.0));
        let distance = to_light.length();
        let weight =
            if distance <= start { 1.0 } else { sat((end - distance) / (end - start).max(0.0)) };
        Self { direction: unit(to_light), color: color * weight }
    }

    /// What the light adds at a vertex. Some shipped normals are zero; those go by the unit `view_axis`.
    #[inline]
    pub fn light(&self, normal: Vec3, view_axis: Vec3) -> Vec3 {
        if normal == Vec3::ZERO {
            let along = self.direction.dot(view_axis);
            return self.color * (ZERO_NORMAL_LOBE.x + ZERO_NORMAL_LOBE.y * along * along);
        }
        self.color * lobe(normal.dot(self.direction))
    }
}

/// What kind of thing a model is, as far as its light goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Receiver {
    /// Scenery, placed by a tile or a building.
    #[default]
    Doodad,
    /// A creature, a player or a game object.
    Unit,
}

impl Receiver {
    /// The factor on the sun's colour outdoors, given the shadow bit under the model's origin.
    pub const fn intensity(self, shadowed: bool) -> f32 {
        match (self, shadowed) {
            (_, true) => 0.5,
            (Self::Doodad, false) => 1.0,
            (Self::Unit, false) => 2.5,
        }
    }
}

/// A moving object's intensity after `seconds` more of approaching `target`.
pub fn approach_intensity(current: f32, target: f32, seconds: f32) -> f32 {
    let step = INTENSITY_RATE * seconds.max(0.0);
    target.max(current - step).min(current + step)
}

/// The ambient and the main directional light of one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lighting {
    /// The light that reaches every vertex.
    pub ambient: Vec3,
    /// The sun, or what stands in for it indoors.
    pub key: Directional,
}

impl Lighting {
    /// The lighting under the sky, with a [`Receiver::intensity`].
    #[inline]
    pub fn outdoors(sun: &Sun, intensity: f32) -> Self {
        Self {
            ambient: sun.ambient,
            key: Directional { direction: sun.direction, color: sun.diffuse * intensity },
        }
    }

    /// The lighting in a room. `color` is a doodad's MODD colour, or the MOCV of the floor under a unit.
    pub fn indoors(color: Rgb8, receiver: Receiver) -> Self {
        let key = Directional {
            direction: INDOOR_DIRECTION,
            color: indoor_directional(color, receiver).to_vec3(),
        };
        Self { ambient: indoor_ambient(color).to_vec3(), key }
    }

    /// Moves indoor light towards the sun's by the alpha of the floor, as near a doorway.
    pub fn towards_daylight(self, sun: &Sun, floor_alpha: u8) -> Self {
        if floor_alpha == 0 {
            return self;
        }
        let alpha = f32::from(floor_alpha);
        let share = if floor_alpha == u8::MAX { 1.0 } else { alpha / 256.0 };
        let direction = unit(self.key.direction.lerp(sun.direction, alpha / 255.0));
        let key = Directional { direction, color: self.key.color.lerp(sun.diffuse, share) };
        Self { ambient: self.ambient.lerp(sun.ambient, share), key }
    }

    /// The light at a vertex, before point lights are added and [`tint::lit`](crate::tint::lit)
    /// clamps it.
    #[inline]
    pub fn light(&self, normal: Vec3, view_axis: Vec3) -> Vec3 {
        self.ambient + self.key.light(normal, view_axis)
    }
}

/// The ambient light of a room's colour: dimmed until its largest channel is 96.
pub fn indoor_ambient(color: Rgb8) -> Rgb8 {
    let largest = largest_channel(color);
    if largest <= 96 {
        return color;
    }
    let scale = libm::rintf(96.0 * 255.0 / largest as f32 - 0.5) as u32;
    color.map(|c| ((u32::from(c) * scale + 255) >> 8) as u8)
}

/// The directional light of a room's colour: brightened until its largest channel is 112 or 168.
pub fn indoor_directional(color: Rgb8, receiver: Receiver) -> Rgb8 {
    let least = match receiver {
        Receiver::Doodad => 112,
        Receiver::Unit => 168,
    };
    let largest = largest_channel(color);
    if largest >= least || largest == 0 {
        color
    } else {
        color.map(|c| (u32::from(c) * least / largest) as u8)
    }
}

fn largest_channel(color: Rgb8) -> u32 {
    color.r.max(color.g).max(color.b).into()
}
