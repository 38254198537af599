//! The light, fog and colours of a place and a time, as the Light tables define them.
//!
//! A [`Profile`] is a day's worth of [`Band`]s. Sampled at a [`TimeOfDay`] it gives a [`Record`].
//! The frame's record is the map's default one, blended towards its storm and then towards each
//! [`Zone`] around the eye, farthest first.
//!
//! ```
//! use benilla_math::daylight::{Slot, TimeOfDay, built_in};
//!
//! let record = built_in::profile(Slot::Clear).sample(TimeOfDay::NOON);
//! let storm = built_in::profile(Slot::Storm).sample(TimeOfDay::NOON);
//! assert!(record.toward_storm(&storm, 0.5).fog_end < record.fog_end);
//! ```

mod band;
pub mod built_in;
mod interior;
mod profile;
mod record;
pub(crate) mod round;
mod sun;
pub(crate) mod time;
mod zone;

pub use band::{Band, Blend};
pub use interior::{interior_fog, interior_weight};
pub use profile::{Profile, Slot};
pub use record::{Record, WaterShade};
pub use sun::{night_fraction, sun_direction};
pub use time::{ParseTimeError, TimeOfDay};
pub use zone::{Zone, yards_from_inches};
