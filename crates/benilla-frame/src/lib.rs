//! benilla's retained scene, its planner, and the frame that every backend replays.
//!
//! A [`Scene`] holds what can be drawn and a [`View`] says how to look at it. A [`Renderer`] plans
//! the two into a [`Frame`](frame::Frame), which its [`Backend`] replays. Most programs depend on
//! the `benilla` crate, which re-exports all of this.

mod backend;
mod bounds;
mod camera;
mod error;
pub mod frame;
pub mod layout;
pub mod limits;
mod outline;
mod output;
mod plan;
mod renderer;
mod scene;
pub mod sky;
mod stats;
mod view;

pub use backend::{
    Adapter, AdapterKind, Backend, BackendError, BackendOptions, Candidate, Limits, PassTime,
};
pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use error::Error;
pub use frame::{Size, Wrap};
pub use outline::Outline;
pub use output::{Encoding, Glow, Picture};
pub use renderer::Renderer;
pub use scene::*;
pub use stats::{Stats, Uploaded};
pub use view::{Overrides, Show, View};

/// A number that no other call in this process returns, for identities and revisions. Never 0.
fn unique() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
