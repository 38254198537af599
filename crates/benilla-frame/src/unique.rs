//! Numbers for identities and revisions.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that no other call in this process returns, for identities and revisions. Never 0.
pub fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
