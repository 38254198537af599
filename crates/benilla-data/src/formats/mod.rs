//! The file formats, one module each. Every count is checked against the file's length before
//! anything is allocated for it.

pub(crate) mod adt;
mod chunks;
pub mod dbc;
mod format;
pub(crate) mod m2;
pub mod mpq;
pub(crate) mod placement;
pub(crate) mod span;
pub mod texture;
pub(crate) mod wdl;
pub(crate) mod wdt;
pub(crate) mod wmo;

pub use format::Format;

/// What a drawn texture is called if its file gives it no name. It is missing, like any other.
const UNNAMED_TEXTURE: &str = "(unnamed)";
