//! What every backend offers.

use std::time::Duration;

use crate::error::BackendError;
use crate::frame::Frame;
use crate::samples::Samples;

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
    /// empty unless [`BackendOptions::timings`] was set and the device can tell.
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

/// How to open a backend that owns its device.
#[derive(Clone, Debug, Default)]
pub struct BackendOptions {
    /// Part of an adapter's name, in any case, or its index in the backend's list. By default the
    /// most capable usable one.
    pub adapter: Option<String>,
    /// Turns on the Vulkan validation layer, with its synchronisation checks, if it is installed.
    pub validation: bool,
    /// Times every pass.
    pub timings: bool,
}

/// A device that a backend runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    /// `wgpu`, `vulkan` or `cpu`.
    pub backend: &'static str,
    /// The device's own name.
    pub name: String,
    /// The driver and its version.
    pub driver: String,
    /// What sort of device it is.
    pub kind: AdapterKind,
    /// The sizes that the planner must stay within.
    pub limits: Limits,
    /// Whether a validation layer is watching.
    pub validated: bool,
}

/// What sort of device an adapter is, the most capable first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// A separate graphics card.
    Discrete,
    /// A GPU that is built into the processor.
    Integrated,
    /// A virtual device, or one whose driver does not say.
    Other,
    /// A renderer that runs on the processor, such as lavapipe.
    Software,
}

/// An adapter that a backend found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// What the backend knows of the adapter.
    pub adapter: Adapter,
    /// Why the adapter cannot be used, if it cannot.
    pub unusable: Option<String>,
}

impl BackendOptions {
    /// The index in `candidates` of the most capable usable adapter that these options ask for.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`], naming each candidate and why it is unusable, if there is none.
    pub fn choose(&self, candidates: &[Candidate]) -> Result<usize, BackendError> {
        let mut suitable: Vec<usize> = self.matching(candidates);
        suitable.retain(|&index| candidates[index].unusable.is_none());
        if let Some(best) = suitable.into_iter().min_by_key(|&index| candidates[index].adapter.kind)
        {
            return Ok(best);
        }
        let mut found = Vec::new();
        for Candidate { adapter, unusable } in candidates {
            found.push(match unusable {
                Some(reason) => format!("{} ({reason})", adapter.name),
                None => adapter.name.clone(),
            });
        }
        let found = found.join(", ");
        Err(BackendError::NoAdapter(match &self.adapter {
            _ if candidates.is_empty() => "the driver lists none".into(),
            Some(asked) => format!("none matches {asked:?}; found {found}"),
            None => format!("found {found}"),
        }))
    }

    /// The indices of the candidates that [`adapter`](Self::adapter) names, usable or not.
    fn matching(&self, candidates: &[Candidate]) -> Vec<usize> {
        let asked = self.adapter.as_deref().unwrap_or_default().to_lowercase();
        if let Ok(index) = asked.parse::<usize>()
            && index < candidates.len()
        {
            return vec![index];
        }
        let has_name =
            |&index: &usize| candidates[index].adapter.name.to_lowercase().contains(&asked);
        (0..candidates.len()).filter(has_name).collect()
    }
}

/// The largest resources that a device takes, and the optional formats that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Pixels along the side of an image or a target.
    pub image_side: u32,
    /// Bytes in a buffer that is bound whole as storage, or read back.
    pub buffer_bytes: u64,
    /// Whether images may be in the BC1, BC2 and BC3 formats.
    pub block_compression: bool,
    /// The most samples in a pixel of a target, at their standard positions.
    pub samples: Samples,
}

/// The time that one pass took on the device.
#[derive(Clone, Copy, Debug)]
pub struct PassTime {
    /// The pass's label.
    pub label: &'static str,
    /// The time from the start of the pass to its end.
    pub time: Duration,
}
