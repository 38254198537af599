//! Support for the tests of `benilla-data` and of the command, and for the fuzz targets.
//!
//! [`make`] writes small game files, and [`harness`] takes any bytes through the readers.

#![allow(clippy::missing_panics_doc, reason = "a panic here is a test that fails")]

pub mod harness;
pub mod make;
