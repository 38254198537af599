//! Replays a benilla frame through wgpu.
