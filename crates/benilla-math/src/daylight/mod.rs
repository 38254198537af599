//! The light, fog and colours of a place and a time, as the Light tables define them.
//!
//! A [`Profile`] is a day's worth of [`Band`]s. Sampled at a [`TimeOfDay`] it gives a [`Record`].
//! The frame's record is the map's default one, blended towards its storm and then towards each
//! [`Zone`] around the eye, farthest first.
//!
//! ```
//! use benilla_math::daylight::{Profile, Record, TimeOfDay};
//!
//! let clear = Record { fog_end: 500.0, ..Record::default() };
//! let storm = Record { fog_end: 300.0, ..clear };
//! let record = Profile::through(&[(TimeOfDay::NOON, clear)]).sample(TimeOfDay::NOON);
//! assert_eq!(record.toward_storm(&storm, 0.5).fog_end, 400.0);
//! ```

mod band;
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
