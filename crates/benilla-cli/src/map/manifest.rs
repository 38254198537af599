//! `map.json`, which ties an export's pixels to the world and says how it was made.

use anyhow::{Context, Result, ensure};
use benilla::{
    View,
    glam::{IVec2, Vec3},
    math::grid::TileId,
};
use serde::Serialize;
use serde_json::{Map, Value};

use super::grid::{Area, Grid, MAX_ZOOM};

/// The version of `map.json`. It rises whenever a field goes, or changes its meaning.
const VERSION: u64 = 1;
/// The setting that the first exports lack. Those can be taken up with either value of it.
const LATER_SETTING: &str = "particles";

#[derive(Serialize)]
pub struct Manifest {
    version: u64,
    #[serde(flatten)]
    settings: Settings,
    url: &'static str,
    min_zoom: u32,
    max_zoom: u32,
    /// At `max_zoom`.
    yards_per_pixel: f64,
    /// The world position of the top left corner of column 0, row 0, at every zoom.
    origin: WorldPoint,
    /// The rectangle around the tiles, which a stitched image covers.
    area: Rectangle,
    /// The column and row of each tile.
    tiles: Vec<[u32; 2]>,
}

/// What two runs must agree on to share a folder.
#[derive(Serialize)]
struct Settings {
    map: String,
    tile_size: u32,
    time: String,
    light_at: Option<[f32; 3]>,
    anisotropy: u8,
    shadow: bool,
    water: bool,
    models: bool,
    particles: bool,
    glow: bool,
}

#[derive(Serialize)]
struct WorldPoint {
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Rectangle {
    column: u32,
    row: u32,
    /// In pixels, at `max_zoom`.
    width: u32,
    height: u32,
    north_west: WorldPoint,
    south_east: WorldPoint,
}

impl Manifest {
    pub fn new(
        map: String,
        tiles: &[TileId],
        area: &Area,
        grid: Grid,
        view: &View,
        light_at: Option<Vec3>,
    ) -> Self {
        let point = |pixel| WorldPoint { x: grid.world(pixel).x, y: grid.world(pixel).y };
        let start = area.start() * grid.tile_size;
        let size = area.size() * grid.tile_size;
        Self {
            version: VERSION,
            settings: Settings {
                map,
                tile_size: grid.tile_size,
                time: view.time.to_string(),
                light_at: light_at.map(Into::into),
                anisotropy: view.anisotropy,
                shadow: view.show.shadow,
                water: view.show.water,
                models: view.show.models,
                particles: view.show.particles,
                glow: view.show.glow,
            },
            url: "{z}/{x}/{y}.png",
            min_zoom: 0,
            max_zoom: MAX_ZOOM,
            yards_per_pixel: grid.yards_per_pixel(),
            origin: point(IVec2::ZERO),
            area: Rectangle {
                column: area.start().x,
                row: area.start().y,
                width: size.x,
                height: size.y,
                north_west: point(start.as_ivec2()),
                south_east: point((start + size).as_ivec2()),
            },
            tiles: tiles.iter().map(|tile| [tile.column(), tile.row()]).collect(),
        }
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// Whether an earlier run, which wrote `json`, had the same tiles and stated every setting.
    pub fn is_current(&self, json: &[u8]) -> Result<bool> {
        let earlier = fields(json)?;
        let has_same_tiles = earlier.get("tiles") == Some(&serde_json::to_value(&self.tiles)?);
        Ok(has_same_tiles && earlier.contains_key(LATER_SETTING))
    }

    /// Checks that an earlier run, which wrote `json`, had the same settings.
    pub fn check_same(&self, json: &[u8]) -> Result<()> {
        let earlier = fields(json).context("its map.json is damaged, or is not benilla's")?;
        let version = earlier.get("version").context("its map.json is not benilla's")?;
        ensure!(*version == VERSION, "its map.json is version {version}; only {VERSION} is known");
        let settings = fields(&serde_json::to_vec(&self.settings)?)?;
        let changes = settings.iter().filter_map(|(key, now)| {
            let unstated = if key == LATER_SETTING { now } else { &Value::Null };
            let then = earlier.get(key).unwrap_or(unstated);
            (then != now).then(|| format!("{key} {then}, not {now}"))
        });
        let changes: Vec<_> = changes.collect();
        ensure!(
            changes.is_empty(),
            "it holds an export with other settings: {}",
            changes.join("; ")
        );
        Ok(())
    }
}

fn fields(json: &[u8]) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_slice(json)
}
