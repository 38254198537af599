//! `benilla map`.

mod draw;
mod folder;
mod grid;
mod inputs;
mod manifest;
mod mosaic;
mod owned;
mod pyramid;
mod source;
mod stamp;
mod stitch;
mod stream;

use std::path::PathBuf;

use anyhow::Result;
use benilla::{View, glam::Vec3, limits::IMAGE_SIDE, math::daylight::TimeOfDay};
use folder::Folder;
use grid::Shard;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use owned::Owned;
use source::Source;

use crate::{
    args::{Detail, Device, parse},
    console::{self, count},
    maps, picture,
};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// A map of --data, by name or id. `benilla maps` lists them
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The folder to fill. A rerun with the same settings draws only what has changed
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
    /// Draw every tile again, even those that are up to date
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    detail: Detail,
    #[command(flatten)]
    device: Device,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if picture::is_stdout(&self.output) {
            return Err(console::usage("an export is a folder, so it cannot go to stdout"));
        }
        let (mut renderer, mut source) = self.device.open_during(|| self.open())?;
        let folder = Folder::claim(&self.output, &source.manifest)?;
        if self.stitch {
            Owned::Picture.check(&folder.stitched())?;
        }

        let mut tiles = self.shard.unwrap_or(Shard::WHOLE).share(&source.tiles);
        let share = tiles.len();
        if !self.force {
            tiles = source.outdated(&folder, tiles);
        }
        let progress = progress_bar("tiles", tiles.len())?;
        let drawn = draw::draw(&mut renderer, &mut source, &tiles, &folder, &progress)?;
        progress
            .suspend(|| console::tell_missing(&drawn.report.warnings, self.detail.list_missing));
        drop((progress, renderer));

        let (kept, failed) = (share - tiles.len(), tiles.len() - drawn.tiles);
        let tally = format!("{} drawn, {kept} kept, {failed} failed", count(drawn.tiles, "tile"));
        if self.shard.is_some() {
            console::note(format!("{tally}; a run without --shard completes the export"));
        } else {
            let page = folder.page();
            self.complete(&source, folder)?;
            console::note(format!("{tally}; open {}", page.display()));
        }
        console::outcome(&drawn.report)
    }

    fn open(&self) -> Result<Source> {
        let files = crate::args::open_data(&self.data)?;
        let map = maps::require(&files, self.map.as_deref())?;
        let mut look = View { time: self.time, ..View::default() };
        look.overrides.place = self.light_at;
        self.detail.apply(&mut look);
        let source = Source::open(&files, map, self.tile_size, look)?;
        if self.stitch {
            stitch::size(&source.area, self.tile_size)?;
        }
        Ok(source)
    }

    /// Makes what is derived from the tiles. An earlier stitched image is kept up to date too.
    fn complete(&self, source: &Source, folder: Folder) -> Result<()> {
        let Source { tiles, area, manifest, .. } = source;
        let side = self.tile_size;
        let progress = progress_bar("zooms", 0)?;
        folder.remove_vanished(tiles)?;
        let stitches = self.stitch || Owned::Picture.is_at(&folder.stitched());
        let (stitched, pyramid) = rayon::join(
            || if stitches { stitch::build(&folder, area, side, &progress) } else { Ok(()) },
            || pyramid::build(&folder, tiles, side, &progress),
        );
        drop(progress);
        folder.sweep();
        pyramid.and(stitched).and(folder.finish(manifest))
    }
}

/// It shows only on a terminal, and goes when it is dropped.
fn progress_bar(label: &'static str, length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(length as u64).with_style(style).with_prefix(label);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}
