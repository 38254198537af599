//! Stars for a sky that has no model of them.

use std::f32::consts::TAU;

use benilla_math::color::Rgb8;
use benilla_math::random::Rng;
use glam::{Vec2, Vec3};

const STAR_COUNT: usize = 700;
const COLD_COLOR: Vec3 = Vec3::new(0.8, 0.88, 1.0);
const WARM_COLOR: Vec3 = Vec3::new(1.0, 0.96, 0.88);

/// A star that was generated from a view's seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Star {
    /// The unit vector from the eye to the star.
    pub direction: Vec3,
    /// The star's width, in radians.
    pub size: f32,
    /// The star's opacity at midnight, from 0 to 1.
    pub brightness: f32,
    /// The star's colour.
    pub color: Rgb8,
}

/// Scatters stars evenly above the horizon. Few are bright, and the lowest are dimmed.
pub(super) fn generate(mut rng: Rng) -> Vec<Star> {
    (0..STAR_COUNT).map(|_| star(&mut rng)).collect()
}

fn star(rng: &mut Rng) -> Star {
    let height = rng.range(0.02, 1.0);
    let prominence = rng.unit().powi(4);
    let heading = Vec2::from_angle(rng.range(0.0, TAU));
    let warmth = rng.unit();
    Star {
        direction: (heading * (1.0 - height * height).sqrt()).extend(height),
        size: 0.003 + 0.005 * prominence,
        brightness: (0.3 + 1.2 * prominence).min(1.0) * (height * 8.0).min(1.0),
        color: Rgb8::from_vec3(COLD_COLOR.lerp(WARM_COLOR, warmth)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brighter_star_is_larger_and_none_is_too_small_to_see() {
        let mut stars = generate(Rng::new(1));
        assert!(stars.iter().all(|star| (0.003..=0.008).contains(&star.size)));
        // Lower stars are dimmed by their height too.
        stars.retain(|star| star.direction.z > 0.2);
        stars.sort_by(|a, b| a.size.total_cmp(&b.size).then(a.brightness.total_cmp(&b.brightness)));
        assert!(stars.is_sorted_by_key(|star| star.brightness));
    }
}
