//! Replays a benilla frame through wgpu, natively or in a browser.
//!
//! [`WgpuBackend`] opens a device of its own, or shares a host's. [`HostImages`] are a host's
//! textures for a frame to fill, and a [`WindowSurface`] presents frames to a window or a canvas.
//!
//! This crate knows frames, and no scenes. Most programs use it as `benilla::wgpu`, which draws
//! scenes through it.

mod backend;
mod device;
mod errors;
mod formats;
mod host;
mod pipelines;
mod render_pass;
mod replay;
mod resources;
mod timer;
mod transfer;
#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
mod validation;
#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
#[path = "no_validation.rs"]
mod validation;
mod window;

pub use backend::WgpuBackend;
pub use host::{HostImages, World};
pub use wgpu;
pub use window::WindowSurface;
