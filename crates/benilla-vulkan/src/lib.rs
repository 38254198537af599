//! Replays a benilla frame through raw Vulkan 1.3.
//!
//! [`VulkanBackend::new`] opens a device of its own, and [`VulkanBackend::on_device`] shares a
//! host's, to draw into its [`HostImages`]. With the `window` feature, `WindowSurface` presents
//! frames to a window.
//!
//! This crate knows frames, and no scenes. Most programs use it as `benilla::vulkan`, which draws
//! scenes through it.
//!
//! Calls are sound for three reasons, which the comments on `unsafe` blocks rely on. Frames are
//! valid by construction, and are replayed only in sequence and within the device's own limits.
//! Every object holds its device, and the device its instance, so they may be dropped in any order.
//! And an object that commands have used is dropped only once they are done.

#![allow(unsafe_code)]

mod adapter;
mod backend;
mod barriers;
mod descriptors;
mod device;
mod error;
mod host;
mod instance;
mod memory;
mod pending;
mod pipelines;
mod queue;
mod rendering;
mod replay;
mod resources;
mod timer;
#[cfg(feature = "window")]
mod window;

pub use ash;
pub use backend::{HostDevice, VulkanBackend};
pub use host::{HostImages, SourceImage, TargetImage, World, WorldImage};
#[cfg(feature = "window")]
pub use {raw_window_handle, window::WindowSurface};
