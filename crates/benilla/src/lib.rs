//! The World of Warcraft 1.12.1 frame as a library that needs no game engine.

#[cfg(feature = "cpu")]
pub use benilla_cpu::{self as cpu, CpuBackend};
#[cfg(feature = "data")]
pub use benilla_data as data;
pub use benilla_frame::*;
pub use benilla_math::{self as math, glam};
#[cfg(feature = "vulkan")]
pub use benilla_vulkan::{self as vulkan, VulkanBackend};
#[cfg(feature = "wgpu")]
pub use benilla_wgpu::{self as wgpu, WgpuBackend};
