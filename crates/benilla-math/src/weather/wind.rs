//! The direction of the wind.

use glam::{Vec2, Vec3};

/// Where the wind blows, in radians from +y towards +x.
const WIND_HEADING: f32 = -1.57;

/// The level unit vector that is `angle` radians off the wind's.
pub(super) fn downwind(angle: f32) -> Vec2 {
    libm::sincosf(WIND_HEADING + angle).into()
}

/// The velocity of mist or sand, as (ahead, left, up). `aside` is a random number in [−½, ½).
pub(super) fn gust(speed: f32, rise: f32, aside: f32) -> Vec3 {
    (downwind(0.349 * aside) * speed).extend(rise)
}
