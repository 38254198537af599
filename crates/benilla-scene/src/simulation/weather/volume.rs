//! The space around the eye that rain or snow fills.

use benilla_math::weather::{Fall, Lean};
use glam::{Affine3A, BVec4A, Mat4, Vec2, Vec3, Vec3A, Vec4};

use crate::bounds::Bounds;
use crate::simulation::lanes::Vec3x4;

/// No particle is looked for beyond this many yards from the eye, along any axis. Rain has faded
/// out there, and a snowflake is one pixel.
const REACH: f32 = 80.0;

/// The prism that particles sweep out as they leave the top of the weather's box, while that leans
/// and moves with the player. It is cut off level with the bottom of the upright box.
pub(super) struct FallVolume {
    /// Takes an offset from the eye to the particle that is there: the x and y of its aim, its age
    /// in seconds, and its height.
    to_particle: Mat4,
    /// The first three rows of `to_particle`, for four offsets at a time.
    wide_rows: [Vec3x4; 3],
    /// The least and the greatest of the four numbers that `to_particle` gives in the volume.
    min: Vec4,
    max: Vec4,
    /// The most that each of them changes in a yard.
    gradient: Vec4,
    /// The box around the prism, as offsets from the eye.
    pub bounds: Bounds,
    /// The particles in a cubic yard.
    pub density: f32,
}

impl FallVolume {
    /// The volume of particles whose mean velocity is `velocity`.
    pub fn new(fall: &Fall, lean: Lean, velocity: Vec3) -> Self {
        let half = fall.volume / 2.0;
        let start = |aim: Vec2| lean.start(fall, aim, velocity);
        let relative_velocity = velocity - lean.velocity().extend(0.0);
        let to_offset = Affine3A::from_cols(
            ((start(Vec2::X * half.x) - start(Vec2::ZERO)) / half.x).into(),
            ((start(Vec2::Y * half.y) - start(Vec2::ZERO)) / half.y).into(),
            relative_velocity.into(),
            start(Vec2::ZERO).into(),
        );
        let mut rows = Mat4::from(to_offset.inverse()).transpose();
        rows.w_axis = Vec4::Z;

        let aims = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()];
        let tops = aims.map(|corner| start(corner * half.truncate()));
        let bottoms = tops.map(|top| top - relative_velocity * ((top.z + half.z) / velocity.z));
        let prism = Bounds::of(tops.into_iter().chain(bottoms));
        let swept_per_second =
            fall.volume.x * fall.volume.y * to_offset.matrix3.determinant().abs();
        Self {
            to_particle: rows.transpose(),
            wide_rows: [0, 1, 2].map(|row| Vec3x4::splat(rows.col(row).truncate())),
            min: Vec4::new(-half.x, -half.y, 0.0, -half.z),
            max: Vec4::new(half.x, half.y, f32::INFINITY, f32::INFINITY),
            gradient: [0, 1, 2, 3].map(|row| rows.col(row).truncate().length()).into(),
            bounds: Bounds {
                min: prism.min.clamp(Vec3::splat(-REACH), Vec3::splat(REACH)),
                max: prism.max.clamp(Vec3::splat(-REACH), Vec3::splat(REACH)),
            },
            density: fall.per_second / swept_per_second,
        }
    }

    /// The ages in seconds of particles at these offsets from the eye, and which are in the volume.
    #[inline]
    pub fn ages_at(&self, offsets: &Vec3x4) -> (Vec4, BVec4A) {
        let row =
            |index: usize| offsets.dot(&self.wide_rows[index]) + self.to_particle.w_axis[index];
        let ages = row(2);
        let is_aimed = row(0).abs().cmple(Vec4::splat(self.max.x))
            & row(1).abs().cmple(Vec4::splat(self.max.y));
        (ages, is_aimed & ages.cmpge(Vec4::ZERO) & offsets.z.cmpge(Vec4::splat(self.min.w)))
    }

    /// Whether a sphere may reach into the volume.
    #[inline]
    pub fn touches(&self, center: Vec3A, radius: f32) -> bool {
        let particle = self.to_particle * center.extend(1.0);
        let margin = self.gradient * radius;
        (particle.cmpge(self.min - margin) & particle.cmple(self.max + margin)).all()
    }
}
