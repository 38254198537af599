//! WMO version 17: a building, as a root file and one file for each group.

mod group;
pub(crate) mod records;
mod root;

pub(crate) use group::{WmoGroup, WmoLiquid};
pub(crate) use root::{DoodadSet, WmoRoot};
