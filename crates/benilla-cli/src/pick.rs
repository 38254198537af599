//! `benilla pick`.

use anyhow::Result;
use benilla::{
    Size,
    glam::{UVec2, Vec2},
};
use benilla_viewer::Picked;

use crate::{
    args::{CameraOptions, InputOptions, ViewOptions, parse},
    console,
    render::{LoopOptions, PoseOptions, load_view},
};

#[derive(clap::Args)]
pub struct PickArgs {
    #[command(flatten)]
    input: InputOptions,
    /// The pixel, counted from 0,0 at the top left [default: the middle of the picture]
    #[arg(long, value_name = "X,Y", value_parser = parse::pixel, help_heading = None)]
    pixel: Option<UVec2>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    #[arg(help_heading = None)]
    size: Size,
    /// Print JSON
    #[arg(long, help_heading = None)]
    json: bool,
    #[command(flatten)]
    pose: PoseOptions,
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    view: ViewOptions,
}

impl PickArgs {
    pub fn run(self) -> Result<()> {
        let sides = UVec2::new(self.size.width, self.size.height);
        let pixel = self.pixel.unwrap_or(sides / 2);
        if pixel.cmpge(sides).any() {
            let UVec2 { x, y } = pixel;
            let size = self.size;
            return Err(console::usage(format!("--pixel {x},{y} is outside a picture of {size}")));
        }
        let mut loaded = self.input.open()?;
        self.pose.apply(&mut loaded, &self.input, &self.camera, &LoopOptions::default())?;
        let mut view = self.camera.view(&mut loaded, self.size)?;
        self.view.apply(&mut view);
        load_view(&mut loaded, &view)?;
        console::print_report(&loaded.report, self.view.detail.list_missing);

        let middle_of_pixel = pixel.as_vec2() + Vec2::splat(0.5);
        console::print_record(&Picked::at(&loaded, &view, middle_of_pixel), self.json)?;
        console::fail_on_errors(&loaded.report)
    }
}
