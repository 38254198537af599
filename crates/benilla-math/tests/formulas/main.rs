//! Worked examples and laws of the formulas that draw the world.

mod animation;
mod camera;
mod clutter;
mod decal;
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
mod terrain;
mod unit;
mod unit_animation;
mod walk;
mod water;
mod weather;
mod wmo;

use benilla_math::glam::{Vec3, vec3};
use benilla_math::light::Sun;
use proptest::test_runner::{Config, RngSeed};

/// A sun that is 30° above the horizon.
const LOW_SUN: Sun = Sun {
    direction: vec3(0.866_025_4, 0.0, 0.5),
    ambient: vec3(0.3, 0.35, 0.4),
    diffuse: vec3(0.8, 0.7, 0.5),
    specular: vec3(1.0, 0.9, 0.8),
};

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
