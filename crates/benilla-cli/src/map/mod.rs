//! `benilla map`.

mod draw;
mod folder;
mod grid;
mod manifest;
mod missing;
mod mosaic;
mod pyramid;
mod source;
mod stamp;
mod stitch;

use std::path::PathBuf;

use anyhow::Result;
use benilla::{
    Scene, View,
    data::{Files, World},
    glam::{Vec3, uvec2},
    limits::IMAGE_SIDE,
    math::daylight::TimeOfDay,
};
use folder::Folder;
use grid::{MAX_ZOOM, Shard};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use manifest::Manifest;
use source::Source;

use crate::{
    args::{Detail, Device, parse},
    console::{self, count},
    maps,
};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A map of --data, by name or id. `benilla maps` lists them
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The folder to fill. A rerun with the same settings resumes
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Pixels along the side of one of the game's tiles, which is 533⅓ yards
    #[arg(long, visible_alias = "size", value_name = "PIXELS", default_value_t = 512)]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=i64::from(IMAGE_SIDE)))]
    tile_size: u32,
    /// The time of day
    #[arg(long, value_name = "HH:MM", default_value_t)]
    time: TimeOfDay,
    /// Light the whole map as this point is lit [default: the light that most of it has]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    light_at: Option<Vec3>,
    /// Also write the whole map as one image, stitched.png
    #[arg(long, conflicts_with = "shard")]
    stitch: bool,
    /// Draw only share I of N, from 1. A plain run afterwards completes the export
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Draw every tile again, as is needed after editing a texture or a model
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    detail: Detail,
    #[command(flatten)]
    device: Device,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (mut renderer, (mut source, mut tiles)) = self.device.open_during(|| {
            let source = self.open()?;
            let tiles = source.stamps(self.shard.unwrap_or(Shard::WHOLE).share(&source.tiles))?;
            Ok((source, tiles))
        })?;
        let Source { world, tiles: all, area, grid, view, .. } = &source;
        let name = world.map().name.to_string();
        let manifest = Manifest::new(name, (all, area), *grid, view, self.light_at);
        let folder = Folder::claim(&self.output, &manifest)?;

        let found = folder.missing.found(world.assets().files());
        let (share, force) = (tiles.len(), self.force || !found.is_empty());
        tiles.retain(|(tile, stamp)| {
            force || !stamp.is_on(&folder.picture(MAX_ZOOM, uvec2(tile.column(), tile.row())))
        });
        let progress = progress_bar("tiles", tiles.len())?;
        let drawn = draw::draw(&mut renderer, &mut source, &tiles, &folder, &progress)?;
        drop((progress, renderer));

        let (kept, failed) = (share - tiles.len(), tiles.len() - drawn.tiles);
        let tally = format!("{} drawn, {kept} kept, {failed} failed", count(drawn.tiles, "tile"));
        if self.shard.is_some() {
            console::note(format!("{tally}; a run without --shard completes the export"));
        } else {
            folder.missing.forget(&found);
            self.complete(&source, &folder)?;
            console::note(format!("{tally}; open {}", folder.page().display()));
        }
        console::outcome(&drawn.report)
    }

    fn open(&self) -> Result<Source> {
        let (files, mut scene) = (Files::open(&self.data)?, Scene::new());
        let world = World::open(&files, maps::require(&files, self.map.as_deref())?, &mut scene)?;
        let mut look = View { time: self.time, ..View::default() };
        look.overrides.place = self.light_at;
        self.detail.apply(&mut look);
        let source = Source::new(world, scene, self.tile_size, look)?;
        if self.stitch {
            stitch::size(&source.area, self.tile_size)?;
        }
        Ok(source)
    }

    /// Makes what is derived from the tiles. An earlier stitched image is kept up to date too.
    fn complete(&self, Source { tiles, area, .. }: &Source, folder: &Folder) -> Result<()> {
        let (side, progress) = (self.tile_size, progress_bar("zooms", 0)?);
        let stitches = self.stitch || folder.stitched().exists();
        let (stitched, pyramid) = rayon::join(
            || if stitches { stitch::build(folder, area, side, &progress) } else { Ok(()) },
            || pyramid::build(folder, tiles, side, &progress),
        );
        folder.sweep();
        pyramid.and(stitched)
    }
}

/// It shows only on a terminal, and goes when it is dropped.
fn progress_bar(label: &'static str, length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(length as u64).with_style(style).with_prefix(label);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}
