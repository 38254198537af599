//! Turns a scene and a view into a frame.

mod glow;
