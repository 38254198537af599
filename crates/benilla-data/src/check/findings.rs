//! What a check has found, sorted by cause.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, Report, Warning};

/// What has become of a thing that did not load as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It is there, and cannot be used.
    Refused,
    /// Something names it, and it is not there.
    Missing,
    /// It is there, and all or a part of it is left out of the picture.
    NotDrawn,
}

/// A kind of trouble.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    /// What becomes of the things that have this trouble.
    pub outcome: Outcome,
    /// A few words, such as `texture` or `damaged chunk MCNK`.
    pub name: String,
}

/// The messages of a [`FolderCheck`](crate::FolderCheck), by their causes.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    by_cause: BTreeMap<Cause, BTreeSet<String>>,
    /// Every message in lower case, since maps spell one name in several ways.
    seen: BTreeSet<String>,
}

impl Findings {
    /// Each cause with its messages, the gravest outcome first.
    pub fn causes(&self) -> impl Iterator<Item = (&Cause, &BTreeSet<String>)> {
        self.by_cause.iter()
    }

    /// The number of messages with this outcome.
    pub fn count(&self, outcome: Outcome) -> usize {
        let causes = self.causes().filter(|(cause, _)| cause.outcome == outcome);
        causes.map(|(_, messages)| messages.len()).sum()
    }

    pub(super) fn add(&mut self, report: Report) {
        let errors = report.errors.iter().map(|it| (Cause::of_error(it), it.to_string()));
        let warnings = report.warnings.iter().map(|it| (Cause::of_warning(it), it.to_string()));
        for (cause, message) in errors.chain(warnings) {
            if self.seen.insert(crate::report::folded(&message)) {
                self.by_cause.entry(cause).or_default().insert(message);
            }
        }
    }
}

impl Cause {
    fn new(outcome: Outcome, name: impl Into<String>) -> Self {
        Self { outcome, name: name.into() }
    }

    fn of_error(error: &Error) -> Self {
        use Outcome::{Missing, Refused};
        match error {
            Error::Io { .. } | Error::NotAFolder { .. } => Self::new(Refused, "unreadable"),
            Error::Damaged { place, .. } => Self::new(Refused, format!("damaged {place}")),
            Error::Unsupported { .. } | Error::NotABuilding { .. } => {
                Self::new(Refused, "another format or version")
            }
            Error::Limit { what, .. } => Self::new(Refused, format!("too many {what}")),
            Error::AssetLimit { .. } => Self::new(Refused, "too many bytes at once"),
            Error::Refused { .. } | Error::Unit(_) => Self::new(Refused, "invalid content"),
            Error::NotFound { .. } | Error::UnknownMap { .. } => Self::new(Missing, "file"),
            Error::MissingRow { table, .. } => Self::new(Missing, format!("row of {table}")),
            Error::UnknownChoice { .. } => Self::new(Missing, "race or look"),
            Error::UnknownDoodadSet { .. } => Self::new(Missing, "doodad set"),
        }
    }

    fn of_warning(warning: &Warning) -> Self {
        use Outcome::{Missing, NotDrawn, Refused};
        if let Some((kind, _)) = warning.missing_file() {
            return Self::new(Missing, kind);
        }
        match warning {
            Warning::MissingLight { .. } | Warning::MissingLightTables => {
                Self::new(Missing, "light")
            }
            Warning::EmptyTexture(_) => Self::new(NotDrawn, "empty texture"),
            Warning::SkippedRow(_) => Self::new(NotDrawn, "part of a unit"),
            Warning::MovedTile(_) => Self::new(NotDrawn, "objects of a moved tile"),
            Warning::UnreadArchives { .. } => Self::new(NotDrawn, "archive that is not read"),
            Warning::LaterClient { .. } => Self::new(Refused, "another format or version"),
            _ => Self::new(NotDrawn, "part of a model"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_packed_model_keeps_its_whole_name() {
        let error = Error::Damaged {
            file: "model.MPQ".into(),
            place: "Wolf.m2".into(),
            offset: 32,
            problem: "its sector table is cut short".into(),
        };
        assert_eq!(Cause::of_error(&error), Cause::new(Outcome::Refused, "damaged Wolf.m2"));
    }
}
