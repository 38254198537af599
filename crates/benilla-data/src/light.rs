//! The five Light tables, read into a map's [`Daylight`].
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

use std::sync::Arc;

use benilla_math::{
    color::Rgb8,
    daylight::{Band, Blend, Profile, Slot, Zone, yards_from_inches},
};
use benilla_scene::sky::{Ambience, Conditions, Daylight};
use rustc_hash::FxHashMap;

use crate::{
    Error, Files, Name, Report, Result, Warning,
    formats::dbc::{Dbc, Row},
    limits,
};

/// The Light row of every map that has no default of its own.
const FALLBACK_LIGHT: u32 = 1;
const SLIME_PROFILE: u32 = 6;
const MAGMA_PROFILE: u32 = 7;
const BAND_COLUMNS: usize = 34;

/// The id of a map given as a number or as its folder's name in any case, if it has one.
///
/// Names come from `Map.dbc`. The two continents are known without it.
pub fn map_id(files: &Files, map: &str) -> Result<Option<u32>> {
    if let Ok(id) = map.parse() {
        return Ok(Some(id));
    }
    let name = Name::from(map);
    Ok(crate::maps::listed(files)?.into_iter().find(|map| map.name == name).and_then(|map| map.id))
}

/// `Light`, `LightParams`, `LightIntBand`, `LightFloatBand` and `LightSkybox`, in the 1.12 layout.
#[derive(Clone, Debug)]
pub struct LightTables {
    lights: Table,
    profiles: Table,
    colors: Table,
    scalars: Table,
    /// Only ghosts need it, so generated folders often leave it out.
    skyboxes: Option<Table>,
}

#[derive(Clone, Debug)]
struct Table {
    file: Dbc,
    places: FxHashMap<u32, usize>,
}

impl Table {
    fn new(file: Dbc, columns: usize) -> Result<Self> {
        let file = file.with_columns(columns)?;
        Error::limit(file.origin(), "rows", file.rows().len() as u64, limits::LIGHT_ROWS)?;
        let places = file.rows().enumerate().map(|(place, row)| (row.u32(0), place)).collect();
        Ok(Self { file, places })
    }

    fn get(&self, id: u64) -> Option<Row<'_>> {
        Some(self.file.row(*self.places.get(&u32::try_from(id).ok()?)?))
    }
}

impl LightTables {
    /// Reads the tables, or gives none if there is no `Light.dbc`.
    pub fn open(files: &Files) -> Result<Option<Self>> {
        Dbc::open(files, "Light")?.map(|lights| Self::with_lights(files, lights)).transpose()
    }

    /// Reads the tables, which must be there.
    pub fn require(files: &Files) -> Result<Self> {
        Self::with_lights(files, Dbc::require(files, "Light")?)
    }

    fn with_lights(files: &Files, lights: Dbc) -> Result<Self> {
        let table = |name, columns| Table::new(Dbc::require(files, name)?, columns);
        Ok(Self {
            lights: Table::new(lights, 12)?,
            profiles: table("LightParams", 9)?,
            colors: table("LightIntBand", BAND_COLUMNS)?,
            scalars: table("LightFloatBand", BAND_COLUMNS)?,
            skyboxes: Dbc::open(files, "LightSkybox")?
                .map(|file| Table::new(file, 2))
                .transpose()?,
        })
    }

    /// The daylight of the map with this id. One with no id or no default light takes light 1.
    ///
    /// Where the tables name a row that they lack, the built-in day stands in, with a warning.
    pub fn daylight(&self, map: Option<u32>, report: &mut Report) -> Result<Daylight> {
        let mut reader = Reader {
            tables: self,
            built_in: Daylight::default(),
            known: FxHashMap::default(),
            report,
        };
        let rows = self.lights.file.rows().filter(|row| Some(row.u32(1)) == map);
        Error::limit(
            self.lights.file.origin(),
            "lights on one map",
            rows.clone().count() as u64,
            limits::MAP_LIGHTS,
        )?;

        let (mut base, mut zones) = (self.lights.get(FALLBACK_LIGHT.into()), Vec::new());
        for row in rows {
            let [x, y, z, inner, outer] = row.finite(2)?;
            match Zone::from_stored([x, y, z], inner, outer) {
                Some(zone) => zones.push((zone, reader.ambience(row)?)),
                None => base = Some(row),
            }
        }
        let base = base.map(|row| reader.ambience(row)).transpose()?;
        if base.is_none() {
            reader.lacks("Light", FALLBACK_LIGHT);
        }
        // Tables that have no magma in mind leave these two out.
        let [magma, slime] =
            [MAGMA_PROFILE, SLIME_PROFILE].map(|id| self.profiles.get(id.into()).and(Some(id)));
        Ok(Daylight {
            magma: reader.profile(magma.unwrap_or(0))?.unwrap_or(reader.built_in.magma.clone()),
            slime: reader.profile(slime.unwrap_or(0))?.unwrap_or(reader.built_in.slime.clone()),
            base: base.unwrap_or(reader.built_in.base),
            zones,
        })
    }

    fn profile(&self, id: u32) -> Result<Option<Profile>> {
        let Some(row) = self.profiles.get(id.into()) else { return Ok(None) };
        let [glow, river_shallow, river_deep, ocean_shallow, ocean_deep] = row.finite(4)?;
        let mut profile = Profile {
            highlight: row.u32(1) != 0,
            glow,
            river_alpha: [river_shallow, river_deep],
            ocean_alpha: [ocean_shallow, ocean_deep],
            ..Profile::default()
        };
        let color = |_, row: Row, column| Ok(Rgb8::from_hex(row.u32(column)));
        let scalar = |band, row: Row, column| {
            row.finite(column)
                .map(|[value]| if band == 0 { yards_from_inches(value) } else { value })
        };
        let whole = read_bands(&self.colors, id, &mut profile.colors, color)?
            && read_bands(&self.scalars, id, &mut profile.scalars, scalar)?;
        Ok(whole.then_some(profile))
    }
}

