//! `benilla view`.

mod app;
mod help;
mod keys;
mod screen;
mod tour;
mod walker;

use anyhow::{Result, anyhow};
use benilla::Size;
use winit::event_loop::EventLoop;

use crate::{
    args::{BackendName, Device, Eye, Input, Look, parse},
    console,
};

#[derive(clap::Args)]
#[command(after_help = help::text())]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The window's size in pixels, at first
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    size: Size,
    #[command(flatten)]
    eye: Eye,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    device: Device,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.device.backend == BackendName::Cpu {
            return Err(console::usage("a window needs a GPU backend: wgpu or vulkan"));
        }
        let mut stage = self.input.open()?;
        if self.eye.is_automatic() {
            stage.play_visible_sequence()?;
        }
        let mut view = self.eye.view(&mut stage, self.size)?;
        self.look.apply(&mut view);
        let events = EventLoop::new().map_err(|error| {
            // winit starts with the place in its own source.
            let error = error.to_string();
            let why = error.split_once(": ").map_or(&*error, |(_, why)| why).trim_end_matches('.');
            anyhow!("cannot open a window: {why}; `benilla render` needs no display")
        })?;
        let mut app = app::App::new(
            self.device,
            tour::Tour::new(stage, view)?,
            self.look.detail.list_missing,
        );
        events.run_app(&mut app)?;
        app.outcome()
    }
}
