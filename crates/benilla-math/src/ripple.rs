//! The ripples and wakes that a unit makes while it wades or swims.
//!
//! ```
//! use benilla_math::ripple::{Activity, Wading};
//!
//! // A unit 2 yards tall stands in a yard of water.
//! let wading = Wading::new(2.0, 1.0, 1.0, Activity::Still).unwrap();
//! let ripple = wading.ripple([0.5; 3]);
//! assert!(ripple.radius(0.5) > ripple.radius(0.0));
//! assert_eq!(ripple.alpha(ripple.life), 0.0);
//! ```

use glam::Vec2;

use crate::color::sat;

/// How many ripples the player can have at once. A new one replaces the oldest.
pub const PLAYER_RIPPLES: usize = 32;
/// How many ripples all other units share.
pub const SHARED_RIPPLES: usize = 96;
/// No ripple lives longer than this, in seconds.
pub const LONGEST_LIFE: f32 = 0.7;

/// A faster unit makes the wake of this speed, in yards a second.
const GREATEST_SPEED: f32 = 20.0;
/// The share of its life after which a ripple is brightest.
const PEAK_AT: f32 = 0.4;

/// What a unit in a liquid is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// It stands still, and makes small, slow rings.
    Still,
    /// It turns on the spot, and makes full rings.
    Turning,
    /// It moves at this speed, which is above 0 yards a second, and leaves a wake.
    Moving(f32),
}

/// Which texture a ripple has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RippleShape {
    /// A ring, which is turned at random.
    Ring,
    /// A bow wave, whose top points where the unit was going.
    Wake,
}

/// A unit that is near enough to a liquid's surface to disturb it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wading {
    activity: Activity,
    scale: f32,
    /// 1 in the shallows, falling to ½ at the greatest depth.
    strength: f32,
}

impl Wading {
    /// A unit whose collision `height` and model `scale` are these, with its feet `depth` yards
    /// under the surface. It is `None` if the unit is dry, or too deep.
    pub fn new(height: f32, scale: f32, depth: f32, activity: Activity) -> Option<Self> {
        let greatest_depth = (2.0 * height).max(1.0);
        let strength = (1.5 - depth / greatest_depth).min(1.0);
        (0.0 < depth && depth < greatest_depth).then_some(Self { activity, scale, strength })
    }

    /// A new ripple, from three uniform random numbers in [0, 1).
    pub fn ripple(&self, [size, growth, life]: [f32; 3]) -> Ripple {
        let full = Ripple {
            shape: RippleShape::Ring,
            first_radius: self.strength * (self.scale * (0.9 + 0.2 * size)).clamp(1.0, 5.0) / 3.0,
            growth: 1.0 + growth / 2.0,
            peak: self.strength,
            life: self.strength * (0.6 + 0.1 * life),
        };
        match self.activity {
            Activity::Turning => full,
            Activity::Still => Ripple {
                first_radius: 0.6 * full.first_radius,
                growth: 0.25 * full.growth,
                peak: 0.8 * full.peak,
                ..full
            },
            Activity::Moving(speed) => {
                let growth = full.growth * speed.min(GREATEST_SPEED) / 2.5;
                Ripple { shape: RippleShape::Wake, growth, ..full }
            }
        }
    }

    /// The seconds from one ripple to the next, from a uniform random number in [0, 1).
    pub fn interval(&self, random: f32) -> f32 {
        match self.activity {
            Activity::Still | Activity::Turning => 0.4 + 0.05 * random,
            Activity::Moving(speed) => 0.625 * self.strength / speed.min(GREATEST_SPEED),
        }
    }
}

/// Whether a unit of this collision `height` splashes as its feet go from one depth to another. It
/// then makes the ripple of a [turning](Activity::Turning) unit at once.
pub fn splashes(height: f32, depth_before: f32, depth: f32) -> bool {
    (depth_before > 0.4 * height) != (depth > 0.4 * height)
}

/// One ring or wake. It grows and fades where it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ripple {
    /// Which texture it has.
    pub shape: RippleShape,
    /// Its radius at first, in yards.
    pub first_radius: f32,
    /// The yards that its radius gains in a second.
    pub growth: f32,
    /// Its greatest alpha.
    pub peak: f32,
    /// How long it lasts, in seconds.
    pub life: f32,
}

impl Ripple {
    /// Half the width of its texture on the surface, at `age` seconds.
    pub fn radius(&self, age: f32) -> f32 {
        self.first_radius + self.growth * age
    }

    /// Its alpha at `age` seconds, for the alpha-add blend.
    pub fn alpha(&self, age: f32) -> f32 {
        let progress = age / self.life;
        self.peak * sat((progress / PEAK_AT).min((1.0 - progress) / (1.0 - PEAK_AT)))
    }
}

/// The texture coordinates at a level `offset` from the middle of a ripple. `ahead` is the unit
/// vector to the texture's top.
#[inline]
pub fn uv(offset: Vec2, ahead: Vec2, radius: f32) -> Vec2 {
    0.5 + Vec2::new(offset.dot(ahead.perp()), -offset.dot(ahead)) / (2.0 * radius)
}
