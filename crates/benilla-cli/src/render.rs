//! `benilla render`.

mod blank;

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use benilla::{
    InstanceId, Size, View,
    data::World,
    glam::DVec2,
    math::{
        color::Rgb8,
        grid::{TILE_SIZE, TileId},
        tint::Tint,
    },
};

use crate::{
    args::{Content, Device, Eye, Hold, Input, Look, Moment, Output, Stage, parse},
    console,
};

/// From farther away than this, in yards, not even the horizon shows a tile.
const SIGHT: f64 = 4000.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    size: Size,
    /// Clear to transparent, with no sky and no horizon
    #[arg(long)]
    transparent: bool,
    /// How long the animations, the water and the weather have been running [default: 0, or a
    /// moment at which an .m2 shows]
    #[arg(long, value_name = "S", value_parser = parse::seconds)]
    #[arg(allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// What an .m2 plays: stand, death, walk, run or an animation's id [default: stand, or one in
    /// which it shows]
    #[arg(long, value_name = "NAME|ID", value_parser = parse::animation, requires = "file")]
    animation: Option<u16>,
    /// A colour that multiplies an .m2, as a ghost's 8CB9FD does
    #[arg(long, value_name = "RRGGBB", value_parser = parse::color, requires = "file")]
    tint: Option<Rgb8>,
    #[command(flatten)]
    eye: Eye,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    device: Device,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.output.check()?;
        let (mut renderer, (stage, view)) = self.device.open_during(|| self.load())?;
        console::tell_missing(&stage.report.warnings, self.look.detail.list_missing);
        console::tell_all_but_missing(&stage.report);
        let mut picture = renderer.render(&stage.scene, &view)?;
        if let Some(reason) = blank::explain(&mut renderer, &stage, &view)? {
            console::warn(reason);
        }
        if self.transparent {
            picture = picture.with_straight_alpha();
        }
        self.output.save(&picture, renderer)?;
        console::outcome(&stage.report)
    }

    fn load(&self) -> Result<(Stage, View)> {
        let mut stage = self.input.open()?;
        stage.scene.set_time(self.seconds.unwrap_or_default());
        self.prepare_model(&mut stage)?;
        let mut view = self.eye.view(&mut stage, self.size)?;
        self.look.apply(&mut view);
        if self.transparent {
            (view.background, view.show.sky, view.show.horizon) = (Some([0; 4]), false, false);
        }
        if let Content::Map(world) = &stage.content {
            check_on_map(world, &view)?;
        }
        stage.load(|world, scene| world.load_view(scene, &view.camera, view.size));
        Ok((stage, view))
    }

    /// Gives a lone model its tint, its animation and its moment.
    fn prepare_model(&self, stage: &mut Stage) -> Result<()> {
        let Some(id) = stage.lone_model() else {
            if self.tint.is_some() || self.animation.is_some() {
                return Err(console::usage("--tint and --animation are for an .m2"));
            }
            return Ok(());
        };
        let scene = &mut stage.scene;
        if let Some(color) = self.tint {
            let rig = scene.add_rig()?;
            scene.set_tint(rig, Tint::new(color))?;
            scene.edit_instance(id, |instance| instance.rig = Some(rig))?;
        }
        if let Some(animation) = self.animation {
            let model = &scene.instance(id)?.model;
            let sequence = model.sequence(animation).ok_or_else(|| {
                let ids = model.desc().sequences.iter().map(|sequence| sequence.id);
                let ids: Vec<_> = std::collections::BTreeSet::from_iter(ids).into_iter().collect();
                anyhow!("the model has no animation {animation}; it has {ids:?}")
            })?;
            scene.edit_instance(id, |instance| instance.playback.sequence = Some(sequence))?;
        }
        if self.eye.is_automatic() {
            self.choose_moment(stage, id)?;
        } else if let Content::File(file) = &mut stage.content {
            // The eye looks at the middle of all that the model moves through.
            let instance = stage.scene.instance(id)?;
            file.bounds = instance.model.posed_bounds(instance.playback.sequence);
        }
        Ok(())
    }

    /// Sets what the options leave open of a model's sequence and time, so that it shows.
    fn choose_moment(&self, stage: &mut Stage, id: InstanceId) -> Result<()> {
        let instance = stage.scene.instance(id)?;
        let model = instance.model.clone();
        let asked = Moment { sequence: instance.playback.sequence, time: stage.scene.time() };
        let found = match self.animation {
            Some(animation) => Moment::in_animation(&model, animation),
            None => Moment::in_any_sequence(&model),
        };
        let mut moment = found.unwrap_or(asked);
        match self.seconds {
            Some(time) => moment.time = time,
            None => stage.hold = Hold::Pose,
        }
        stage.scene.set_time(moment.time);
        stage.scene.edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        if moment != asked {
            let options = moment.as_options(&model);
            console::note(format!("the model shows little at first, so it is drawn at {options}"));
        }
        Ok(())
    }
}

/// Refuses an eye from which nothing of the map could show, whichever way it looked.
fn check_on_map(world: &World, view: &View) -> Result<()> {
    let eye = view.camera.eye.truncate();
    let distance =
        |tile: &TileId| ((tile.center() - eye).abs() - TILE_SIZE / 2.0).max(DVec2::ZERO).length();
    let nearest = world.tiles().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let Some(nearest) = nearest else { return Ok(()) };
    ensure!(
        distance(nearest) <= SIGHT.max(view.camera.far_clip.into()),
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
