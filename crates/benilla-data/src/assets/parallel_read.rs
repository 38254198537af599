//! Unpacks a list of files on a few threads, while the caller works through them in order.
//!
//! These are not rayon's threads, which the maker of a [cached](super::cache::Cache::get) value
//! must not use.

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use crate::Dependencies;

/// More threads than this would only wait for the caller. Each holds one file at a time.
const THREADS: usize = 4;
/// The fewest files that are worth a thread of their own.
const FILES_PER_THREAD: usize = 8;

/// Gives `consume` the results of `read` for the numbers up to `count`, in order.
///
/// `read` may run on other threads, and for a few numbers past the last that `consume` takes. Its
/// lookups count among this thread's [`Dependencies`] once its result is taken.
#[allow(clippy::disallowed_methods, reason = "WebAssembly has no parallelism, so it starts none")]
pub(super) fn read_in_parallel<T: Send, R>(
    count: usize,
    uses_threads: bool,
    read: impl Fn(usize) -> T + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let thread_count = if uses_threads { THREADS.min(count / FILES_PER_THREAD) } else { 0 };
    if thread_count == 0 || !thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        return consume(&mut (0..count).map(read));
    }
    let read = &read;
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, receiver) = sync_channel(0);
            let work = move || {
                let mut numbers = (first..count).step_by(thread_count);
                numbers.try_for_each(|number| sender.send(Dependencies::record(|| read(number))))
            };
            // If the thread cannot be started, its channel closes and the caller does its share.
            _ = thread::Builder::new().spawn_scoped(scope, move || drop(work()));
            receiver
        };
        let receivers: Vec<Receiver<_>> = (0..thread_count).map(start).collect();
        let take = |number: usize| match receivers[number % thread_count].recv() {
            Ok((result, dependencies)) => {
                dependencies.include();
                result
            }
            Err(_) => read(number),
        };
        consume(&mut (0..count).map(take))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::Files;

    #[test]
    fn results_come_in_order_with_their_lookups() {
        let files = Files::default();
        let read = |number| (number, files.contains(&*format!("{number}.wmo")).unwrap());
        let (results, used) = Dependencies::record(|| {
            read_in_parallel(50, true, read, |all| all.collect::<Vec<_>>())
        });
        assert!(results.into_iter().eq((0..50).map(|number| (number, false))));
        assert_eq!(used.iter().count(), 50);
    }

    #[test]
    fn reading_stops_soon_after_the_caller_does() {
        let reads = AtomicUsize::new(0);
        read_in_parallel(1000, true, |_| reads.fetch_add(1, Ordering::Relaxed), |all| all.nth(9));
        assert!((10..=10 + THREADS).contains(&reads.into_inner()));
    }

    #[test]
    fn without_threads_the_caller_reads_everything() {
        let caller = thread::current().id();
        let read = |_| thread::current().id();
        let readers = read_in_parallel(50, false, read, |all| all.collect::<Vec<_>>());
        assert_eq!(readers, [caller; 50]);
    }
}
