//! Opens the Light tables, and puts a map's daylight together from their rows.

use std::sync::Arc;

use benilla_math::daylight::{Profile, Slot, Zone};
use benilla_scene::sky::{Ambience, Daylight};
use rustc_hash::FxHashMap;

use super::{profile::ProfileTables, table::IndexedTable};
use crate::{
    Error, Files, Report, Result, Warning,
    formats::{
        columns::{light, light_band, light_params, light_skybox},
        dbc::{Dbc, DbcRow},
    },
    limits,
};

/// The Light row of every map that has no default of its own.
const FALLBACK_LIGHT: u32 = 1;
const SLIME_PROFILE: u32 = 6;
const MAGMA_PROFILE: u32 = 7;

/// `Light`, `LightParams`, `LightIntBand`, `LightFloatBand` and `LightSkybox`, in the 1.12 layout.
#[derive(Clone, Debug)]
pub struct LightTables {
    lights: IndexedTable,
    profiles: ProfileTables,
    /// Only ghosts need it, so generated folders often leave it out.
    skyboxes: Option<IndexedTable>,
}

impl LightTables {
    /// Reads the Light tables, or gives none if there is no `Light.dbc`.
    ///
    /// # Errors
    ///
    /// With a `Light.dbc`, fails as [`Self::require`] does.
    pub fn open(files: &Files) -> Result<Option<Self>> {
        let Some(lights) = Dbc::open(files, "Light")? else { return Ok(None) };
        Self::with_lights(files, lights).map(Some)
    }

    /// Reads the Light tables, which must be there. Only `LightSkybox` is optional.
    ///
    /// # Errors
    ///
    /// Fails if a table is missing or damaged, has the layout of another version, or has more rows
    /// than [`limits::LIGHT_ROWS`].
    pub fn require(files: &Files) -> Result<Self> {
        Self::with_lights(files, Dbc::require(files, "Light")?)
    }

    fn with_lights(files: &Files, lights: Dbc) -> Result<Self> {
        let table = |name, columns| IndexedTable::new(Dbc::require(files, name)?, columns);
        Ok(Self {
            lights: IndexedTable::new(lights, light::COUNT)?,
            profiles: ProfileTables {
                params: table("LightParams", light_params::COUNT)?,
                colors: table("LightIntBand", light_band::COUNT)?,
                scalars: table("LightFloatBand", light_band::COUNT)?,
            },
            skyboxes: match Dbc::open(files, "LightSkybox")? {
                Some(file) => Some(IndexedTable::new(file, light_skybox::COUNT)?),
                None => None,
            },
        })
    }

    /// The daylight of the map with this id. One with no id or no default light takes light 1.
    ///
    /// The built-in day stands in for a profile that the tables lack, with a warning in `report`,
    /// and for a damaged one, with an error. A damaged light is left out, with an error.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if the map has more lights than [`limits::MAP_LIGHTS`].
    pub fn daylight(&self, map: Option<u32>, report: &mut Report) -> Result<Daylight> {
        let rows = self.lights.file.rows().filter(|row| Some(row.u32(light::MAP)) == map);
        let count = rows.clone().count() as u64;
        Error::limit(self.lights.file.origin(), "lights on one map", count, limits::MAP_LIGHTS)?;

        let mut reader = AmbienceReader::new(self, report);
        let mut default_light = self.lights.get(FALLBACK_LIGHT);
        let mut zones = Vec::new();
        for row in rows {
            match zone(row) {
                Ok(Some(zone)) => zones.push((zone, reader.ambience(row))),
                Ok(None) => default_light = Some(row),
                Err(error) => reader.report.errors.push(error),
            }
        }
        let base = default_light.map(|row| reader.ambience(row));
        if base.is_none() {
            reader.warn_missing("Light", FALLBACK_LIGHT);
        }
        Ok(Daylight {
            magma: reader.optional_profile(MAGMA_PROFILE).unwrap_or(reader.built_in.magma.clone()),
            slime: reader.optional_profile(SLIME_PROFILE).unwrap_or(reader.built_in.slime.clone()),
            base: base.unwrap_or(reader.built_in.base),
            zones,
        })
    }
}

