//! `benilla render`.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use benilla::{
    Bounds, Size, View,
    data::World,
    glam::DVec2,
    math::{
        color::Rgb8,
        grid::{TILE_SIZE, TileId},
        tint::Tint,
    },
};

use crate::{
    args::{Content, Device, Eye, Input, Look, Output, Stage, parse},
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
    /// How long the animations, the water and the weather have been running
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse::seconds)]
    #[arg(allow_negative_numbers = true)]
    seconds: Duration,
    /// What an .m2 plays: stand, death, walk, run or an animation's id [default: stand]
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
        console::tell(&stage.report);
        if stage.report.errors.is_empty() {
            explain_absence(&stage, &view);
        }
        let mut picture = renderer.render(&stage.scene, &view)?;
        if self.transparent {
            picture = picture.with_straight_alpha();
        }
        self.output.save(&picture, renderer)?;
        console::outcome(&stage.report)
    }

    fn load(&self) -> Result<(Stage, View)> {
        let mut stage = self.input.open()?;
        self.dress(&mut stage)?;
        let mut view = self.eye.view(&mut stage, self.size)?;
        self.look.apply(&mut view);
        if self.transparent {
            (view.background, view.show.sky, view.show.horizon) = (Some([0; 4]), false, false);
        }
        if let Content::Map(world) = &stage.content {
            check_on_map(world, &view)?;
        }
        stage.load(|world, scene| world.load_view(scene, &view.camera, view.size));
        stage.scene.set_time(self.seconds);
        Ok((stage, view))
    }

    /// Gives a lone model its tint and its animation, and the camera all that it moves through.
    fn dress(&self, Stage { scene, content, .. }: &mut Stage) -> Result<()> {
        let model = match content {
            Content::File(file) if file.tile.is_none() && file.buildings.is_empty() => {
                file.instances.first().map(|&id| (id, &mut file.bounds))
            }
            _ => None,
        };
        let Some((id, bounds)) = model else {
            if self.tint.is_some() || self.animation.is_some() {
                return Err(console::usage("--tint and --animation are for an .m2"));
            }
            return Ok(());
        };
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
        let instance = scene.instance(id)?;
        *bounds = instance.model.posed_bounds(instance.playback.sequence);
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

/// Says why a picture will lack its subject. It may be meant, as in a picture of the sky.
fn explain_absence(Stage { scene, content, .. }: &Stage, view: &View) {
    let lone = match content {
        Content::File(file) => Some(file.bounds),
        Content::Map(world) => world.building(),
        Content::Demo { .. } => None,
    };
    let mut boxes = scene.tiles().map(|tile| tile.bounds()).chain(lone);
    let eye = view.camera.eye.as_vec3();
    let ground = scene.ground_height(eye.truncate()).filter(|&ground| ground > eye.z);
    // In a cave there is a building's floor below the eye.
    let buried = ground.filter(|_| scene.floor_height(eye).is_none_or(|floor| floor > eye.z));
    if lone.is_some_and(Bounds::is_empty) {
        console::warn("the file has no geometry, so there is nothing to see");
    } else if let Some(ground) = buried {
        console::warn(format!(
            "the eye is below the ground, which is at z = {ground:.1} and is invisible from below"
        ));
    } else if !boxes.any(|bounds| view.camera.sees(view.size, bounds)) {
        let what = if lone.is_some() { "the subject is not" } else { "no terrain is" };
        console::warn(format!("{what} in view; check --at, --look and --far-clip"));
    }
}
