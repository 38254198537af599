//! Reads World of Warcraft 1.12.1 files into a benilla scene.

pub mod demo;
mod error;
mod files;
pub mod formats;
pub mod light;
pub mod limits;
mod name;
mod report;

pub use error::{Error, Result};
pub use files::{Files, Source};
pub use name::Name;
pub use report::{Report, Warning};
