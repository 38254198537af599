//! `benilla map`.

mod draw;
mod export;
mod folder;
mod grid;
mod inputs;
mod leaflet;
mod manifest;
mod mosaic;
mod owned;
mod page;
mod pyramid;
mod stamp;
mod stitch;
mod stream;

use std::path::PathBuf;

use anyhow::Result;
use benilla::{Backend, View, glam::Vec3, limits::IMAGE_SIDE, math::daylight::TimeOfDay};
use export::Export;
use folder::ExportFolder;
use grid::Shard;
use leaflet::Leaflet;
use owned::FileKind;
use stamp::AdapterId;

use crate::{
    args::{DetailOptions, DeviceOptions, open_data, parse, require_map},
    console::{self, count},
    picture,
};

#[derive(clap::Args)]
pub struct MapArgs {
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
    /// Copy Leaflet from this folder, so that the page works offline. `npm install leaflet` puts it
    /// in node_modules/leaflet
    #[arg(long, value_name = "DIR", conflicts_with = "shard")]
    leaflet: Option<PathBuf>,
    /// Draw only share I of N, from 1. A plain run afterwards completes the export
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Draw every tile again, even those that are up to date
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    detail: DetailOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl MapArgs {
    pub fn run(self) -> Result<()> {
        if picture::is_stdout(&self.output) {
            return Err(console::usage("an export is a folder, so it cannot go to stdout"));
        }
        let leaflet = self.leaflet.as_deref().map(Leaflet::read).transpose()?;
        let (mut renderer, mut export) = self.device.open_during(|| self.open())?;
        let folder = ExportFolder::claim(&self.output, &export.manifest)?;
        if let Some(leaflet) = leaflet {
            leaflet.copy_into(&self.output)?;
        }
        if self.stitch {
            FileKind::Picture.check(&folder.stitched())?;
        }

        // A plain run merges the tiles that shards have left, whichever adapters drew them.
        let adapter = AdapterId::of(renderer.backend().adapter());
        let mut shards = Vec::new();
        match self.shard {
            Some(shard) => folder.write_shard_note(shard, &adapter)?,
            None => shards = folder.read_shard_notes(),
        }

        let mut tiles = self.shard.unwrap_or(Shard::WHOLE).share(&export.tiles);
        let share = tiles.len();
        if !self.force {
            tiles = export.outdated(&folder, tiles, &adapter, &shards);
        }
        let progress = console::progress_bar("tiles", tiles.len())?;
        let drawn = draw::draw(&mut renderer, &mut export, &tiles, &folder, &progress)?;
        progress.suspend(|| {
            console::print_missing_files(&drawn.report.warnings, self.detail.list_missing)
        });
        drop(progress);
        drop(renderer);

        let kept = share - tiles.len();
        let failed = tiles.len() - drawn.tiles;
        let tally = format!("{} drawn, {kept} kept, {failed} failed", count(drawn.tiles, "tile"));
        if self.shard.is_some() {
            console::note(format!("{tally}; a run without --shard completes the export"));
        } else {
            let page = folder.page();
            self.complete(&export, folder, &shards)?;
            console::note(format!("{tally}; open {}", page.display()));
        }
        console::fail_on_errors(&drawn.report)
    }

    fn open(&self) -> Result<Export> {
        let files = open_data(&self.data)?;
        let map = require_map(&files, self.map.as_deref())?;
        let mut options = View { time: self.time, ..View::default() };
        options.overrides.place = self.light_at;
        self.detail.apply(&mut options);
        let export = Export::open(&files, map, self.tile_size, options)?;
        if self.stitch {
            stitch::size(&export.area, self.tile_size)?;
        }
        Ok(export)
    }

    /// Makes what is derived from the tiles. An earlier stitched image is kept up to date too.
    ///
    /// Once that has worked the `shards` are merged, and their notes go.
    fn complete(
        &self,
        export: &Export,
        folder: ExportFolder,
        shards: &[(Shard, AdapterId)],
    ) -> Result<()> {
        let Export { tiles, area, manifest, .. } = export;
        let side = self.tile_size;
        let progress = console::progress_bar("zooms", 0)?;
        folder.remove_vanished(tiles)?;
        let stitches = self.stitch || FileKind::Picture.is_at(&folder.stitched());
        let (stitched, pyramid) = rayon::join(
            || if stitches { stitch::build(&folder, area, side, &progress) } else { Ok(()) },
            || pyramid::build(&folder, tiles, side, &progress),
        );
        drop(progress);
        let mut outcome = pyramid.and(stitched);
        if outcome.is_ok() {
            outcome = shards.iter().try_for_each(|(shard, _)| folder.remove_shard_note(*shard));
        }
        folder.sweep();
        outcome.and(folder.finish(manifest))
    }
}
