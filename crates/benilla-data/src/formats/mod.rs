//! The file formats, one module each. Every count is checked against the file's length before
//! anything is allocated for it.

pub mod dbc;
pub mod mpq;
pub(crate) mod span;
pub mod texture;
