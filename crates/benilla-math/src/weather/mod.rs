//! Rain, snow, sand and mist: how hard they fall, how they change, and how a particle moves.

mod fall;
mod lean;
pub mod mist;
pub mod sand;
mod wind;

use core::f32::consts::TAU;

use glam::{Vec2, Vec3};

pub use self::fall::Fall;
pub use self::lean::{Lean, VELOCITY_WINDOW_MS};
use self::mist::Mist;

/// Up to this grade the sky only darkens; above it, particles fall.
const OVERCAST: f32 = 0.25;

/// The width of a raindrop's triangle, in yards.
pub const DROP_WIDTH: f32 = 0.1;
/// The length of a raindrop's tail, in yards.
pub const DROP_LENGTH: f32 = 2.0;
/// The texture coordinates of a raindrop's triangle, and within its frame of a splash's: two corners
/// at the head, and one at the end of the tail.
pub const DROP_CORNERS: [Vec2; 3] = [Vec2::Y, Vec2::ONE, Vec2::new(0.5, 0.0)];
/// A small term that keeps [`drop_corner`] finite for a drop that comes straight at the eye.
pub const END_ON: f32 = 1e-12;
/// The depths between which a raindrop fades to mid-grey, which its blend leaves unseen.
pub const DROP_FOG: [f32; 2] = [70.0, 75.0];
/// How long a splash plays, or a landed flake takes to fade, in seconds.
pub const LANDING_SECONDS: f32 = 0.25;
/// The width and the height of a splash's triangle, in yards.
pub const SPLASH_SIDE: f32 = 1.0 / 6.0;
/// A splash's texture is a square of this many frames a side. A splash plays one row, at random.
pub const SPLASH_FRAMES: u32 = 4;

/// A kind of weather.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Nothing falls.
    #[default]
    Fine,
    /// Rain.
    Rain,
    /// Snow.
    Snow,
    /// A sandstorm.
    Sand,
}

/// The weather at one moment. The default is fine.
///
/// ```
/// use benilla_math::weather::{Kind, Weather};
///
/// let rain = Weather::new(Kind::Rain, 1.0);
/// assert_eq!(rain.storm_weight(), 1.0);
/// assert!(Weather::default().toward(rain, 5.0).storm_weight() < 0.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    kind: Kind,
    grade: f32,
    density: f32,
}

impl Weather {
    /// Settled weather. `grade` is clamped to [0, 1], and is 0 for [`Kind::Fine`].
    pub fn new(kind: Kind, grade: f32) -> Self {
        let grade = if kind != Kind::Fine && grade > 0.0 { grade.min(1.0) } else { 0.0 };
        Self { kind, grade, density: grade.min(OVERCAST) }
    }

    /// The weather `seconds` after `target` replaced `self` as what the server asks for.
    ///
    /// The whole range takes ten seconds. While it clears up, what was falling goes on falling.
    #[must_use]
    pub fn toward(self, target: Self, seconds: f32) -> Self {
        let ramp = |from: f32, to: f32, scale: f32| {
            let duration = 10.0 * libm::fabsf(scale * (to - from) + 0.001);
            if seconds < duration { from + (to - from) * (seconds / duration).max(0.0) } else { to }
        };
        let grade = ramp(self.grade, target.grade, 1.0);
        let density = ramp(self.density, target.density, 4.0);
        let clearing = target.kind == Kind::Fine && grade.max(density) > 0.0;
        Self { kind: if clearing { self.kind } else { target.kind }, grade, density }
    }

    /// The kind of weather.
    pub const fn kind(self) -> Kind {
        self.kind
    }

    /// The server's measure of the weather, from 0 to 1.
    pub const fn grade(self) -> f32 {
        self.grade
    }

    /// How far light, fog and sky have moved to their storm values, from 0 to 1.
    pub fn storm_weight(self) -> f32 {
        (self.density / OVERCAST).min(1.0)
    }

    /// How hard the rain, snow or sand comes, from 0 to 1.
    pub fn intensity(self) -> f32 {
        ((self.grade - OVERCAST) / (1.0 - OVERCAST)).max(0.0)
    }

    /// The raindrops or snowflakes of this weather, if it has any.
    pub fn fall(self, quality: Quality) -> Option<Fall> {
        let x = self.intensity();
        let share = quality.share() * x;
        match self.kind {
            _ if x == 0.0 => None,
            Kind::Fine | Kind::Sand => None,
            Kind::Rain => Some(Fall {
                per_second: 35_000.0 * share,
                volume: Vec3::new(130.0, 130.0, 75.0),
                sink: [28.0 + 4.0 * x, 2.0 * x],
                drift: [8.49 * x + 0.01, 2.0 * x],
                spread: 0.05236 + 0.20944 * x,
            }),
            Kind::Snow => Some(Fall {
                per_second: 14_000.0 * share,
                volume: Vec3::new(90.0, 90.0, 60.0),
                sink: [2.0 + 3.5 * x, x],
                drift: [5.485 * x + 0.015, x],
                spread: TAU - 5.934 * x,
            }),
        }
    }

