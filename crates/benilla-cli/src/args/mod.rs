//! The arguments that several commands share.

mod device;
mod eye;
mod input;
mod look;
mod output;
pub mod parse;

pub use device::{BackendName, Device};
pub use eye::Eye;
pub use input::{Content, Input, Stage};
pub use look::{Detail, Hour, Look};
pub use output::Output;
