//! Moving a vertex by its bones.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::color::from_byte;
use crate::light::unit;

/// An affine transform as three rows of four floats: an entry of a bone palette.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rows {
    /// The row that gives x.
    pub x: Vec4,
    /// The row that gives y.
    pub y: Vec4,
    /// The row that gives z.
    pub z: Vec4,
}

impl Rows {
    /// The transform that moves nothing.
    pub const IDENTITY: Self = Self { x: Vec4::X, y: Vec4::Y, z: Vec4::Z };

    /// Transforms a point.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.apply(point.extend(1.0))
    }

    /// Transforms a normal, and normalises it. A zero normal stays zero.
    #[inline]
    pub fn normal(&self, normal: Vec3) -> Vec3 {
        unit(self.apply(normal.extend(0.0)))
    }

    #[inline]
    fn apply(&self, vector: Vec4) -> Vec3 {
        Vec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }
}

impl From<Affine3A> for Rows {
    #[inline]
    fn from(transform: Affine3A) -> Self {
        let rows = Mat4::from(transform).transpose();
        Self { x: rows.x_axis, y: rows.y_axis, z: rows.z_axis }
    }
}

/// The transform of a vertex. `bone(i)` is the palette entry of its `i`th bone, from 0 to 3.
///
/// The sum stops at the first zero weight, and is not renormalised.
#[inline]
pub fn skin(weights: [u8; 4], mut bone: impl FnMut(usize) -> Rows) -> Rows {
    let mut sum = Rows::zeroed();
    for (i, weight) in weights.into_iter().take_while(|&weight| weight != 0).enumerate() {
        let rows = bone(i);
        let weight = from_byte(weight);
        sum = Rows {
            x: sum.x + rows.x * weight,
            y: sum.y + rows.y * weight,
            z: sum.z + rows.z * weight,
        };
    }
    sum
}
