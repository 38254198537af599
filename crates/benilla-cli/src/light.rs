//! `benilla light`.

use std::path::PathBuf;

use anyhow::Result;
use benilla::{
    data::{
        self, Error, Name, Report,
        light::{self, LightTables, Summary},
    },
    glam::Vec3,
    math::fog::DEFAULT_FAR_CLIP,
    sky::Conditions,
};

use crate::{
    args::{LightOptions, open_data, parse},
    console,
};

#[derive(clap::Args)]
pub struct LightArgs {
    /// The game's folder, or one that has only the Light tables
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The map's name or id
    #[arg(long, value_name = "NAME|ID")]
    map: String,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    at: Vec3,
    /// The far clip, which the fog never ends beyond, or off
    #[arg(long, value_name = "YARDS", value_parser = parse::far_clip)]
    #[arg(default_value_t = DEFAULT_FAR_CLIP)]
    far_clip: f32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    light: LightOptions,
}

impl LightArgs {
    pub fn run(self) -> Result<()> {
        let files = open_data(&self.data)?;
        let tables = LightTables::require(&files)?;
        let id = light::map_id(&files, &self.map)?;
        if id.is_none() {
            // A map that Map.dbc does not list still has a light, if it exists.
            let wanted = Name::from(&*self.map);
            let maps = data::maps(&files)?;
            if !maps.iter().any(|map| map.name == wanted) {
                return Err(Error::UnknownMap { wanted, searched: files.summary(), maps }.into());
            }
        }
        let mut report = Report::default();
        let daylight = tables.daylight(id, &mut report)?;
        console::print_report(&report, false);
        let LightOptions { time, weather, ghost } = self.light;
        let storm = weather.storm_weight();
        let conditions = Conditions { eye: self.at, time, storm, liquid: None, ghost };
        console::print_record(&Summary::new(&daylight, &conditions, self.far_clip), self.json)?;
        console::fail_on_errors(&report)
    }
}
