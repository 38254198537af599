//! The arguments that several commands share.

mod device;
mod eye;
mod framing;
mod input;
mod look;
mod output;
pub mod parse;
pub mod spaces;

pub use device::{BackendName, Device};
pub use eye::Eye;
pub use framing::{Hold, Moment};
pub use input::{Content, Input, Stage, open_data};
pub use look::{Detail, Hour, Look};
pub use output::Output;
