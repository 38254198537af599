//! What every backend offers.

use std::time::Duration;

use crate::error::BackendError;
use crate::frame::Frame;

/// Replays frames on one adapter.
pub trait Backend {
    /// The adapter in use.
    fn adapter(&self) -> &Adapter;

    /// Starts replaying `frame`. It returns before the work is done, waiting only so that no
    /// more than a few frames are in flight.
    ///
    /// # Errors
    ///
    /// [`BackendError::OutOfSequence`] for a frame out of turn, [`BackendError::HostImage`] for one
    /// that needs a host, [`BackendError::Limit`] for one that is too large for the device, and any
    /// failure of the device.
    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError>;

    /// Waits for the oldest readback not yet taken, and returns its bytes.
    fn read(&mut self) -> Result<Vec<u8>, BackendError>;

    /// Waits until all submitted work is done.
    fn wait(&mut self) -> Result<(), BackendError>;

    /// Waits for the last frame, and returns how long its render and compute passes took. It is
    /// empty unless [`BackendOptions::timings`] was set and the device can tell.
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
    /// Part of an adapter's name, in any case, or its place in the backend's list. By default the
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
    /// A card of its own.
    Discrete,
    /// Part of the processor.
    Integrated,
    /// Virtual, or not stated.
    Other,
    /// Software.
    Software,
}

/// An adapter that a backend found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The adapter.
    pub adapter: Adapter,
    /// Why it cannot be used, if it cannot.
    pub unusable: Option<String>,
}

impl BackendOptions {
    /// The place in `candidates` of the adapter that these options ask for.
    pub fn choose(&self, candidates: &[Candidate]) -> Result<usize, BackendError> {
        let asked = self.adapter.as_deref().map(str::to_lowercase);
        let place = asked.as_deref().and_then(|text| text.parse::<usize>().ok());
        let place = place.filter(|&place| place < candidates.len());
        let wanted = |&(at, candidate): &(usize, &Candidate)| match (&asked, place) {
            (_, Some(place)) => at == place,
            (Some(text), None) => candidate.adapter.name.to_lowercase().contains(text),
            (None, None) => true,
        };
        let usable = candidates.iter().enumerate().filter(wanted);
        let usable = usable.filter(|(_, candidate)| candidate.unusable.is_none());
        if let Some((at, _)) = usable.min_by_key(|(_, candidate)| candidate.adapter.kind) {
            return Ok(at);
        }
        let found = candidates.iter().map(|Candidate { adapter, unusable }| match unusable {
            Some(reason) => format!("{} ({reason})", adapter.name),
            None => adapter.name.clone(),
        });
        let found = found.collect::<Vec<_>>().join(", ");
        Err(BackendError::NoAdapter(match &self.adapter {
            _ if candidates.is_empty() => "the driver lists none".into(),
            Some(asked) => format!("none matches {asked:?}; found {found}"),
            None => format!("found {found}"),
        }))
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
}

/// The time that one pass took on the device.
#[derive(Clone, Copy, Debug)]
pub struct PassTime {
    /// The pass's label.
    pub label: &'static str,
    /// From its start to its end.
    pub time: Duration,
}
