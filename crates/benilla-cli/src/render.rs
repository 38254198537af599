//! `benilla render`.

mod batch;
mod blank;
mod frames;
mod inputs;
mod job;
mod names;
mod period;
mod readback;
mod summary;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use benilla::{
    Adapter, Backend, Bounds, InstanceId, Renderer, Size, Stats, View,
    data::{Report, World},
    glam::DVec2,
    math::{
        animation::{Fallback, PlayMode},
        color::Rgb8,
        grid::{TILE_SIZE, TileId},
        tint::Tint,
    },
};
use serde_json::json;

use self::{
    batch::Batch, frames::LoopOptions, job::PictureJob, readback::ReadbackQueue,
    summary::BatchSummary,
};
use crate::{
    args::{
        CameraOptions, Content, DeviceOptions, Fit, Framing, InputOptions, LoadedScene, Moment,
        OutputOptions, ViewOptions, find_animation, fit_samples, parse,
    },
    console,
};

/// From farther away than this, in yards, not even the horizon shows a tile.
const HORIZON_REACH: f64 = 4000.0;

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
    /// How long the animations, the water and the weather have been running [default: 0, or a
    /// moment at which an .m2 shows]
    #[arg(long, value_name = "S", value_parser = parse::seconds)]
    #[arg(allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// What an .m2 or a unit plays: an id, or a name such as Run or EmoteDance. `benilla info` lists
    /// them [default: Stand, or one in which it shows]
    #[arg(long, value_name = "NAME|ID")]
    animation: Option<String>,
    /// A colour that multiplies an .m2 or a unit, as a ghost's 8CB9FD does
    #[arg(long, value_name = "RRGGBB", value_parser = parse::color)]
    tint: Option<Rgb8>,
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
        console::print_missing_files(&job.loaded.report.warnings, self.view.detail.list_missing);
        console::print_other_problems(&job.loaded.report);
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
        let path = thread::scope(|scope| {
            let saving = scope.spawn(|| writer.save(self.output.path()));
            let mut queue = ReadbackQueue::new(&mut renderer);
            job.submit(&mut queue, frames)?;
            queue.finish()?;
            saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        OutputOptions::announce(&path, self.size, renderer.backend().adapter());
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
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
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
        loaded.scene.set_time(self.seconds.unwrap_or_default());
        self.prepare_model(&mut loaded)?;
        let mut view = self.camera.view(&mut loaded, self.size)?;
        self.view.apply(&mut view);
        if self.transparent {
            view.background = Some([0; 4]);
            view.show.sky = false;
            view.show.horizon = false;
        }
        if let Content::Map(world) = &loaded.content {
            check_on_map(world, &view)?;
        }
        loaded.load_tiles(|world, scene| world.load_view(scene, &view.camera, view.size));
        let frame_loop = self.frames.plan(&loaded, &self.camera, &mut view)?;
        Ok(PictureJob { loaded, view, is_transparent: self.transparent, frame_loop })
    }

    /// Gives a lone model its tint, its animation and its moment.
    fn prepare_model(&self, loaded: &mut LoadedScene) -> Result<()> {
        let Some(id) = loaded.lone_model() else {
            if self.tint.is_some() || self.animation.is_some() {
                return Err(console::usage("--tint and --animation are for an .m2 or a unit"));
            }
            return Ok(());
        };
        if let Some(color) = self.tint {
            let scene = &mut loaded.scene;
            let rig = scene.add_rig()?;
            scene.set_tint(rig, Tint::new(color))?;
            scene.edit_instance(id, |instance| instance.rig = Some(rig))?;
        }
        let mut animation = None;
        if let Some(text) = &self.animation {
            let model = loaded.scene.instance(id)?.model.clone();
            let played = find_animation(&model, text, || loaded.animation_table())?;
            let scene = &mut loaded.scene;
            let sequence = model.sequence(played.id.0);
            scene.edit_instance(id, |instance| instance.playback.sequence = sequence)?;
            // What stands in by its end, as Death does for Dead, is shown there.
            if let Some(sequence) = sequence
                && played.mode != PlayMode::Forwards
                && self.seconds.is_none()
            {
                let length = model.desc().sequences[sequence].length_ms();
                scene.set_time(Duration::from_millis(length.saturating_sub(1)));
            }
            animation = Some(played);
        }
        if self.camera.is_automatic() {
            self.choose_moment(loaded, id, animation)?;
        }
        loaded.scene.edit_instance(id, |instance| self.frames.hold_variation(instance))?;
        self.input.follow_playback(loaded)?;
        if !self.camera.is_automatic()
            && let Content::File(file) = &mut loaded.content
        {
            // The eye looks at the middle of all that the model moves through.
            let Framing { points, .. } = Framing::of_model(&loaded.scene, id, Fit::Sequence)?;
            file.bounds = Bounds::of(points);
        }
        Ok(())
    }

    /// Sets what the options leave open of a model's sequence and time, so that it shows.
    fn choose_moment(
        &self,
        loaded: &mut LoadedScene,
        id: InstanceId,
        animation: Option<Fallback>,
    ) -> Result<()> {
        let instance = loaded.scene.instance(id)?;
        let model = instance.model.clone();
        let asked = Moment { sequence: instance.playback.sequence, time: loaded.scene.time() };
        let found = match animation {
            Some(Fallback { id, mode: PlayMode::Forwards }) => Moment::in_animation(&model, id.0),
            Some(_) => None,
            None => Moment::in_any_sequence(&model),
        };
        let mut moment = found.unwrap_or(asked);
        match self.seconds {
            Some(time) => moment.time = time,
            None if self.frames.is_animated() => {}
            None => loaded.fit = Fit::Pose,
        }
        loaded.scene.set_time(moment.time);
        loaded.scene.edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        if moment != asked {
            let options = moment.as_options(&model);
            console::note(format!("the model shows little at first, so it is drawn at {options}"));
        }
        Ok(())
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

/// Refuses an eye from which nothing of the map could show, whichever way it looked.
fn check_on_map(world: &World, view: &View) -> Result<()> {
    let eye = view.camera.eye.truncate();
    let distance =
        |tile: &TileId| ((tile.center() - eye).abs() - TILE_SIZE / 2.0).max(DVec2::ZERO).length();
    let nearest = world.tiles().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let Some(nearest) = nearest else { return Ok(()) };
    ensure!(
        distance(nearest) <= HORIZON_REACH.max(view.camera.far_clip.into()),
        "map {} has no terrain in sight of {:.0},{:.0}; its nearest tile, {nearest}, is around \
         {:.0},{:.0} (x is north and y west)",
        world.map().name,
        eye.x,
        eye.y,
        nearest.center().x,
        nearest.center().y,
    );
    Ok(())
}
