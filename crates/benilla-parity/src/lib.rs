//! The scenes that benilla's backends are compared on, and the gates that they must pass.
//!
//! `cargo xtask gpu-parity` runs them. docs/parity.md gives the reason for each gate.

#![allow(clippy::missing_errors_doc, reason = "any error ends the run of the checks")]

mod compare;
mod comparison;
mod envelope;
mod harness;
mod programs;
mod rasteriser;
pub mod scenes;

pub use compare::{BackendPictures, Sampling, errors};
pub use comparison::Comparison;
pub use harness::Harness;
pub use programs::DrawnPrograms;
pub use rasteriser::Rasteriser;