    /// The mist of this weather, if it has any.
    pub fn mist(self, quality: Quality) -> Option<Mist> {
        let x = self.intensity();
        let (rate, speed) = match self.kind {
            Kind::Fine => return None,
            Kind::Rain => (76.0 * (x - 0.5), [5.0, 1.2]),
            Kind::Snow => (96.0 * (x - 0.5), [9.0, 3.0]),
            Kind::Sand => (64.0 * x, [15.0, 4.5]),
        };
        (rate > 0.0).then(|| Mist { per_second: rate * quality.share(), speed })
    }

    /// The new [grains](sand::Grain) of sand each second.
    pub fn grains_per_second(self, quality: Quality) -> f32 {
        if self.kind == Kind::Sand { 32_000.0 * quality.share() * self.intensity() } else { 0.0 }
    }
}

/// The client's setting for the number of particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Quality {
    /// A tenth of the particles.
    Lowest,
    /// A third of the particles.
    Low,
    /// Two thirds of the particles.
    #[default]
    High,
    /// All of the particles.
    Highest,
}

impl Quality {
    fn share(self) -> f32 {
        [0.1, 0.33, 0.66, 1.0][self as usize]
    }
}

/// The offset from a drop's `head`, which is relative to the eye, to the corner of its triangle at
/// `uv`. The triangle faces the eye, and narrows along the `tail`.
///
/// ```
/// use benilla_math::glam::{Vec3, vec3};
/// use benilla_math::weather::{DROP_CORNERS, drop_corner};
///
/// let corners = DROP_CORNERS.map(|uv| drop_corner(uv, Vec3::X * 8.0, 0.05, Vec3::Z * 2.0));
/// assert_eq!(corners, [vec3(0.0, 0.05, 0.0), vec3(0.0, -0.05, 0.0), vec3(0.0, 0.0, 2.0)]);
/// ```
#[inline]
pub fn drop_corner(uv: Vec2, head: Vec3, half_width: f32, tail: Vec3) -> Vec3 {
    let across = head.cross(tail);
    let right = across * (half_width / libm::sqrtf(across.length_squared() + END_ON));
    right * (2.0 * uv.x - 1.0) + tail * (1.0 - uv.y)
}

/// The column of its texture that a splash shows, `age` seconds after the drop landed.
#[inline]
pub fn splash_column(age: f32) -> u32 {
    ((age / LANDING_SECONDS * SPLASH_FRAMES as f32) as u32).min(SPLASH_FRAMES - 1)
}

/// The side, in pixels, of a snowflake `distance` yards from the eye.
#[inline]
pub fn flake_pixels(distance: f32) -> f32 {
    (14.0 * (1.0 - distance / 50.0)).max(1.0)
}

/// The opacity of a snowflake `age` seconds old that has lain for `landed` seconds.
#[inline]
pub fn flake_alpha(age: f32, landed: f32) -> f32 {
    age.clamp(0.0, 1.0) * (1.0 - landed / LANDING_SECONDS).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    #[test]
    fn a_storm_is_half_up_after_five_seconds() {
        let weather = Weather::default().toward(Weather::new(Kind::Rain, 1.0), 5.0);
        assert_relative_eq!(weather.grade(), 0.4995, epsilon = 1e-5);
        assert_relative_eq!(weather.intensity(), 0.33267, epsilon = 1e-5);
        assert_relative_eq!(weather.storm_weight(), 0.4995, epsilon = 1e-5);
    }

    #[test]
    fn snow_goes_on_falling_while_it_clears() {
        let snow = Weather::new(Kind::Snow, 1.0);
        assert_eq!(snow.toward(Weather::default(), 1.0).kind(), Kind::Snow);
        assert_eq!(snow.toward(Weather::default(), 11.0), Weather::default());
    }

    #[test]
    fn half_intensity_gives_the_known_rate_and_speeds() {
        let fall = |kind| Weather::new(kind, 0.625).fall(Quality::High).unwrap();
        assert_relative_eq!(fall(Kind::Rain).per_second, 11_550.0, epsilon = 0.01);
        assert_eq!(fall(Kind::Snow).velocity([0.5; 3]).z, -4.0);
        assert!(
            fall(Kind::Rain).velocity([0.5; 3]).abs_diff_eq(Vec3::new(-4.755, 0.0038, -30.5), 1e-3)
        );
    }

    #[test]
    fn nothing_falls_from_a_sky_that_is_only_overcast() {
        let overcast = Weather::new(Kind::Rain, 0.25);
        assert_eq!((overcast.storm_weight(), overcast.fall(Quality::Highest)), (1.0, None));
        assert_eq!(Weather::new(Kind::Rain, f32::NAN).storm_weight(), 0.0);
    }

    #[test]
    fn a_flake_shrinks_to_one_pixel_and_fades_at_both_ends() {
        assert_relative_eq!(flake_pixels(30.0), 5.6, epsilon = 1e-5);
        assert_eq!(flake_pixels(60.0), 1.0);
        assert_eq!(
            [flake_alpha(0.5, 0.0), flake_alpha(3.0, 0.0), flake_alpha(3.0, 0.125)],
            [0.5, 1.0, 0.5]
        );
    }
}
