//! Why a backend could not do its work.

/// Why a backend could not do its work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BackendError {
    /// There is no driver, or none of its adapters will do.
    #[error("no usable adapter: {0}")]
    NoAdapter(String),
    /// The device is gone. The scene is unharmed, and can be drawn on a new backend.
    #[error("the device was lost: {0}")]
    DeviceLost(String),
    /// The device or the host ran out of memory.
    #[error("out of memory for {0}")]
    OutOfMemory(String),
    /// The frame needs more than the device's own limits allow.
    #[error("too many {what} for the device: {asked}, and its limit is {limit}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The count that the frame needs.
        asked: u64,
        /// The greatest count that the device takes.
        limit: u64,
    },
    /// The frame does not follow the last one that this backend replayed.
    #[error("the frame does not follow the last one that this backend replayed")]
    OutOfSequence,
    /// The host's images do not suit the frame.
    #[error("the host's image does not suit the frame: {0}")]
    HostImage(String),
    /// The backend has no program of this name.
    #[error("no program is named {0}")]
    UnknownProgram(&'static str),
    /// [`Backend::read`](crate::Backend::read) was called with nothing queued.
    #[error("no readback is pending")]
    NothingToRead,
    /// The call would have to wait for the device, which a browser does not allow.
    #[error("a browser cannot wait for the device; poll with try_read instead")]
    WouldBlock,
    /// Any other failure of the driver.
    #[error("the driver failed: {0}")]
    Driver(String),
}

impl BackendError {
    /// Checks one count against a limit of the device.
    ///
    /// # Errors
    ///
    /// [`BackendError::Limit`] if `asked` is greater than `limit`.
    pub fn check_limit(what: &'static str, asked: u64, limit: u64) -> Result<(), Self> {
        if asked <= limit { Ok(()) } else { Err(Self::Limit { what, asked, limit }) }
    }
}
