//! `benilla view`.

mod app;
mod help;
mod keys;
mod renderer;
mod viewer;
mod walker;

use anyhow::{Result, anyhow};
use benilla::Size;
use winit::event_loop::EventLoop;

use crate::{
    args::{BackendName, CameraOptions, DeviceOptions, InputOptions, ViewOptions, parse},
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
        if self.camera.is_automatic() {
            loaded.play_visible_sequence()?;
            self.input.follow_playback(&mut loaded)?;
        }
        let mut view = self.camera.view(&mut loaded, self.size)?;
        self.view.apply(&mut view);
        let events = EventLoop::new().map_err(|error| {
            // winit starts with the place in its own source.
            let error = error.to_string();
            let why = error.split_once(": ").map_or(&*error, |(_, why)| why).trim_end_matches('.');
            anyhow!("cannot open a window: {why}; `benilla render` needs no display")
        })?;
        let mut app = app::App::new(
            self.device,
            viewer::Viewer::new(loaded, view)?,
            self.view.detail.list_missing,
        );
        events.run_app(&mut app)?;
        app.outcome()
    }
}
