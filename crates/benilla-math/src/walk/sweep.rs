//! Where a moving shape first touches a triangle.
//!
//! Two convex bodies are apart exactly when there is a gap between them along the normal of one of
//! their faces, or across an edge of each. A sweep finds when the last of those gaps closes.

use glam::{DVec3, dvec3};

use super::obstacles::Obstacles;
use super::shape::{TAPER, WalkerShape};

/// cos 50°. Ground is walkable if the z of its normal is at least this.
pub const WALKABLE: f64 = 0.642_788;
/// The gap that a walker keeps from every face, in yards. It covers the rounding of their corners.
pub const SKIN: f64 = 1.0 / 1024.0;

/// A face stops a motion whose direction has at least this much against its normal.
const FACING: f64 = 0.000_01;
/// A gap that changes by less than this for each yard moved counts as constant.
const PARALLEL: f64 = 1e-9;
/// An overlap of less than this many yards comes from rounding, and counts as a touch.
const SHALLOW: f64 = 8.0 * SKIN;
/// Faces that are touched within this many yards of each other are touched at once.
const TIE: f64 = 1e-5;
/// A contact on the taper has a normal whose z is above this. That of its faces is 0.476.
const TAPER_NORMAL_Z: f64 = 0.4;

/// The directions of the shape's edges.
const EDGES: [DVec3; 7] = [
    DVec3::X,
    DVec3::Y,
    DVec3::Z,
    dvec3(1.0, 1.0, TAPER),
    dvec3(1.0, -1.0, TAPER),
    dvec3(-1.0, 1.0, TAPER),
    dvec3(-1.0, -1.0, TAPER),
];
/// The directions that the shape's faces are square to.
const FACE_AXES: [DVec3; 7] = [
    DVec3::X,
    DVec3::Y,
    DVec3::Z,
    dvec3(TAPER, 0.0, 1.0),
    dvec3(-TAPER, 0.0, 1.0),
    dvec3(0.0, TAPER, 1.0),
    dvec3(0.0, -TAPER, 1.0),
];

/// Where a moving shape touches a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The yards that the shape moves until it touches.
    pub distance: f64,
    /// The normal of the plane between the two, towards the shape. It is the face's own normal,
    /// unless the shape touches an edge or a corner of the face.
    pub normal: DVec3,
    /// The normal of the face.
    pub face_normal: DVec3,
    /// The gap along `normal` before the move. It is negative if the two already overlap.
    pub gap: f64,
}

impl Contact {
    /// Whether a walker can stand on what it touches: walkable ground, or the edge of some.
    pub fn is_ground(&self) -> bool {
        let is_below = self.normal.z > TAPER_NORMAL_Z;
        self.normal.z >= WALKABLE || (is_below && self.face_normal.z >= WALKABLE)
    }

    /// Whether the taper touches an edge, which the walker can ride up.
    pub fn is_low_edge(&self) -> bool {
        self.normal.z > TAPER_NORMAL_Z && self.normal != self.face_normal
    }
}

/// The gap between the shape and a triangle along one direction.
#[derive(Clone, Copy, Debug)]
struct Gap {
    normal: DVec3,
    yards: f64,
}

impl WalkerShape {
    /// The first face that stops the shape as its feet move by `motion`.
    ///
    /// Where ground and a steep face share the edge that is touched, the answer is the ground.
    pub fn sweep(
        &self,
        obstacles: &(impl Obstacles + ?Sized),
        feet: DVec3,
        motion: DVec3,
    ) -> Option<Contact> {
        let min = feet.min(feet + motion) - dvec3(self.half_width, self.half_width, 0.0);
        let max = feet.max(feet + motion) + dvec3(self.half_width, self.half_width, self.height);
        let rank = |contact: &Contact| contact.distance - TIE * f64::from(contact.is_ground());
        let mut first: Option<Contact> = None;
        obstacles.visit_faces(min - SKIN, max + SKIN, |corners| {
            if let Some(contact) = self.sweep_triangle(corners.map(|corner| corner - feet), motion)
                && first.is_none_or(|first| rank(&contact) < rank(&first))
            {
                first = Some(contact);
            }
        });
        first
    }

    /// Where a triangle stops the shape as its feet move from the origin by `motion`.
    ///
    /// A face stops only what moves against its counter-clockwise side. One that already cuts through
    /// the shape stops it at once, unless the middle of the shape is behind it.
    pub fn sweep_triangle(&self, corners: [DVec3; 3], motion: DVec3) -> Option<Contact> {
        let [a, b, c] = corners;
        let direction = motion.try_normalize()?;
        let face_normal = (b - a).cross(c - a).try_normalize()?;
        if face_normal.dot(direction) > -FACING {
            return None;
        }
        let gap_along = |normal: DVec3| {
            let top = normal.dot(a).max(normal.dot(b)).max(normal.dot(c));
            Gap { normal, yards: -self.extent(-normal) - top }
        };
        let face = gap_along(face_normal);

        let edges = [b - a, c - b, a - c];
        let across_edges = edges.into_iter().flat_map(|edge| EDGES.map(|own| own.cross(edge)));
        let axes = [face_normal].into_iter().chain(FACE_AXES).chain(across_edges);
        let mut enters = f64::NEG_INFINITY;
        let mut leaves = f64::INFINITY;
        let mut last_to_close = face;
        let mut widest = face;
        let length = motion.length();
        for axis in axes.filter_map(DVec3::try_normalize) {
            for gap in [gap_along(axis), gap_along(-axis)] {
                let growth = gap.normal.dot(direction);
                if growth > PARALLEL {
                    leaves = leaves.min(-gap.yards / growth);
                } else if growth >= -PARALLEL && gap.yards >= 0.0 {
                    return None;
                } else if growth < -PARALLEL && gap.yards / -growth > enters {
                    enters = gap.yards / -growth;
                    last_to_close = gap;
                }
                if gap.yards > widest.yards {
                    widest = gap;
                }
            }
            if enters > length || leaves <= enters.max(0.0) {
                return None;
            }
        }

        let touched = if enters >= 0.0 {
            last_to_close
        } else if widest.yards > -SHALLOW {
            (widest.normal.dot(direction) < -PARALLEL).then_some(widest)?
        } else {
            let middle = DVec3::Z * (self.height / 2.0);
            (face_normal.dot(middle - a) > 0.0).then_some(face)?
        };
        // The seam between two triangles of one surface must not catch the shape as an edge would.
        let distance = enters.max(0.0);
        let is_on_face = face.yards + face_normal.dot(direction) * distance > -SKIN;
        let Gap { normal, yards } = if is_on_face { face } else { touched };
        Some(Contact { distance, normal, face_normal, gap: yards })
    }
}