/// Fills the bands of a profile, and says whether the table has any. An absent one has no keys.
fn read_bands<T: Blend>(
    table: &Table,
    profile: u32,
    bands: &mut [Band<T>],
    value: impl Fn(usize, Row, usize) -> Result<T>,
) -> Result<bool> {
    let (first, mut any) = (bands.len() as u64 * (u64::from(profile) - 1) + 1, false);
    for (index, band) in bands.iter_mut().enumerate() {
        let Some(row) = table.get(first + index as u64) else { continue };
        let (count, most) = (row.u32(1) as usize, Band::<T>::MAX_KEYS);
        if count > most {
            return Err(row.damaged(format_args!("a band of {count} keys, where {most} fit")));
        }
        let key = |i| {
            Ok((row.u32(2 + i).try_into().unwrap_or(u16::MAX), value(index, row, 2 + most + i)?))
        };
        (*band, any) = (Band::new((0..count).map(key).collect::<Result<Vec<_>>>()?), true);
    }
    Ok(any)
}

/// Reads each profile of a map once.
struct Reader<'a> {
    tables: &'a LightTables,
    built_in: Daylight,
    known: FxHashMap<u32, Option<Arc<Profile>>>,
    report: &'a mut Report,
}

impl Reader<'_> {
    fn lacks(&mut self, table: &'static str, id: u32) {
        self.report.warnings.push(Warning::MissingLight { table, id });
    }

    /// None for id 0, which names no profile, and for one that the tables lack.
    fn profile(&mut self, id: u32) -> Result<Option<Arc<Profile>>> {
        if id != 0 && !self.known.contains_key(&id) {
            let profile = self.tables.profile(id)?;
            if profile.is_none() {
                self.lacks("LightParams", id);
            }
            self.known.insert(id, profile.map(Arc::new));
        }
        Ok(self.known.get(&id).cloned().flatten())
    }

    fn ambience(&mut self, light: Row) -> Result<Ambience> {
        let stored = |slot| light.u32(7 + slot as usize);
        let ids = Slot::ALL
            .map(|slot| if stored(slot) == 0 { stored(Slot::Clear) } else { stored(slot) });
        let mut profiles = self.built_in.base.profiles.clone();
        for (slot, id) in profiles.iter_mut().zip(ids) {
            if let Some(profile) = self.profile(id)? {
                *slot = profile;
            }
        }
        let death = self.tables.profiles.get(ids[Slot::Death as usize].into());
        let skybox = death.map(|row| row.u32(2)).filter(|&id| id != 0).map(|id| {
            match self.tables.skyboxes.as_ref().and_then(|table| table.get(id.into())) {
                Some(row) => row.name(1).map(|name| name.to_string()),
                None => Ok(Ambience::DEATH_CLOUDS.to_owned()),
            }
        });
        Ok(Ambience { profiles, ghost_skybox: skybox.transpose()?.filter(|name| !name.is_empty()) })
    }
}

/// The light at one place and time, as plain values. Colours are gamma bytes, lengths yards.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    /// The fog's colour.
    pub fog_color: [u8; 3],
    /// The depth at which fog starts. It may be negative.
    pub fog_start: f32,
    /// The depth at which fog hides everything.
    pub fog_end: f32,
    /// The weight of the glow pass, from 0 to 1.
    pub glow: f32,
    /// The model that replaces the sky, as the tables name it. Only a ghost has one.
    pub skybox: Option<String>,
    /// The light that reaches everything.
    pub ambient: [u8; 3],
    /// Sunlight on a surface that faces it.
    pub diffuse: [u8; 3],
    /// The sheen, and the tint of the sun and the moon.
    pub specular: [u8; 3],
    /// The unit vector towards the light.
    pub sun_direction: [f32; 3],
    /// The sky's gradient, from the zenith down.
    pub sky: [[u8; 3]; 5],
    /// From 0, a clear sky, to 1, a covered one.
    pub cloud_density: f32,
    /// The RGBA of shallow and of deep river.
    pub river: [[u8; 4]; 2],
    /// The RGBA of shallow and of deep ocean.
    pub ocean: [[u8; 4]; 2],
}

impl Summary {
    /// What `daylight` gives under `at`, with the far clip `far_clip` yards away.
    pub fn new(daylight: &Daylight, at: &Conditions, far_clip: f32) -> Self {
        let record = daylight.record(at);
        let fog = record.fog(far_clip);
        let [river, ocean] =
            [record.river_ramp(), record.ocean_ramp()].map(|ramp| [ramp.shallow, ramp.deep]);
        Self {
            fog_color: record.fog_color.to_array(),
            fog_start: fog.start,
            fog_end: fog.end,
            glow: record.glow_weight(),
            skybox: daylight.ghost_skybox().filter(|_| at.ghost).map(str::to_owned),
            ambient: record.ambient.to_array(),
            diffuse: record.diffuse.to_array(),
            specular: record.specular.to_array(),
            sun_direction: record.sun(at.time).direction.to_array(),
            sky: record.sky.map(Rgb8::to_array),
            cloud_density: record.cloud_density,
            river,
            ocean,
        }
    }
}
