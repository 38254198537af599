//! Keeps objects alive until the commands that use them are done.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;
use benilla_frame::BackendError;
use benilla_frame::replay::Spares;

use crate::device::Device;
use crate::memory::Buffer;

/// When some commands were recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    /// In this submission of the backend's own.
    Own(u64),
    /// In this frame of the host's.
    Host(u64),
}

/// What must outlive one recording, and all those before it.
#[derive(Default)]
struct Batch {
    staging: Vec<Buffer>,
    discarded: Vec<Box<dyn Send>>,
}

pub(crate) struct Pending {
    open: Batch,
    /// In the order that the queue runs them.
    closed: VecDeque<(Clock, Batch)>,
    /// Emptied batches, kept for their capacity.
    emptied: Vec<Batch>,
    staging: Spares<Buffer>,
}

impl Pending {
    pub fn new() -> Self {
        let (open, staging) = (Batch::default(), Spares::for_staging());
        Self { open, closed: VecDeque::new(), emptied: Vec::new(), staging }
    }

    /// Drops `object` once the recording in progress, or else the next one, has run.
    pub fn discard(&mut self, object: impl Send + 'static) {
        self.open.discarded.push(Box::new(object));
    }

    /// A buffer that starts with `bytes`, for the recording in progress to copy from.
    pub fn stage(
        &mut self,
        device: &Arc<Device>,
        bytes: &[u8],
    ) -> Result<vk::Buffer, BackendError> {
        let spare = self.staging.take(bytes.len() as u64);
        let mut buffer = spare.or_else(|size| Buffer::mapped(device, size))?;
        buffer.bytes(bytes.len())?.copy_from_slice(bytes);
        let raw = buffer.raw();
        self.open.staging.push(buffer);
        Ok(raw)
    }

    /// Ends a recording, whether or not it succeeded.
    pub fn close(&mut self, clock: Clock) {
        let next = self.emptied.pop().unwrap_or_default();
        self.closed.push_back((clock, std::mem::replace(&mut self.open, next)));
    }

    /// Frees what waited for the commands up to `done`. A fence also covers whatever its queue
    /// was given earlier, so batches of the other clock go with them.
    pub fn retire(&mut self, done: Clock) {
        let last = self.closed.iter().rposition(|&(clock, _)| match (clock, done) {
            (Clock::Own(at), Clock::Own(done)) | (Clock::Host(at), Clock::Host(done)) => at <= done,
            _ => false,
        });
        for (_, mut batch) in self.closed.drain(..last.map_or(0, |last| last + 1)) {
            batch.discarded.clear();
            for buffer in batch.staging.drain(..) {
                self.staging.give(buffer.size, buffer);
            }
            self.emptied.push(batch);
        }
    }
}
