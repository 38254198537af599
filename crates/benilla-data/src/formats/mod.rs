//! The game's file formats, one module each. They turn bytes into named records, and know nothing
//! of scenes.
//!
//! Every count is checked against the file's length before anything is allocated for it.

pub(crate) mod adt;
mod chunks;
pub(crate) mod columns;
pub mod dbc;
mod format;
pub(crate) mod m2;
pub mod mpq;
pub(crate) mod placement;
pub(crate) mod records;
pub(crate) mod span;
pub mod texture;
pub(crate) mod wdl;
pub(crate) mod wdt;
pub(crate) mod wmo;

pub use format::FileFormat;
