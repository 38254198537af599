//! Replays a benilla frame through raw Vulkan.
