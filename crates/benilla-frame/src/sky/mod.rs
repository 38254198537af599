//! The day, the sky and the weather.

mod daylight;

pub use daylight::{Ambience, Conditions, Daylight};

/// The daylight, and what the sky is made of.
#[derive(Clone, Debug, Default)]
pub struct Sky {
    /// The light, fog and colours of every place and time.
    pub daylight: Daylight,
}
