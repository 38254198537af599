//! The volume that a camera sees, for culling.

use glam::{Mat4, Vec3, Vec3A, Vec4};

use crate::bounds::Bounds;

/// The six planes around a view. Its tests may pass what is just outside, and never fail what is
/// inside.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    eye: Vec3A,
    /// The planes, four to a matrix. A matrix times a point gives the point's four distances.
    planes: [Mat4; 2],
    /// The absolute values of `planes`, which take half a box's size to its reach along each normal.
    extents: [Mat4; 2],
}

impl Frustum {
    /// Covers the rounding of positions at the map's edge, in yards.
    const SLACK: f32 = 0.02;

    /// Each plane is its inward unit normal, and then its distance, for positions less `eye`.
    pub(crate) fn new(eye: Vec3A, sides: [Vec4; 4], near: Vec4, far: Vec4) -> Self {
        let as_rows = |[a, b, c, d]: [Vec4; 4]| Mat4::from_cols(a, b, c, d).transpose();
        let planes = [as_rows(sides), as_rows([near, far, near, far])];
        Self { eye, planes, extents: planes.map(|matrix| matrix.abs()) }
    }

    /// Whether some of a box in the world may be in view.
    #[inline]
    pub fn sees(&self, bounds: Bounds) -> bool {
        let min = Vec3A::from(bounds.min);
        let max = Vec3A::from(bounds.max);
        let center = (min + max) * 0.5 - self.eye;
        let half = max * 0.5 - min * 0.5;
        // For each of four planes, the distance of the corner that is farthest inside it.
        let distances = |matrix: usize| {
            let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = self.extents[matrix];
            self.planes[matrix] * center.extend(1.0) + x * half.x + y * half.y + z * half.z
        };
        min.cmple(max).all()
            && distances(0).min(distances(1)).cmpge(Vec4::splat(-Self::SLACK)).all()
    }

    /// Whether some of a sphere in the world may be in view.
    #[inline]
    pub fn sees_sphere(&self, center: Vec3, radius: f32) -> bool {
        let center = (Vec3A::from(center) - self.eye).extend(1.0);
        let distances = (self.planes[0] * center).min(self.planes[1] * center);
        distances.cmpge(Vec4::splat(-radius - Self::SLACK)).all()
    }
}
