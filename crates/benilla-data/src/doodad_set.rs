//! Chooses one of a building's doodad sets.

use std::fmt;

use crate::{Error, Name, Result, formats::wmo::DoodadSet};

/// Which doodad set a building shows, besides set 0.
///
/// ```
/// use benilla_data::DoodadSetChoice;
///
/// assert_eq!(DoodadSetChoice::from("2"), DoodadSetChoice::Number(2));
/// assert_eq!(DoodadSetChoice::from("Set_Inn"), DoodadSetChoice::Name("set_inn".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DoodadSetChoice {
    /// The set with this number, counted from 0.
    Number(usize),
    /// The first set with this name, in any letter case.
    Name(Name),
}

impl DoodadSetChoice {
    /// The number of the chosen one of `sets`, which are those of the building in `file`.
    pub(crate) fn find(&self, sets: &[DoodadSet], file: &str) -> Result<usize> {
        let number = match self {
            // Set 0 is what shows by default, even in a building that has no sets.
            Self::Number(number) => (*number == 0 || *number < sets.len()).then_some(*number),
            Self::Name(name) => sets.iter().position(|set| set.name == *name),
        };
        number.ok_or_else(|| Error::UnknownDoodadSet {
            file: file.to_owned(),
            wanted: self.to_string(),
            sets: sets.iter().map(|set| set.name.clone()).collect(),
        })
    }
}

impl From<usize> for DoodadSetChoice {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

/// Text that is a number means the set with that number, and any other text is a name.
impl From<&str> for DoodadSetChoice {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Name(text.into()), Self::Number)
    }
}

impl fmt::Display for DoodadSetChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}
