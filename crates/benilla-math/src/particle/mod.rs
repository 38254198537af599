//! An M2's particle emitters: how many particles are born and where, how they move, how they change
//! over their lives, and the quads that show them.
//!
//! Times are in seconds and angles in radians.

mod birth;
mod emission;
mod life;
mod motion;
mod quad;
mod spline;
mod twinkle;

pub use birth::{Birth, BirthRange, tumble_rate, varied};
pub use emission::{
    BirthCounter, LONGEST_STEP, MAX_QUADS, THINNING, burst_count, distance_factor, frame_steps,
};
use glam::{Affine3A, Mat3A};
pub use life::{CellRange, LifeCurve, LifeKey, LifeSampler, LifeStage};
pub use motion::{Follow, Forces, InheritedMotion, Particle};
pub use quad::{
    Atlas, ParticleQuads, QUAD_CORNERS, SHORTEST_TAIL, cell_uv, head_corner, lit_color, tail,
    tail_corner, upward_light,
};
pub use spline::Spline;
pub use twinkle::Twinkle;

/// The switches of an emitter, with the bits that an M2 gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EmitterFlags(pub u32);

impl EmitterFlags {
    /// The particles take no light.
    pub const UNLIT: Self = Self(0x1);
    /// The farthest particles are drawn first.
    pub const SORTED: Self = Self(0x2);
    /// The particles take no fog.
    pub const UNFOGGED: Self = Self(0x8);
    /// The particles ride with the emitter. Without this they stay in the world, as a trail.
    pub const EMITTER_SPACE: Self = Self(0x10);
    /// The emitter's scale multiplies the size of its particles.
    pub const SIZE_SCALES: Self = Self(0x20);
    /// A new particle takes on the emitter's motion.
    pub const INHERIT_MOTION: Self = Self(0x40);
    /// A sphere's particles die as soon as they move outwards.
    pub const DIE_MOVING_OUT: Self = Self(0x80);
    /// A sphere launches its particles along +z.
    pub const LAUNCH_UP: Self = Self(0x100);
    /// Half of the particles spin the other way.
    pub const RANDOM_SPIN: Self = Self(0x200);
    /// A tail is never longer than the distance that its particle has travelled.
    pub const GROWING_TAIL: Self = Self(0x400);
    /// Births are spread along the path that the emitter has taken since the last frame.
    pub const BORN_ALONG_PATH: Self = Self(0x800);
    /// Heads lie in the emitter's xy plane, and do not face the camera.
    pub const FLAT: Self = Self(0x1000);
    /// Particles are born on the ground below the emitter.
    pub const BORN_ON_GROUND: Self = Self(0x2000);
    /// Particles [follow](Follow) a moving emitter.
    pub const FOLLOW: Self = Self(0x4000);
    /// All the particles are born at once, whenever the emitter is switched on.
    pub const BURST: Self = Self(0x8000);

    /// Whether `flag` is set.
    #[inline]
    pub const fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

impl core::ops::BitOr for EmitterFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How far below its birthplace a particle looks for the [ground](EmitterFlags::BORN_ON_GROUND), in
/// yards.
pub const GROUND_REACH: f32 = 20.0;
/// How many of a child model's emitters run.
pub const MAX_CHILDREN: usize = 4;

/// An emitter's space: its `posed` transform, given a quarter turn about z.
///
/// ```
/// use benilla_math::glam::{Affine3A, Vec3};
///
/// let space = benilla_math::particle::emitter_space(Affine3A::IDENTITY);
/// assert_eq!(space.transform_vector3(Vec3::X), Vec3::Y);
/// ```
#[inline]
pub fn emitter_space(posed: Affine3A) -> Affine3A {
    let Mat3A { x_axis, y_axis, z_axis } = posed.matrix3;
    Affine3A { matrix3: Mat3A::from_cols(y_axis, -x_axis, z_axis), ..posed }
}
