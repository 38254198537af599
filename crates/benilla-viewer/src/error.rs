//! Why a viewer cannot do what it is asked.

use benilla::data::{self, Name};

/// Why something cannot be opened or shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene refused a value or a change.
    #[error(transparent)]
    Scene(#[from] benilla::Error),
    /// A game file cannot be used.
    #[error(transparent)]
    Data(#[from] data::Error),
    /// The map with this name has neither a tile nor a building.
    #[error("map {0} is empty")]
    EmptyMap(Name),
    /// An index past the end of a list of [`Choices`](crate::Choices) was asked for.
    #[error("there is no {what} {index}; the model has {count}, counted from 0")]
    NoSuchChoice {
        /// `animation` or `skin`.
        what: &'static str,
        /// The index that was asked for.
        index: usize,
        /// The length of the list.
        count: usize,
    },
}
