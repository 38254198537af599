//! benilla's retained scene, its planner, and the frame that every backend replays.

mod backend;
mod error;
pub mod frame;
mod output;
pub mod sky;

pub use backend::{
    Adapter, AdapterKind, Backend, BackendError, BackendOptions, Candidate, Limits, PassTime,
};
pub use error::Error;
pub use frame::{Size, Wrap};
pub use output::{Encoding, Glow, Picture};

/// A number that no other call in this process returns, to tell scenes and recorders apart.
fn unique() -> u64 {
    use std::sync::atomic::{AtomicU64, Ordering};
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
mod plan;
