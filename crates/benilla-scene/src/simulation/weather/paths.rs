//! The velocities that raindrops and snowflakes choose from.

use std::array::from_fn;

use benilla_math::random::Rng;
use benilla_math::weather::{DROP_LENGTH, Fall};
use glam::{Quat, Vec3, Vec3A};

use crate::simulation::lanes::{LANES, Vec3x4};

/// The number of paths, in blocks of four.
pub(super) const PATH_BLOCKS: usize = 64;
/// The number of paths.
pub(super) const PATH_COUNT: usize = PATH_BLOCKS * LANES;

/// One of the ways in which a particle can move.
#[derive(Clone, Copy, Debug)]
pub(super) struct FallPath {
    pub velocity: Vec3A,
    /// The vector from a drop's head to its trailing end.
    pub tail: Vec3A,
}

/// The ways in which the particles of one weather move.
#[derive(Debug)]
pub(super) struct FallPaths {
    pub fall: Fall,
    pub tail_tilt: Quat,
    pub paths: [FallPath; PATH_COUNT],
    /// For each path, a particle's offset from its place in its cube, for each yard that this is
    /// below the eye.
    pub strays: [Vec3x4; PATH_BLOCKS],
    pub mean_velocity: Vec3A,
    /// The length of the longest stray.
    pub greatest_stray: f32,
}

impl FallPaths {
    pub fn new(fall: Fall, tail_tilt: Quat) -> Self {
        let mut rng = Rng::new(0);
        let paths: [FallPath; PATH_COUNT] = from_fn(|_| {
            let velocity = Vec3A::from(fall.velocity([rng.unit(), rng.unit(), rng.unit()]));
            FallPath { velocity, tail: tail_tilt * (velocity.normalize() * -DROP_LENGTH) }
        });
        let total: Vec3A = paths.iter().map(|path| path.velocity).sum();
        let mean_velocity = total / PATH_COUNT as f32;
        let stray = |path: &FallPath| Vec3::from(path.velocity - mean_velocity) / -mean_velocity.z;
        let strays =
            from_fn(|block| Vec3x4::new(from_fn(|lane| stray(&paths[block * LANES + lane]))));
        let greatest_stray = paths.iter().map(|path| stray(path).length()).fold(0.0, f32::max);
        Self { fall, tail_tilt, paths, strays, mean_velocity, greatest_stray }
    }
}
