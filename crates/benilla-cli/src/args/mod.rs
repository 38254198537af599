//! The arguments that several commands share.

mod animation;
mod camera;
mod data;
mod device;
mod input;
mod output;
pub mod parse;
mod skin;
pub mod spaces;
mod unit;
mod view;

pub use animation::{find_animation, moment_as_options};
pub use camera::CameraOptions;
pub use data::{list_files, list_maps, open_data, require_map};
pub use device::{BackendName, DeviceOptions};
pub use input::{InputFile, InputOptions};
pub use output::OutputOptions;
pub use unit::{UnitOptions, slot_name};
pub use view::{DetailOptions, LightOptions, ViewOptions, fit_samples};
