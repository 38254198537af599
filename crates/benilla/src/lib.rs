//! The World of Warcraft 1.12.1 frame as a library that needs no game engine.

#[cfg(feature = "cpu")]
pub use benilla_cpu as cpu;
#[cfg(feature = "data")]
pub use benilla_data as data;
pub use benilla_frame::*;
pub use benilla_math as math;
pub use benilla_math::glam;
#[cfg(feature = "vulkan")]
pub use benilla_vulkan as vulkan;
#[cfg(feature = "wgpu")]
pub use benilla_wgpu as wgpu;
