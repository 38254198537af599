//! `benilla render`.

mod batch;
mod blank;
mod frames;
mod inputs;
mod job;
mod names;
mod period;
mod pose;
mod readback;
mod summary;
mod tiles;
mod timing;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;
use benilla::{Adapter, Backend, Renderer, Size, Stats, View, data::Report};
use benilla_viewer::LoadedScene;
use serde_json::json;

use self::{batch::Batch, job::PictureJob, readback::ReadbackQueue, summary::BatchSummary};
pub use self::{frames::LoopOptions, pose::PoseOptions, tiles::load_view};
use crate::{
    args::{
        CameraOptions, DeviceOptions, InputOptions, OutputOptions, ViewOptions, fit_samples, parse,
    },
    atomic, console, threads,
};

#[derive(clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    input: InputOptions,
    /// More files, each drawn into the folder -o. A folder, or a pattern such as 'Creature/*',
    /// stands for each .m2, .wmo and .adt in it
    #[arg(value_name = "MORE", help_heading = None)]
    more_files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputOptions,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    size: Size,
    /// Clear to transparent, with no sky and no horizon
    #[arg(long)]
    transparent: bool,
    /// Print what was drawn, as JSON; or for many files, what came of each
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pose: PoseOptions,
    #[command(flatten)]
    frames: LoopOptions,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl RenderArgs {
    pub fn run(self) -> Result<()> {
        if let Some(first) = self.input.file()
            && (!self.more_files.is_empty()
                || inputs::stands_for_many(first)
                || self.output.names_folder())
        {
            return self.draw_many(first);
        }
        if self.json && self.output.shares_stdout() {
            return Err(console::usage(
                "--json and the picture cannot both go to stdout; give -o a file",
            ));
        }
        self.output.check()?;
        let (renderer, mut job) = self.device.open_during(|| self.prepare(self.input.open()?))?;
        fit_samples(&mut job.view, renderer.backend().adapter());
        console::print_report(&job.loaded.report, self.view.detail.list_missing);
        let stats = match job.frame_loop {
            Some(_) => self.draw_loop(renderer, &mut job)?,
            None => self.draw_still(renderer, &job)?,
        };
        if self.json {
            print_stats(&stats)?;
        }
        console::fail_on_errors(&job.loaded.report)
    }

    fn draw_still(&self, mut renderer: Renderer<impl Backend>, job: &PictureJob) -> Result<Stats> {
        let mut picture = renderer.render(&job.loaded.scene, &job.view)?;
        // The search for a reason draws frames of its own, which have other counts.
        let stats = renderer.stats();
        if let Some(reason) = blank::explain(&mut renderer, &job.loaded, &job.view)? {
            console::warn(reason);
        }
        if self.transparent {
            picture = picture.with_straight_alpha();
        }
        self.output.save(&picture, renderer)?;
        Ok(stats)
    }

    /// Draws an animated PNG, while another thread writes it. The counts are its last frame's.
    fn draw_loop(
        &self,
        mut renderer: Renderer<impl Backend>,
        job: &mut PictureJob,
    ) -> Result<Stats> {
        if let Some(reason) = blank::explain(&mut renderer, &job.loaded, &job.view)? {
            console::warn(reason);
        }
        let (frames, writer) = job.writer();
        let draw = || {
            let mut queue = ReadbackQueue::new(&mut renderer);
            job.submit(&mut queue, frames)?;
            queue.finish()
        };
        let (path, drawn) = threads::join(|| writer.save(self.output.path()), draw);
        drawn?;
        OutputOptions::announce(&path?, self.size, renderer.backend().adapter());
        Ok(renderer.stats())
    }

    /// Draws each file that `first` and the other arguments stand for, into the folder of `-o`.
    fn draw_many(&self, first: &Path) -> Result<()> {
        let began = Instant::now();
        let folder = self.output.folder()?;
        let arguments = [&[first.to_owned()], &self.more_files[..]].concat();
        let (mut renderer, (data, inputs)) = self.device.open_during(|| {
            let data = self.input.open_data()?;
            let inputs = inputs::expand(&arguments, data.as_ref())?;
            Ok((data.unwrap_or_default(), inputs))
        })?;
        atomic::make_folder(folder)?;
        let paths = names::picture_paths(&inputs.files);
        let paths: Vec<_> = paths.into_iter().map(|path| folder.join(path)).collect();

        // Every picture has the same size, so one view settles the samples of all.
        let mut common = View { size: self.size, ..View::default() };
        self.view.apply(&mut common);
        fit_samples(&mut common, renderer.backend().adapter());

        let batch = Batch {
            inputs: &inputs.files,
            paths: &paths,
            data: &data,
            size: self.size,
            load: &|file, files| {
                let loaded = self.input.open_with(Some(file), Some(files.clone()))?;
                let mut job = self.prepare(loaded)?;
                job.view.samples = common.samples;
                Ok(job)
            },
        };
        let mut summary = BatchSummary::new(&inputs.files)?;
        let drawn = batch.draw(&mut renderer, &mut summary);
        summary.print_warnings(self.view.detail.list_missing);
        drawn?;
        let Adapter { backend, name, .. } = renderer.backend().adapter();
        console::note(format!(
            "wrote {} into {} in {:.1} s: {}, {backend} on {name}",
            console::count(summary.pictures_written(), "picture"),
            folder.display(),
            began.elapsed().as_secs_f64(),
            self.size,
        ));
        if self.json {
            console::print_json(&summary.json(&paths))?;
        }
        summary.fail_on_errors()?;
        console::fail_on_errors(&Report { errors: inputs.errors, ..Report::default() })
    }

    /// Poses what has been loaded, and chooses its view.
    fn prepare(&self, mut loaded: LoadedScene) -> Result<PictureJob> {
        self.pose.apply(&mut loaded, &self.input, &self.camera, &self.frames)?;
        let mut view = self.camera.view(&mut loaded, self.size)?;
        self.view.apply(&mut view);
        if self.transparent {
            view.background = Some([0; 4]);
            view.show.sky = false;
            view.show.horizon = false;
        }
        load_view(&mut loaded, &view)?;
        let frame_loop = self.frames.plan(&loaded, &self.camera, &mut view)?;
        Ok(PictureJob { loaded, view, is_transparent: self.transparent, frame_loop })
    }
}

fn print_stats(stats: &Stats) -> Result<()> {
    console::print_json(&json!({
        "draws": stats.draws,
        "triangles": stats.triangles,
        "chunks": stats.chunks,
        "groups": stats.groups,
        "portal_groups": stats.portal_groups,
        "instances": stats.instances,
        "tufts": stats.tufts,
        "particles": stats.particles,
        "ribbons": stats.ribbons,
        "texture_bytes": stats.texture_bytes,
        "terrain_bytes": stats.terrain_bytes,
        "resident_bytes": stats.resident_bytes,
    }))
}
