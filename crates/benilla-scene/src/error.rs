//! Why a scene or a renderer refused a call.

use benilla_frame::BackendError;

/// Why a scene or a renderer refused a call. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's object was removed, or belongs to another scene.
    #[error("the {0} is not in this scene: it was removed, or never added")]
    Stale(&'static str),
    /// A value is malformed.
    #[error("invalid {what}: {why}")]
    Invalid {
        /// The thing at fault.
        what: &'static str,
        /// What is wrong with it.
        why: String,
    },
    /// A stated limit, or one of the device, would be passed.
    #[error("too many {what}: {asked}, and the limit is {limit}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The count that the call needs.
        asked: u64,
        /// The greatest count allowed.
        limit: u64,
    },
    /// The backend failed.
    #[error(transparent)]
    Backend(#[from] BackendError),
}

impl Error {
    pub(crate) fn invalid(what: &'static str, why: impl Into<String>) -> Self {
        Self::Invalid { what, why: why.into() }
    }
}
