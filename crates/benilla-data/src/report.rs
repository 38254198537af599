//! The warnings and errors of a load, as values.

use crate::{Error, Name};

/// Something that is absent from the picture, or stood in for, and is no reason to stop.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// A texture was not found, and a muted colour stands in for it.
    #[error("texture {0} is missing, and a plain colour stands in for it")]
    MissingTexture(Name),
    /// A texture's file has zero bytes, and a muted colour stands in for it.
    #[error("texture {0} is an empty file, and a plain colour stands in for it")]
    EmptyTexture(Name),
    /// An M2 or a WMO was not found, and is drawn as a cube.
    #[error("model {0} is missing, and is drawn as a cube")]
    MissingModel(Name),
    /// A model of ground clutter was not found. Its tufts are left out.
    #[error("clutter model {0} is missing, and is not drawn")]
    MissingTuft(Name),
    /// One of a WMO's group files was not found. The others are drawn.
    #[error("WMO group {0} is missing, and is not drawn")]
    MissingGroup(Name),
    /// A WMO's skybox could not be loaded. The ordinary sky shows.
    #[error("skybox {0} is missing, and the ordinary sky is drawn")]
    MissingSkybox(Name),
    /// An M2 takes a texture from the game's tables, and none was found for it.
    #[error("model {0} has no skin of its own and none was found, so a plain colour stands in")]
    MissingSkin(Name),
    /// A texture that is painted on a character's body was not found. The others are painted.
    #[error("body texture {0} is missing, and is left out")]
    MissingBodyLayer(Name),
    /// The model of a helmet, a shoulder pad or a weapon was not found.
    #[error("item model {0} is missing, and is not drawn")]
    MissingItemModel(Name),
    /// A table or a row that a unit can do without could not be read, for the reason given.
    #[error("{0}; the unit is drawn without it")]
    SkippedRow(String),
    /// A frame of a liquid's texture was not found. With none at all, generated ones are drawn.
    #[error("liquid frame {0} is missing, and others stand in for it")]
    MissingFrame(Name),
    /// A tile's content says that it lies somewhere else. It is drawn where its name says.
    #[error("tile {0} was made for another place, and its doodads and WMOs stay there")]
    MovedTile(Name),
    /// A part that an M2's mesh can do without, such as a light, could not be read, for the reason
    /// given.
    #[error("{0}; the model is drawn without that part")]
    SkippedPart(String),
    /// The Light tables name a row that they lack, or whose bands they lack.
    #[error("{table}.dbc has no usable row {id}; the built-in day stands in for it")]
    MissingLight {
        /// `Light` or `LightParams`.
        table: &'static str,
        /// The row's id.
        id: u32,
    },
    /// A map was opened from files that have no `Light.dbc`.
    #[error(
        "the Light tables are missing (no DBFilesClient\\Light.dbc); the built-in day stands in"
    )]
    MissingLightTables,
    /// A folder has archives that the game would not open, for their names or their place.
    #[error(
        "not read: {archives} in {folder}; as in the game, only the archives of 1.12.1, \
         patch.MPQ and patch-?.MPQ are read, from the Data folder"
    )]
    UnreadArchives {
        /// The folder on disk.
        folder: String,
        /// The first few archives' names.
        archives: String,
    },
    /// A folder has the archives of a client after 1.12.1.
    #[error(
        "{folder} is of a later client, whose files are not read: {archives}; expected those of \
         1.12.1 (terrain.MPQ, model.MPQ and so on), or extracted files"
    )]
    LaterClient {
        /// The folder on disk.
        folder: String,
        /// The first few archives' names.
        archives: String,
    },
}

impl Warning {
    /// For a warning about one missing file: the kind of file, such as `texture`, and its name.
    /// A skin goes by its model's name.
    pub fn missing_file(&self) -> Option<(&'static str, &Name)> {
        match self {
            Self::MissingTexture(name) | Self::MissingFrame(name) => Some(("texture", name)),
            Self::MissingModel(name) | Self::MissingSkybox(name) => Some(("model", name)),
            Self::MissingTuft(name) => Some(("clutter model", name)),
            Self::MissingGroup(name) => Some(("WMO group", name)),
            Self::MissingSkin(name) => Some(("model's skin", name)),
            Self::MissingBodyLayer(name) => Some(("body texture", name)),
            Self::MissingItemModel(name) => Some(("item model", name)),
            _ => None,
        }
    }
}

/// The warnings and errors of a load that carried on past them.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    /// What is missing or not drawn, each named once.
    pub warnings: Vec<Warning>,
    /// The files that could not be used. A bad tile is left out; a bad texture or model has the
    /// same stand-in as a missing one.
    pub errors: Vec<Error>,
}

impl Report {
    /// Adds the warnings and errors of a later report.
    pub fn extend(&mut self, later: Self) {
        self.warnings.extend(later.warnings);
        self.errors.extend(later.errors);
    }
}

/// A message in lower case and with `\` for `/`, so that two spellings of a name give one message.
pub(crate) fn folded(message: &str) -> String {
    message.to_ascii_lowercase().replace('/', "\\")
}
