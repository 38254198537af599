//! Culling for what is placed around the eye.

use benilla_frame::Size;
use glam::{BVec4A, Mat3A, Vec3, Vec3A, Vec4};

use crate::camera::Camera;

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

    /// The depths of four points, given as their x, y and z, and which of them are in view.
    #[inline]
    pub(super) fn depths_of_four(&self, [x, y, z]: [Vec4; 3]) -> (Vec4, BVec4A) {
        let Mat3A { x_axis, y_axis, z_axis } = self.to_view;
        let along = |axis: usize| x * x_axis[axis] + y * y_axis[axis] + z * z_axis[axis];
        (along(2), along(0).abs().max(along(1).abs()).cmple(along(2)))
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
