//! The arguments that several commands share.

mod camera;
mod data;
mod device;
mod framing;
mod input;
mod output;
pub mod parse;
pub mod spaces;
mod view;

pub use camera::CameraOptions;
pub use data::{list_maps, open_data, require_map};
pub use device::{BackendName, DeviceOptions};
pub use framing::{Fit, Moment};
pub use input::{Content, InputOptions, LoadedScene};
pub use output::OutputOptions;
pub use view::{DetailOptions, LightOptions, ViewOptions};
