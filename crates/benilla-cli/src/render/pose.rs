//! The moment that a picture shows, and what a lone model does then.

use std::time::Duration;

use anyhow::Result;
use benilla::{
    Bounds, InstanceId,
    math::{
        animation::{Fallback, PlayMode},
        color::Rgb8,
        tint::Tint,
    },
};
use benilla_viewer::{Content, Fit, Framing, LoadedScene, Moment};

use super::frames::LoopOptions;
use crate::{
    args::{CameraOptions, InputOptions, find_animation, moment_as_options, parse},
    console,
};

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub struct PoseOptions {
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
}

impl PoseOptions {
    /// Sets the scene's time, and gives a lone model its tint, its animation and its moment.
    pub fn apply(
        &self,
        loaded: &mut LoadedScene,
        input: &InputOptions,
        camera: &CameraOptions,
        frames: &LoopOptions,
    ) -> Result<()> {
        loaded.scene.set_time(self.seconds.unwrap_or_default());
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
            // Some fallbacks hold the last frame of a sequence, as Dead holds that of Death.
            if let Some(sequence) = sequence
                && played.mode != PlayMode::Forwards
                && self.seconds.is_none()
            {
                let length = model.desc().sequences[sequence].length_ms();
                scene.set_time(Duration::from_millis(length.saturating_sub(1)));
            }
            animation = Some(played);
        }
        if camera.is_automatic() {
            self.choose_moment(loaded, id, animation, frames)?;
        }
        loaded.scene.edit_instance(id, |instance| frames.hold_variation(instance))?;
        input.follow_playback(loaded)?;
        if !camera.is_automatic()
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
        frames: &LoopOptions,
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
            None if frames.is_animated() => {}
            None => loaded.fit = Fit::Pose,
        }
        loaded.scene.set_time(moment.time);
        loaded.scene.edit_instance(id, |instance| instance.playback.sequence = moment.sequence)?;
        if moment != asked {
            let options = moment_as_options(moment, &model);
            console::note(format!("the model shows little at first, so it is drawn at {options}"));
        }
        Ok(())
    }
}
