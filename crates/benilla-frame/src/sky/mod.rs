//! The day, the sky and the weather.

mod daylight;

pub use daylight::{Ambience, Conditions, Daylight};