/// The sphere of a row of `Light`, or `None` for a map's default light.
fn zone(row: DbcRow) -> Result<Option<Zone>> {
    let position = row.finite_array(light::POSITION)?;
    let inner_radius = row.finite(light::INNER_RADIUS)?;
    let outer_radius = row.finite(light::OUTER_RADIUS)?;
    Ok(Zone::from_stored(position, inner_radius, outer_radius))
}

/// Reads each profile and skybox of a map once, and reports those that cannot be used.
struct AmbienceReader<'a> {
    tables: &'a LightTables,
    built_in: Daylight,
    profiles: FxHashMap<u32, Option<Arc<Profile>>>,
    skyboxes: FxHashMap<u32, String>,
    report: &'a mut Report,
}

impl<'a> AmbienceReader<'a> {
    fn new(tables: &'a LightTables, report: &'a mut Report) -> Self {
        Self {
            tables,
            built_in: Daylight::default(),
            profiles: FxHashMap::default(),
            skyboxes: FxHashMap::default(),
            report,
        }
    }

    /// The profiles and the skybox that a row of `Light` names.
    fn ambience(&mut self, row: DbcRow) -> Ambience {
        let mut profiles = self.built_in.base.profiles.clone();
        for slot in Slot::ALL {
            if let Some(profile) = self.profile(profile_id(row, slot)) {
                profiles[slot as usize] = profile;
            }
        }
        Ambience { profiles, ghost_skybox: self.skybox_of(profile_id(row, Slot::Death)) }
    }

    /// `None` for id 0, which names no profile, and for one that is missing or damaged.
    fn profile(&mut self, id: u32) -> Option<Arc<Profile>> {
        if id == 0 {
            return None;
        }
        if let Some(known) = self.profiles.get(&id) {
            return known.clone();
        }
        let mut profile = None;
        match self.tables.profiles.read(id) {
            Ok(Some(read)) => profile = Some(Arc::new(read)),
            Ok(None) => self.warn_missing("LightParams", id),
            Err(error) => self.report.errors.push(error),
        }
        self.profiles.insert(id, profile.clone());
        profile
    }

    /// A profile that `LightParams` may lack with no warning, as tables made for one map do.
    fn optional_profile(&mut self, id: u32) -> Option<Arc<Profile>> {
        self.tables.profiles.params.get(id)?;
        self.profile(id)
    }

    /// The name of a profile's skybox, if it has one.
    fn skybox_of(&mut self, profile: u32) -> Option<String> {
        let id = self.tables.profiles.params.get(profile)?.u32(light_params::SKYBOX);
        if id == 0 {
            return None;
        }
        if !self.skyboxes.contains_key(&id) {
            let name = self.read_skybox(id).unwrap_or_else(|| Ambience::DEATH_CLOUDS.to_owned());
            self.skyboxes.insert(id, name);
        }
        self.skyboxes.get(&id).filter(|name| !name.is_empty()).cloned()
    }

    /// `None` if the row is missing or damaged.
    fn read_skybox(&mut self, id: u32) -> Option<String> {
        match self.tables.skyboxes.as_ref()?.get(id)?.name(light_skybox::MODEL_PATH) {
            Ok(name) => Some(name.to_string()),
            Err(error) => {
                self.report.errors.push(error);
                None
            }
        }
    }

    fn warn_missing(&mut self, table: &'static str, id: u32) {
        self.report.warnings.push(Warning::MissingLight { table, id });
    }
}

/// The profile in one slot of a row of `Light`. An empty slot takes the clear one's.
fn profile_id(row: DbcRow, slot: Slot) -> u32 {
    match row.u32(light::PROFILES + slot as usize) {
        0 => row.u32(light::PROFILES + Slot::Clear as usize),
        id => id,
    }
}
