//! Portals: the openings between a building's groups, and how much of the screen shows through one.
//!
//! Points are in the building's model space.
//!
//! ```
//! use benilla_math::glam::{Vec3, vec2, vec3, vec4};
//! use benilla_math::portal::Opening;
//!
//! // A door 4 yards ahead of an eye that looks along x, with a field of view of 90°.
//! let corners = [vec3(4.0, 1.0, -1.0), vec3(4.0, -1.0, -1.0), vec3(4.0, -1.0, 2.0), vec3(4.0, 1.0, 2.0)];
//! let door = Opening { corners: &corners, plane: vec4(-1.0, 0.0, 0.0, 4.0) };
//! let rect = door.screen_rect(Vec3::ZERO, |point| vec3(-point.y, point.z, point.x)).unwrap();
//! assert_eq!((rect.min, rect.max), (vec2(-0.25, -0.25), vec2(0.25, 0.5)));
//! ```

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::color::sat;

/// How far below the eye its group is looked for, in yards.
pub const EYE_REACH: f32 = 1760.0;
/// How far below a unit's feet its room is looked for, in yards.
pub const UNIT_REACH: f32 = 1000.0;
/// A portal wins over a solid face that is nearer by no more than this.
pub const PORTAL_TIE: f32 = 0.0001;
/// The most portals that a flood passes through in a row.
pub const MAX_DEPTH: u32 = 10;
/// A flood stops at a rectangle that is narrower or lower than this.
pub const MIN_VISIT_SIZE: f32 = 0.001;
/// The outside world does not show through a window that is narrower or lower than this.
pub const MIN_WINDOW_SIZE: f32 = 0.02;

/// An eye this near a portal's plane, and inside its polygon, sees through it with the whole screen.
const IN_PLANE: f32 = 0.01;
/// A portal whose normal has less than this along a ray is parallel to it.
const PARALLEL: f32 = 0.0001;
/// A ray that is parallel to a portal hits it, if it starts this near to its plane.
const PARALLEL_REACH: f32 = 0.1;
/// A corner whose clip w is nearer to zero than this is divided by [`TINY_W`].
const MIN_W: f32 = 0.001;
const TINY_W: f32 = 0.00001;

/// Whether a group with these header flags is seen from outside without any portal.
pub const fn is_exterior(group_flags: u32) -> bool {
    group_flags & 0x8 != 0
}

/// Whether a group with these header flags is drawn whenever its box is in view.
pub const fn ignores_portals(group_flags: u32) -> bool {
    group_flags & 0x1_0000 != 0
}

/// Whether the weather is drawn while a group with these header flags is visible.
pub const fn shows_weather(group_flags: u32) -> bool {
    group_flags & 0x148 != 0
}

/// Whether a triangle with these MOPY flags is solid: a floor or a wall, and not a detail.
pub const fn is_solid(face_flags: u8) -> bool {
    face_flags & 0x04 == 0
}

/// Whether a triangle with these MOPY flags stops the camera. A detail may, and a solid one may not.
pub const fn stops_camera(face_flags: u8) -> bool {
    face_flags & 0x02 == 0
}

/// How far a room's fog moves towards a record whose centre is `distance` yards from the eye, and
/// within its `outer` radius.
///
/// ```
/// approx::assert_abs_diff_eq!(benilla_math::portal::fog_weight(1.0, 0.0, 3.3611), 0.70248, epsilon = 1e-5);
/// ```
pub fn fog_weight(distance: f32, inner: f32, outer: f32) -> f32 {
    if inner == outer { 1.0 } else { sat(1.0 - (distance - inner) / (outer - inner)) }
}

/// A part of the screen, which runs from −1 to 1 rightwards and upwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScreenRect {
    /// The bottom left corner.
    pub min: Vec2,
    /// The top right corner.
    pub max: Vec2,
}

impl ScreenRect {
    /// The whole screen.
    pub const FULL: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };
    /// The rectangle that adds nothing to a union.
    const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    /// The part that two rectangles share.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The rectangle around two others.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether all of `other` is in this rectangle.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether both the width and the height are at least `size`.
    pub fn is_at_least(self, size: f32) -> bool {
        (self.max - self.min).cmpge(Vec2::splat(size)).all()
    }
}

/// A portal's polygon, as one of its two groups has it.
#[derive(Clone, Copy, Debug)]
pub struct Opening<'a> {
    /// The corners, in order around the polygon.
    pub corners: &'a [Vec3],
    /// The unit normal n and then w, such that n·x + w is positive on that group's side.
    pub plane: Vec4,
}

