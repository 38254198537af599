//! The fog inside a building.

use super::round::mix_in_256ths;
use crate::{color::Rgb8, fog::Fog};

const WEIGHT_PER_SECOND: f32 = 0.25;

/// The interior weight `seconds` later. It runs up to 1 while the eye is `inside`, else down to 0.
///
/// ```
/// assert_eq!(benilla_math::daylight::interior_weight(0.0, true, 2.0), 0.5);
/// assert_eq!(benilla_math::daylight::interior_weight(0.5, false, 9.0), 0.0);
/// ```
pub fn interior_weight(weight: f32, inside: bool, seconds: f32) -> f32 {
    let rate = if inside { WEIGHT_PER_SECOND } else { -WEIGHT_PER_SECOND };
    (weight + rate * seconds).clamp(0.0, 1.0)
}

/// The fog of a building's batches: the scene's, moved towards the building's own by `weight`.
///
/// ```
/// use benilla_math::{daylight::interior_fog, fog::Fog, glam::Vec3};
///
/// let scene = Fog { color: Vec3::ZERO, start: 100.0, end: 500.0 };
/// let room = Fog { color: Vec3::ONE, start: 0.0, end: 100.0 };
/// let half = Fog { color: Vec3::splat(126.0 / 255.0), start: 50.0, end: 300.0 };
/// assert_eq!(interior_fog(scene, room, 0.5), half);
/// ```
pub fn interior_fog(scene: Fog, building: Fog, weight: f32) -> Fog {
    let [from, to] = [scene.color, building.color].map(Rgb8::from_vec3);
    // In this form a weight of 1 gives the building's depths, however far the scene's fog is.
    let mix = |scene: f32, building: f32| scene * (1.0 - weight) + building * weight;
    Fog {
        color: mix_in_256ths(from, to, weight.into()).to_vec3(),
        start: mix(scene.start, building.start),
        end: mix(scene.end, building.end),
    }
}
