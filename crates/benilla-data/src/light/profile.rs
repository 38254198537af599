//! Reads one profile of the Light tables: the colours and distances of a whole day.

use benilla_math::{
    color::Rgb8,
    daylight::{Band, Blend, Profile, yards_from_inches},
};

use super::table::IndexedTable;
use crate::{
    Result,
    formats::{
        columns::{light_band, light_params},
        dbc::DbcRow,
    },
};

/// The scalar band of the fog's end, which the table has in inches.
const FOG_END_BAND: usize = 0;

/// `LightParams`, `LightIntBand` and `LightFloatBand`.
#[derive(Clone, Debug)]
pub(super) struct ProfileTables {
    pub params: IndexedTable,
    pub colors: IndexedTable,
    pub scalars: IndexedTable,
}

impl ProfileTables {
    /// The profile with this id, which is not 0. `None` if any of the three tables lacks it.
    pub fn read(&self, id: u32) -> Result<Option<Profile>> {
        let Some(row) = self.params.get(id) else { return Ok(None) };
        let mut profile = Profile {
            highlight: row.u32(light_params::HIGHLIGHT) != 0,
            glow: row.finite(light_params::GLOW)?,
            river_alpha: row.finite_array(light_params::RIVER_ALPHAS)?,
            ocean_alpha: row.finite_array(light_params::OCEAN_ALPHAS)?,
            ..Profile::default()
        };
        let is_complete = read_bands(&self.colors, id, &mut profile.colors, color)?
            && read_bands(&self.scalars, id, &mut profile.scalars, scalar)?;
        Ok(is_complete.then_some(profile))
    }
}

fn color(_band: usize, row: DbcRow, column: usize) -> Result<Rgb8> {
    Ok(Rgb8::from_hex(row.u32(column)))
}

fn scalar(band: usize, row: DbcRow, column: usize) -> Result<f32> {
    let value = row.finite(column)?;
    Ok(if band == FOG_END_BAND { yards_from_inches(value) } else { value })
}

/// Fills the bands of a profile, and says whether the table has any. An absent one has no keys.
///
/// `read_value` takes the band's index, its row and a column.
fn read_bands<T: Blend>(
    table: &IndexedTable,
    profile: u32,
    bands: &mut [Band<T>],
    read_value: fn(usize, DbcRow, usize) -> Result<T>,
) -> Result<bool> {
    // The bands of all profiles are numbered in one run, from 1.
    let first_id = bands.len() as u64 * (u64::from(profile) - 1) + 1;
    let mut has_any = false;
    for (index, band) in bands.iter_mut().enumerate() {
        let Ok(id) = u32::try_from(first_id + index as u64) else { break };
        let Some(row) = table.get(id) else { continue };
        let count = row.u32(light_band::KEY_COUNT) as usize;
        let most = Band::<T>::MAX_KEYS;
        if count > most {
            return Err(row.damaged(format_args!("a band of {count} keys, where {most} fit")));
        }
        let mut keys = Vec::with_capacity(count);
        for key in 0..count {
            let time = row.u32(light_band::TIMES + key).try_into().unwrap_or(u16::MAX);
            keys.push((time, read_value(index, row, light_band::VALUES + key)?));
        }
        *band = Band::new(keys);
        has_any = true;
    }
    Ok(has_any)
}
