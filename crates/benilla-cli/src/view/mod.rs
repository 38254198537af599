//! `benilla view`.

mod app;
mod help;
mod renderer;

use anyhow::{Result, anyhow};
use benilla::Size;
use benilla_viewer::{Command, LoadedScene, Viewer};
use winit::event_loop::EventLoop;

use crate::{
    args::{
        BackendName, CameraOptions, DeviceOptions, InputOptions, ViewOptions, find_animation, parse,
    },
    console,
};

#[derive(clap::Args)]
#[command(after_help = help::text())]
pub struct ViewArgs {
    #[command(flatten)]
    input: InputOptions,
    /// The window's size in pixels, at first
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    size: Size,
    /// What an .m2 or a unit plays at first: an id, or a name such as Run
    #[arg(long, value_name = "NAME|ID")]
    animation: Option<String>,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl ViewArgs {
    pub fn run(self) -> Result<()> {
        if self.device.backend == BackendName::Cpu {
            return Err(console::usage("a window needs a GPU backend: wgpu or vulkan"));
        }
        let mut loaded = self.input.open()?;
        if let Some(animation) = &self.animation {
            play(&mut loaded, animation)?;
        } else if self.camera.is_automatic() {
            loaded.play_visible_sequence()?;
        }
        self.input.follow_playback(&mut loaded)?;
        let mut view = self.camera.view(&mut loaded, self.size)?;
        self.view.apply(&mut view);
        let events = EventLoop::new().map_err(|error| {
            // winit starts with the place in its own source.
            let error = error.to_string();
            let why = error.split_once(": ").map_or(&*error, |(_, why)| why).trim_end_matches('.');
            anyhow!("cannot open a window: {why}; `benilla render` needs no display")
        })?;
        // A building or a tile is flown through from a place that the options give.
        let orbits = self.camera.is_automatic() || loaded.lone_model().is_some();
        let mut viewer = Viewer::new(loaded, view)?;
        if orbits {
            viewer.run(Command::Orbit)?;
        }
        let mut app = app::App::new(self.device, viewer, self.view.detail.list_missing);
        events.run_app(&mut app)?;
        app.outcome()
    }
}

/// Makes a lone model play the animation with this name or id.
fn play(loaded: &mut LoadedScene, animation: &str) -> Result<()> {
    let Some(id) = loaded.lone_model() else {
        return Err(console::usage("--animation is for an .m2 or a unit"));
    };
    let model = &loaded.scene.instance(id)?.model;
    let played = find_animation(model, animation, || loaded.animation_table())?;
    let sequence = model.sequence(played.id.0);
    Ok(loaded.scene.edit_instance(id, |instance| instance.playback.sequence = sequence)?)
}
