//! The WGSL twins of benilla's formulas, and the programs built on them.
//!
//! The formula files mirror the modules of `benilla-math`, and take their constants from it. A name
//! is its Rust twin's with the module in front: `light::attenuation` is `light_attenuation`. They
//! declare no bindings, so any shader can use them:
//!
//! ```
//! let mine = "
//!     //#import formulas/fog
//!     @fragment
//!     fn main(@location(0) depth: f32) -> @location(0) vec4f {
//!         return vec4(fog_apply(Fog(vec3(0.5), 125.0, 500.0), vec3(1.0), depth), 1.0);
//!     }";
//! let wgsl = benilla_shaders::Sources::default().compose(mine)?;
//! assert!(wgsl.contains("fn fog_apply"));
//! # Ok::<(), benilla_shaders::UnknownFile>(())
//! ```
//!
//! [`LIBRARY`] is all of them at once. [`Programs`] holds what benilla's own backends run.

mod programs;
mod sources;
#[cfg(feature = "compile")]
mod spirv;

#[cfg(feature = "compile")]
pub use programs::InvalidWgsl;
pub use programs::{Module, Programs};
pub use sources::{Sources, UnknownFile};

/// Every formula, as one text to put in front of a shader.
pub const LIBRARY: &str = include_str!(concat!(env!("OUT_DIR"), "/library.wgsl"));

impl Default for Sources {
    /// The built-in files. Each formula file starts with its constants.
    fn default() -> Self {
        let files: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
        Self(files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect())
    }
}

impl Sources {
    /// The text of a file, to be changed.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut String> {
        self.0.get_mut(name)
    }
}
