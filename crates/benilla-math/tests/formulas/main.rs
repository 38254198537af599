//! Worked examples and laws of the formulas that draw the world.

mod animation;
mod camera;
mod clutter;
mod glow;
mod light;
mod model;
mod opengl;
mod order;
mod particle;
mod placement;
mod portal;
mod ribbon;
mod ripple;
mod surfaces;
mod terrain;
mod unit;
mod unit_animation;
mod walk;
mod weather;

use benilla_math::glam::Vec3;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded() -> Config {
    Config {
        cases: 1024,
        rng_seed: RngSeed::Fixed(5875),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Gamma values from bytes, which need not be whole.
fn bytes(channels: [f32; 3]) -> Vec3 {
    Vec3::from(channels) / 255.0
}

#[track_caller]
fn assert_near(got: Vec3, wanted: impl Into<Vec3>, epsilon: f32) {
    approx::assert_abs_diff_eq!(
        got.to_array()[..],
        wanted.into().to_array()[..],
        epsilon = epsilon
    );
}

/// `got` is `wanted` in bytes, to the two decimals that examples give.
#[track_caller]
fn assert_bytes(got: Vec3, wanted: [f32; 3]) {
    assert_near(got * 255.0, wanted, 0.006);
}
