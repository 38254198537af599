//! Culling for what is placed around the eye.

use benilla_frame::Size;
use glam::{BVec4A, Mat3A, Vec3, Vec3A};

use crate::camera::Camera;
use crate::simulation::lanes::Vec3x4;

/// The four sides of a perspective view, with no near or far plane. It tests offsets from the eye.
#[derive(Clone, Copy, Debug)]
pub struct ViewCone {
    /// The unit vector towards the picture's right edge.
    pub right: Vec3,
    /// The unit vector towards the picture's top edge.
    pub up: Vec3,
    /// The unit vector along the view axis.
    pub forward: Vec3,
    /// The height of a pixel at a depth of one yard.
    pub pixel_size: f32,
    /// Takes an offset to (x, y, depth), scaled so that |x| or |y| equals the depth on a side.
    to_view: Mat3A,
    /// How far |x| and |y| may pass the depth, for each yard of a sphere's radius.
    radius_scale: Vec3A,
}

impl ViewCone {
    pub(super) fn new(camera: &Camera, size: Size) -> Self {
        let [right, up, forward] = camera.axes();
        let half = camera.half_view(size);
        let rows = [right / half.x, up / half.y, forward].map(Vec3A::from);
        Self {
            right,
            up,
            forward,
            pixel_size: 2.0 * half.y / size.height as f32,
            to_view: Mat3A::from_cols(rows[0], rows[1], rows[2]).transpose(),
            radius_scale: Vec3A::new(half.x.recip().hypot(1.0), half.y.recip().hypot(1.0), 0.0),
        }
    }

    /// The depth of a sphere's centre, if the sphere may show.
    #[inline]
    pub fn visible_depth(&self, center: Vec3A, radius: f32) -> Option<f32> {
        const X_AND_Y: u32 = 0b11;
        let view = self.to_view * center;
        let within = (view.abs() - self.radius_scale * radius).cmple(Vec3A::splat(view.z));
        (within.bitmask() & X_AND_Y == X_AND_Y).then_some(view.z)
    }

    /// Whether a sphere may show.
    #[inline]
    pub fn sees(&self, center: Vec3A, radius: f32) -> bool {
        self.visible_depth(center, radius).is_some()
    }

    /// The same cone, for four points at a time.
    pub(super) fn widen(&self) -> WideCone {
        let rows = [0, 1, 2].map(|row| Vec3x4::splat(self.to_view.row(row).into()));
        WideCone { rows, radius_scale: self.radius_scale }
    }

    /// A point's outcode: a bit for each side that it lies beyond. A triangle cannot show if its
    /// corners share a bit.
    #[inline]
    pub fn outcode(&self, point: Vec3) -> u32 {
        let view = self.to_view * Vec3A::from(point);
        let depth = Vec3A::splat(view.z);
        view.cmpgt(depth).bitmask() | ((-view).cmpgt(depth).bitmask() << 3)
    }
}

/// A [`ViewCone`] that tests four spheres at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct WideCone {
    rows: [Vec3x4; 3],
    radius_scale: Vec3A,
}

impl WideCone {
    /// Which of the spheres may show.
    #[inline]
    pub fn sees(&self, centers: &Vec3x4, radius: f32) -> BVec4A {
        let across = centers.dot(&self.rows[0]).abs() - self.radius_scale.x * radius;
        let up = centers.dot(&self.rows[1]).abs() - self.radius_scale.y * radius;
        let depths = centers.dot(&self.rows[2]);
        across.cmple(depths) & up.cmple(depths)
    }
}
