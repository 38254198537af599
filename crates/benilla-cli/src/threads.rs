//! Two pieces of work at the same time.

use std::{panic, thread};

/// Runs `background` on a new thread and `foreground` on this one, and returns both results.
///
/// Unlike `rayon::join`, it keeps `foreground` on this thread, and takes no thread from the pool
/// that the CPU backend draws on.
pub fn join<A: Send, B>(
    background: impl FnOnce() -> A + Send,
    foreground: impl FnOnce() -> B,
) -> (A, B) {
    thread::scope(|scope| {
        let running = scope.spawn(background);
        let own = foreground();
        (running.join().unwrap_or_else(|payload| panic::resume_unwind(payload)), own)
    })
}
