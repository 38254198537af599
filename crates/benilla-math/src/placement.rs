//! Where a tile, or a map that is one building, puts its models.

use glam::{Affine3A, DVec3, Quat, Vec3};

use crate::grid::HALF_EXTENT;

/// What a stored position counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The map's corner, for placements in a tile.
    MapCorner,
    /// The world's origin, for the one WMO of a map with no terrain.
    World,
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
}

/// The rotation of three stored angles in degrees.
pub fn rotation(degrees: Vec3) -> Quat {
    Quat::from_rotation_z((degrees.y + 180.0).to_radians())
        * Quat::from_rotation_y(degrees.x.to_radians())
        * Quat::from_rotation_x(degrees.z.to_radians())
}

/// The scale that MDDF stores in 1024ths.
pub fn doodad_scale(stored: u16) -> f32 {
    f32::from(stored) / 1024.0
}
