//! benilla's planner, which turns a scene and a view into a frame, and the [`Renderer`], which joins
//! it to a backend.
//!
//! Each kind of draw has a painter. A painter culls, uploads what it meets for the first time, writes
//! records into the frame's stream, and queues draws. Most programs depend on the `benilla` crate,
//! which re-exports all of this.

mod builder;
mod buildings;
mod chunk_materials;
mod context;
mod decals;
mod globals;
mod glow;
mod heap;
mod horizon;
mod liquids;
mod marks;
mod models;
mod pages;
mod picture;
mod planner;
mod queue;
mod renderer;
mod resources;
mod sky;
mod stats;
mod stream;
mod targets;
mod terrain;
mod view_cache;

pub use picture::Picture;
pub use renderer::Renderer;
pub use stats::{Stats, Uploaded};
