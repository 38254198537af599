//! What loading has to say, as values.

use crate::{Error, Name};

/// Something that is absent from the picture, or stood in for, though no file is damaged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// A texture was not found, and is drawn green.
    #[error("texture {0} is missing, and is drawn green")]
    MissingTexture(Name),
    /// An M2 or a WMO was not found, and is drawn as a cube.
    #[error("model {0} is missing, and is drawn as a cube")]
    MissingModel(Name),
    /// One of a WMO's group files was not found. The others are drawn.
    #[error("WMO group {0} is missing, and is not drawn")]
    MissingGroup(Name),
    /// The Light tables name a row that they lack, or whose bands they lack.
    #[error("{table}.dbc has no usable row {id}; the built-in day stands in for it")]
    MissingLight {
        /// `Light` or `LightParams`.
        table: &'static str,
        /// The row's id.
        id: u32,
    },
}

/// The outcome of a load that carried on past its troubles.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    /// What is missing or not drawn, each named once.
    pub warnings: Vec<Warning>,
    /// The files that could not be used. A bad tile is left out; a bad texture or model has the
    /// same stand-in as a missing one.
    pub errors: Vec<Error>,
}
