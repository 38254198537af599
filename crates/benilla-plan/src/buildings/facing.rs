//! Finds the triangles of a group that face away from the eye, wherever on its side of the group
//! that is.
//!
//! A device drops such a triangle only after it has shaded its vertices, and about two in five of a
//! distant house's are such.

use benilla_scene::Bounds;
use glam::Vec3;

/// How far from a group a side reaches, in the building's units. Since it ends, a normal that
/// rounding has tilted a little towards it makes no triangle face it.
const REACH: f32 = 4000.0;
/// A triangle faces away only if the eye is at least this far behind its plane.
const MARGIN: f32 = 0.05;

/// One of the 27 regions into which the planes of a group's box cut the space around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Side(
    /// For each axis, 0 below the box, 1 within its extent, and 2 above it.
    [u8; 3],
);

impl Side {
    pub const COUNT: usize = 27;

    /// The side of a box that the eye is on, unless it is out of reach.
    pub fn of(eye: Vec3, bounds: Bounds) -> Option<Self> {
        let is_in_reach = eye.clamp(bounds.min - REACH, bounds.max + REACH) == eye;
        let along = |axis: usize| {
            u8::from(eye[axis] >= bounds.min[axis]) + u8::from(eye[axis] > bounds.max[axis])
        };
        is_in_reach.then(|| Self([0, 1, 2].map(along)))
    }

    /// A number below [`COUNT`](Self::COUNT).
    pub fn number(self) -> usize {
        self.0.iter().fold(0, |number, &along| 3 * number + usize::from(along))
    }

    /// The box of all the eyes on this side of `bounds`.
    pub fn eyes(self, bounds: Bounds) -> Bounds {
        let planes = [bounds.min - REACH, bounds.min, bounds.max, bounds.max + REACH];
        let corner = |step: u8| {
            Vec3::from([0, 1, 2].map(|axis| planes[usize::from(self.0[axis] + step)][axis]))
        };
        Bounds { min: corner(0), max: corner(1) }
    }
}

/// Whether every one of `eyes` sees the back of a triangle.
#[inline]
pub(super) fn faces_away([a, b, c]: [Vec3; 3], eyes: Bounds) -> bool {
    let normal = (b - a).cross(c - a);
    let most_in_front = Vec3::select(normal.cmpgt(Vec3::ZERO), eyes.max, eyes.min);
    normal.dot(most_in_front - a) < -MARGIN * normal.length()
}

#[cfg(test)]
mod tests {
    use benilla_math::random::Rng;

    use super::*;

    #[test]
    fn a_triangle_that_faces_away_from_a_side_does_so_from_each_eye_on_it() {
        let bounds = Bounds::around(Vec3::new(5.0, -3.0, 1.0), 4.0);
        let mut rng = Rng::new(1);
        let mut point = |reach: f32| Vec3::from([(); 3].map(|()| rng.range(-reach, reach)));
        let mut dropped = 0;
        for _ in 0..20_000 {
            let eye = bounds.center() + point(12.0);
            let [a, b, c] = [(); 3].map(|()| bounds.center() + point(4.0));
            if faces_away([a, b, c], Side::of(eye, bounds).unwrap().eyes(bounds)) {
                assert!((b - a).cross(c - a).dot(eye - a) < 0.0);
                dropped += 1;
            }
        }
        assert!(dropped > 1000, "{dropped}");
        assert_eq!(Side::of(Vec3::X * 1e5, bounds), None);
    }
}
