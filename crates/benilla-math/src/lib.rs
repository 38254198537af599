//! The formulas and constants of the World of Warcraft 1.12.1 frame, without `std`, allocation or
//! `unsafe`.
//!
//! Axes are x north, y west and z up, in yards. Colours are gamma values (byte / 255) and are never
//! linearised. Apart from [`grid`] and [`placement`], no formula assumes an origin: positions may be
//! in world space or relative to the camera, as long as they all agree.
//!
//! ```
//! use benilla_math::glam::{Vec3, vec2, vec3};
//! use benilla_math::{grid, light};
//!
//! // Which lights does the flat chunk under a point commit to?
//! let anchor = grid::anchor(vec2(-8949.95, -132.49), 80.0, 80.0);
//! let torch = |at: Vec3| light::PointLight::new(anchor + at, vec3(1.4, 0.87, 0.4));
//! let table = [torch(vec3(34.0, 0.0, 0.0)), torch(vec3(33.0, 33.0, 0.0))];
//! assert_eq!(light::chunk_lights(anchor, light::reach(0.0), &table).indices(), [1]);
//! ```

#![no_std]
#![forbid(unsafe_code)]

pub use glam;

pub mod animation;
pub mod blend;
pub mod clutter;
pub mod color;
pub mod daylight;
pub mod decal;
pub mod fog;
pub mod glow;
pub mod grid;
pub mod horizon;
pub mod light;
pub mod model;
pub mod movement;
pub mod order;
pub mod particle;
pub mod picking;
pub mod placement;
pub mod portal;
pub mod random;
pub mod ribbon;
pub mod ripple;
pub mod sky;
#[cfg(feature = "proptest")]
pub mod strategies;
pub mod terrain;
pub mod tint;
pub mod unit;
pub mod walk;
pub mod water;
pub mod weather;
pub mod wmo;
