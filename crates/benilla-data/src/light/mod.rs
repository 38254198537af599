//! The five Light tables, read into a map's [`Daylight`](benilla_scene::sky::Daylight).
//!
//! ```no_run
//! use benilla_data::{Files, Report, light::LightTables};
//! use benilla_scene::sky::Conditions;
//!
//! let tables = LightTables::require(&Files::open("Data")?)?;
//! let daylight = tables.daylight(Some(0), &mut Report::default())?;
//! println!("{:?}", daylight.record(&Conditions::default()).fog_color);
//! # Ok::<(), benilla_data::Error>(())
//! ```

mod profile;
mod summary;
mod table;
mod tables;

pub use summary::Summary;
pub use tables::LightTables;

use crate::{Files, Name, Result};

/// The id of a map given as a number or as its folder's name in any case, if it has one.
///
/// Names come from `Map.dbc`. The two continents are known without it.
///
/// # Errors
///
/// Fails if `Map.dbc` is needed, and is there but cannot be read.
pub fn map_id(files: &Files, map: &str) -> Result<Option<u32>> {
    if let Ok(id) = map.parse() {
        return Ok(Some(id));
    }
    let name = Name::from(map);
    let listed = crate::maps::listed(files)?;
    Ok(listed.into_iter().find(|map| map.name == name).and_then(|map| map.id))
}
