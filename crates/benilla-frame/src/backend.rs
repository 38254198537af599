//! What every backend offers.

use std::time::Duration;

use crate::adapter::Adapter;
use crate::error::BackendError;
use crate::frame::Frame;

/// Replays frames on one adapter.
///
/// [`submit`](Self::submit) and [`try_read`](Self::try_read) work everywhere. The calls that wait
/// are for native programs: in a browser they return [`BackendError::WouldBlock`].
pub trait Backend {
    /// The adapter in use.
    fn adapter(&self) -> &Adapter;

    /// Starts replaying `frame`. It returns before the work is done. It waits only so that no
    /// more than a few frames are in flight, and in a browser not at all.
    ///
    /// # Errors
    ///
    /// [`BackendError::OutOfSequence`] for a frame out of turn, [`BackendError::HostImage`] for one
    /// that needs a host, [`BackendError::Limit`] for one that is too large for the device, and any
    /// failure of the device.
    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError>;

    /// Takes the bytes of the oldest readback if the device has finished it, and otherwise returns
    /// `None` at once.
    ///
    /// The default calls [`read`](Self::read), which suits a backend whose work is done when
    /// `submit` returns. A backend that wraps another should forward this call.
    ///
    /// # Errors
    ///
    /// [`BackendError::NothingToRead`] if no readback is queued. Any failure of the device also
    /// removes the readback from the queue.
    fn try_read(&mut self) -> Result<Option<Vec<u8>>, BackendError> {
        self.read().map(Some)
    }

    /// Waits for the oldest readback, and takes its bytes.
    ///
    /// # Errors
    ///
    /// As [`try_read`](Self::try_read). After [`BackendError::WouldBlock`] it is still queued.
    fn read(&mut self) -> Result<Vec<u8>, BackendError>;

    /// Drops every readback that has not been taken. The default reads them.
    fn discard_readbacks(&mut self) {
        while self.read().is_ok() {}
    }

    /// Waits until all submitted work is done.
    ///
    /// # Errors
    ///
    /// [`BackendError::WouldBlock`] in a browser, and any failure of the device.
    fn wait(&mut self) -> Result<(), BackendError>;

    /// Waits for the last frame, and returns how long its render and compute passes took. It is
    /// empty unless [`BackendOptions::timings`](crate::BackendOptions::timings) was set and the
    /// device has timestamps.
    ///
    /// # Errors
    ///
    /// As [`wait`](Self::wait).
    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError>;

    /// Takes the validation messages that have arrived since the last call.
    fn messages(&mut self) -> Vec<String>;
}

impl<B: Backend + ?Sized> Backend for Box<B> {
    fn adapter(&self) -> &Adapter {
        (**self).adapter()
    }
    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        (**self).submit(frame)
    }
    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        (**self).read()
    }
    fn try_read(&mut self) -> Result<Option<Vec<u8>>, BackendError> {
        (**self).try_read()
    }
    fn discard_readbacks(&mut self) {
        (**self).discard_readbacks();
    }
    fn wait(&mut self) -> Result<(), BackendError> {
        (**self).wait()
    }
    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        (**self).timings()
    }
    fn messages(&mut self) -> Vec<String> {
        (**self).messages()
    }
}

/// The time that one pass took on the device.
#[derive(Clone, Copy, Debug)]
pub struct PassTime {
    /// The pass's label.
    pub label: &'static str,
    /// The time from the start of the pass to its end.
    pub time: Duration,
}
