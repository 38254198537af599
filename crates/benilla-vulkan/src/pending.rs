//! Keeps objects alive until the commands that use them are done.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;
use benilla_frame::BackendError;
use benilla_frame::replay::BufferPool;

use crate::device::VulkanDevice;
use crate::memory::Buffer;

/// When some commands were recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordedIn {
    /// In this submission of the backend's own.
    Own(u64),
    /// In this frame of the host's.
    Host(u64),
}

/// What must outlive one recording, and all those before it.
#[derive(Default)]
struct RetainedObjects {
    staging: Vec<Buffer>,
    discarded: Vec<Box<dyn Send>>,
}

pub(crate) struct Pending {
    open: RetainedObjects,
    /// In the order that the queue runs them.
    closed: VecDeque<(RecordedIn, RetainedObjects)>,
    /// Emptied lists, kept for their capacity.
    emptied: Vec<RetainedObjects>,
    staging: BufferPool<Buffer>,
}

impl Pending {
    pub fn new() -> Self {
        Self {
            open: RetainedObjects::default(),
            closed: VecDeque::new(),
            emptied: Vec::new(),
            staging: BufferPool::for_staging(),
        }
    }

    /// Drops `object` once the recording in progress, or else the next one, has run.
    pub fn discard(&mut self, object: impl Send + 'static) {
        self.open.discarded.push(Box::new(object));
    }

    /// A buffer that starts with `bytes`, for the recording in progress to copy from.
    pub fn stage(
        &mut self,
        device: &Arc<VulkanDevice>,
        bytes: &[u8],
    ) -> Result<vk::Buffer, BackendError> {
        let size = bytes.len() as u64;
        let mut buffer = match self.staging.take(size) {
            Some(idle) => idle,
            None => Buffer::mapped(device, self.staging.capacity_for(size))?,
        };
        buffer.bytes(bytes.len())?.copy_from_slice(bytes);
        let raw = buffer.raw();
        self.open.staging.push(buffer);
        Ok(raw)
    }

    /// Ends a recording, whether or not it succeeded.
    pub fn close(&mut self, recorded_in: RecordedIn) {
        let next = self.emptied.pop().unwrap_or_default();
        self.closed.push_back((recorded_in, std::mem::replace(&mut self.open, next)));
    }

    /// Frees what waited for the commands up to `done`. A fence also covers whatever its queue
    /// was given earlier, so earlier recordings of the other kind, own or host's, go too.
    pub fn retire(&mut self, done: RecordedIn) {
        let last = self.closed.iter().rposition(|&(recorded_in, _)| match (recorded_in, done) {
            (RecordedIn::Own(at), RecordedIn::Own(done))
            | (RecordedIn::Host(at), RecordedIn::Host(done)) => at <= done,
            _ => false,
        });
        for (_, mut objects) in self.closed.drain(..last.map_or(0, |last| last + 1)) {
            objects.discarded.clear();
            for buffer in objects.staging.drain(..) {
                self.staging.give(buffer.size, buffer);
            }
            self.emptied.push(objects);
        }
    }
}
