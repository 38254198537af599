//! Where a tile, or a map that is one building, puts its models.

use glam::{Affine3A, DVec3, EulerRot, Mat3A, Quat, Vec3};

use crate::grid::HALF_EXTENT;

/// What a stored position counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The map's corner, for placements in a tile.
    MapCorner,
    /// The world's origin, for the one WMO of a map with no terrain.
    World,
}

/// A placement's position, angles and scale, as MDDF and MODF have them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredTransform {
    /// The position, in the file's axes.
    pub position: Vec3,
    /// The three angles, in degrees.
    pub degrees: Vec3,
    /// The scale. MDDF keeps it as [`stored_scale`], and a WMO's is always 1.
    pub scale: f32,
}

impl Origin {
    /// The world position of a point that is stored in the axes of MDDF and MODF.
    pub fn position(self, stored: Vec3) -> DVec3 {
        let origin = if self == Self::MapCorner { HALF_EXTENT } else { 0.0 };
        let p = stored.as_dvec3();
        DVec3::new(origin - p.z, origin - p.x, p.y)
    }

    /// The least and the greatest world corner of a MODF box.
    pub fn bounds(self, stored_min: Vec3, stored_max: Vec3) -> [DVec3; 2] {
        let a = self.position(stored_min);
        let b = self.position(stored_max);
        [a.min(b), a.max(b)]
    }

    /// The transform from model space to the world, for a stored position and angles in degrees.
    pub fn transform(self, stored: Vec3, degrees: Vec3, scale: f32) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            rotation(degrees),
            self.position(stored).as_vec3(),
        )
    }

    /// A point of the world in the axes of MDDF and MODF: the inverse of [`position`](Self::position).
    pub fn stored_position(self, world: DVec3) -> Vec3 {
        let origin = self.position(Vec3::ZERO);
        DVec3::new(origin.y - world.y, world.z, origin.x - world.x).as_vec3()
    }

    /// What a file would store for a transform: the inverse of [`transform`](Self::transform).
    ///
    /// A file can hold only a rotation and one positive scale. For a transform that is stretched,
    /// sheared, mirrored or flat, there is nothing to store.
    ///
    /// ```
    /// use benilla_math::{glam::vec3, placement::Origin};
    ///
    /// let placed = Origin::MapCorner.transform(vec3(17000.0, 80.0, 26000.0), vec3(10.0, 30.0, 20.0), 1.5);
    /// let stored = Origin::MapCorner.stored(&placed).unwrap();
    /// assert!(stored.degrees.abs_diff_eq(vec3(10.0, 30.0, 20.0), 1e-3));
    /// ```
    pub fn stored(self, transform: &Affine3A) -> Option<StoredTransform> {
        let scale = transform.matrix3.x_axis.length();
        let axes = transform.matrix3 / scale;
        let is_rotation = (axes.transpose() * axes).abs_diff_eq(Mat3A::IDENTITY, 1e-3)
            && axes.determinant() > 0.0;
        (is_rotation && transform.is_finite()).then(|| StoredTransform {
            position: self.stored_position(transform.translation.as_dvec3()),
            degrees: angles(Quat::from_mat3a(&axes).normalize()),
            scale,
        })
    }
}

/// The rotation of three stored angles in degrees.
pub fn rotation(degrees: Vec3) -> Quat {
    Quat::from_rotation_z((degrees.y + 180.0).to_radians())
        * Quat::from_rotation_y(degrees.x.to_radians())
        * Quat::from_rotation_x(degrees.z.to_radians())
}

/// Three stored angles that give a [`rotation`]. The first is within ±90°, the second from 0° to
/// 360°, and the third within ±180°, so they may differ from those that it was made of.
pub fn angles(rotation: Quat) -> Vec3 {
    // Near a pitch of 90° the other two angles need more precision than an `f32` has.
    let (yaw, pitch, roll) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    DVec3::new(pitch.to_degrees(), yaw.to_degrees() + 180.0, roll.to_degrees()).as_vec3()
}

/// The scale that MDDF stores in 1024ths.
pub fn doodad_scale(stored: u16) -> f32 {
    f32::from(stored) / 1024.0
}

/// The nearest scale that MDDF can store: the inverse of [`doodad_scale`].
pub fn stored_scale(scale: f32) -> u16 {
    libm::roundf(scale * 1024.0) as u16
}