impl Opening<'_> {
    /// How far a point is on the group's side of the plane. It is negative beyond the portal.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.plane.dot(point.extend(1.0))
    }

    /// Whether a point near the plane is inside the polygon, seen along the normal's largest axis.
    pub fn contains(&self, point: Vec3) -> bool {
        let dropped_axis = self.plane.truncate().abs().max_position();
        surrounds_origin(self.corners, |corner| match dropped_axis {
            0 => (corner - point).yz(),
            1 => (corner - point).zx(),
            _ => (corner - point).xy(),
        })
    }

    /// How many times `direction` a ray from `eye` goes before it hits the polygon.
    ///
    /// A ray that runs along the plane hits at once, if the eye stands in the opening.
    pub fn hit(&self, eye: Vec3, direction: Vec3) -> Option<f32> {
        let approach = -self.plane.truncate().dot(direction);
        if approach.abs() < PARALLEL {
            let stands_in_it = self.distance(eye).abs() <= PARALLEL_REACH && self.contains(eye);
            return stands_in_it.then_some(0.0);
        }
        let along = self.distance(eye) / approach;
        (along >= 0.0 && self.contains(eye + direction * along)).then_some(along)
    }

    /// The part of the screen in which `eye` sees through the portal, out of its group.
    ///
    /// `to_clip` gives a point's clip x, y and w. There is no rectangle if the eye is beyond the
    /// portal, or if the polygon is off the screen. The near plane cuts nothing.
    pub fn screen_rect(&self, eye: Vec3, to_clip: impl Fn(Vec3) -> Vec3) -> Option<ScreenRect> {
        let distance = self.distance(eye);
        if distance < 0.0 {
            return None;
        }
        if distance <= IN_PLANE && self.contains(eye) {
            return Some(ScreenRect::FULL);
        }
        let mut clipper = SideClipper::new();
        for &corner in self.corners {
            clipper.add_corner(0, to_clip(corner));
        }
        clipper.finish()
    }
}

/// Whether a polygon holds the origin once `flatten` has put its corners in a plane.
///
/// It counts the edges that a ray crosses, so the polygon need not be convex.
pub(crate) fn surrounds_origin(corners: &[Vec3], flatten: impl Fn(Vec3) -> Vec2) -> bool {
    let mut is_inside = false;
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let from = flatten(from);
        let to = flatten(to);
        let straddles = (from.y > 0.0) != (to.y > 0.0);
        is_inside ^= straddles && (from.perp_dot(to) > 0.0) == (to.y > from.y);
    }
    is_inside
}

/// The inward normals of the view's four sides, for points that are a clip x, y and w.
const SIDES: [Vec3; 4] = [
    Vec3::new(1.0, 0.0, 1.0),
    Vec3::new(-1.0, 0.0, 1.0),
    Vec3::new(0.0, 1.0, 1.0),
    Vec3::new(0.0, -1.0, 1.0),
];

/// Clips a polygon to the view's sides, and bounds what is left on the screen.
///
/// This is Sutherland and Hodgman's pipeline: each side hands its corners straight to the next, so
/// a polygon of any size needs no buffer.
struct SideClipper {
    /// The first and the latest corner that each side has been given.
    first: [Option<Vec3>; 4],
    latest: [Option<Vec3>; 4],
    corner_count: usize,
    rect: ScreenRect,
}

impl SideClipper {
    fn new() -> Self {
        Self { first: [None; 4], latest: [None; 4], corner_count: 0, rect: ScreenRect::EMPTY }
    }

    fn add_corner(&mut self, side: usize, corner: Vec3) {
        let Some(normal) = SIDES.get(side) else {
            let w = if corner.z.abs() < MIN_W { TINY_W } else { corner.z };
            let point = corner.truncate() / w;
            self.rect = self.rect.union(ScreenRect { min: point, max: point });
            self.corner_count += 1;
            return;
        };
        match self.latest[side].replace(corner) {
            Some(previous) => self.add_crossing(side, previous, corner),
            None => self.first[side] = Some(corner),
        }
        if normal.dot(corner) >= 0.0 {
            self.add_corner(side + 1, corner);
        }
    }

    /// Hands on the point at which an edge crosses a side, if it does.
    fn add_crossing(&mut self, side: usize, from: Vec3, to: Vec3) {
        let from_distance = SIDES[side].dot(from);
        let to_distance = SIDES[side].dot(to);
        if (from_distance >= 0.0) != (to_distance >= 0.0) {
            self.add_corner(side + 1, from.lerp(to, from_distance / (from_distance - to_distance)));
        }
    }

    fn finish(mut self) -> Option<ScreenRect> {
        for side in 0..SIDES.len() {
            if let (Some(last), Some(first)) = (self.latest[side], self.first[side]) {
                self.add_crossing(side, last, first);
            }
        }
        (self.corner_count >= 3).then_some(self.rect)
    }
}
