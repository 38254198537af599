//! benilla's planner, which turns a scene and a view into a frame, and the [`Renderer`], which joins
//! it to a backend.
//!
//! Each kind of draw has a painter. A painter culls, uploads what it meets for the first time, writes
//! records into the frame's stream, and queues draws. Most programs depend on the `benilla` crate,
//! which re-exports all of this.

mod budget;
mod builder;
mod buildings;
mod chunk_cache;
mod chunk_materials;
mod clutter;
mod context;
mod decals;
mod eviction;
mod far_to_near;
mod glow;
mod heap;
mod horizon;
mod instancing;
mod liquids;
mod marks;
mod mesh_cache;
mod models;
mod names;
mod overlays;
mod pages;
mod particles;
mod picture;
mod planner;
mod queue;
mod renderer;
mod resources;
mod ripples;
mod shadows;
mod sky;
mod stats;
mod stream;
mod targets;
mod terrain;
mod texture_cache;
mod texture_upload;
mod tuft_cache;
mod uploader;
mod view_cache;
mod world_bindings;

pub use budget::MemoryBudget;
pub use picture::Picture;
pub use renderer::Renderer;
pub use stats::{Stats, Uploaded};
pub use uploader::STAGING_BYTES;
