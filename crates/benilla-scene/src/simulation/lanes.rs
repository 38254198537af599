//! Four particles at a time, for the processor's vector instructions.

use glam::{BVec4A, Mat4, Vec3, Vec3A, Vec4};

/// The number of particles that are worked on together.
pub(super) const LANES: usize = 4;

/// Four vectors, stored as their x, their y and their z.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vec3x4 {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Vec3x4 {
    pub fn new(vectors: [Vec3; LANES]) -> Self {
        let along = |axis: usize| Vec4::from(vectors.map(|vector| vector[axis]));
        Self { x: along(0), y: along(1), z: along(2) }
    }

    #[inline]
    pub fn splat(vector: Vec3) -> Self {
        Self { x: Vec4::splat(vector.x), y: Vec4::splat(vector.y), z: Vec4::splat(vector.z) }
    }

    /// Each vector plus its `other` times its `scale`.
    #[inline]
    pub fn add_scaled(&self, other: &Self, scale: Vec4) -> Self {
        Self {
            x: self.x + other.x * scale,
            y: self.y + other.y * scale,
            z: self.z + other.z * scale,
        }
    }

    #[inline]
    pub fn dot(&self, other: &Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }
}

/// A particle that has passed a cull.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survivor {
    pub position: Vec3A,
    /// The time that the cull gave with the particle, such as its age.
    pub seconds: f32,
    /// The particle's index among all that were tested.
    pub number: usize,
}

/// Gathers the particles that pass a cull. It takes no branch for each of them, since a processor
/// could not predict those, and they would cost more than the cull.
#[derive(Debug, Default)]
pub(super) struct Survivors {
    /// Each one's position and seconds, and its number. Only the first few are in use.
    entries: Vec<(Vec4, u32)>,
}

impl Survivors {
    /// The particles that pass, of the first `count`. For each block of four, `cull` gives their
    /// positions, their seconds, and which of them pass.
    #[inline]
    pub fn gather(
        &mut self,
        count: usize,
        mut cull: impl FnMut(usize) -> (Vec3x4, Vec4, BVec4A),
    ) -> impl Iterator<Item = Survivor> {
        let blocks = count.div_ceil(LANES);
        if self.entries.len() < blocks * LANES {
            self.entries.resize(blocks * LANES, Default::default());
        }
        let entries = self.entries.as_mut_slice();
        let mut length = 0;
        for block in 0..blocks {
            let (Vec3x4 { x, y, z }, seconds, passes) = cull(block);
            let particles = Mat4::from_cols(x, y, z, seconds).transpose();
            let counted = (1 << (count - block * LANES).min(LANES)) - 1;
            let mask = passes.bitmask() as usize & counted;
            for lane in 0..LANES {
                entries[length] = (particles.col(lane), (block * LANES + lane) as u32);
                length += (mask >> lane) & 1;
            }
        }
        entries[..length].iter().map(|&(particle, number)| Survivor {
            position: Vec3A::from_vec4(particle),
            seconds: particle.w,
            number: number as usize,
        })
    }
}
