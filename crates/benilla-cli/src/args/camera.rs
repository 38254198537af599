//! The options that place the camera.

use anyhow::Result;
use benilla::{Size, View, glam::Vec3};
use benilla_viewer::{CameraChoice, Content, LoadedScene};

use super::parse;
use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the eye is: x north, y west, z up, in yards [default: a place with a good view]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    at: Option<Vec3>,
    /// The point in the middle of the picture [default: the file's middle, or north]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::point, allow_hyphen_values = true)]
    look: Option<Vec3>,
    /// Look through this camera of an .m2, as a login scene or a portrait does. A login scene has
    /// only 0; a unit's portrait is usually 0, and its whole figure 1
    #[arg(long, value_name = "N", requires = "file", conflicts_with_all = ["at", "look"])]
    camera: Option<usize>,
    /// The vertical field of view [default: 70; 50 for the demo; 40 when framing a file]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::number(text, 0.01_f32..=179.0))]
    fov: Option<f32>,
    /// The depth at which the detailed world ends, or off [default: 777; off when framing a file]
    #[arg(long, value_name = "YARDS", value_parser = parse::far_clip)]
    #[arg(allow_negative_numbers = true)]
    far_clip: Option<f32>,
}

impl CameraOptions {
    /// Whether the options leave it to the command to place the eye.
    pub fn is_automatic(&self) -> bool {
        self.at.is_none() && self.camera.is_none()
    }

    /// The view that the options ask for. To place the eye above a map's ground, it loads a tile.
    pub fn view(&self, loaded: &mut LoadedScene, size: Size) -> Result<View> {
        if self.at.is_some() && self.at == self.look {
            return Err(console::usage("--at and --look are the same point"));
        }
        if let Some(index) = self.camera {
            let mut view = model_view(loaded, index, size)?;
            view.camera = self.choice().with_lens(view.camera);
            return Ok(view);
        }
        Ok(self.choice().view(loaded, size)?)
    }

    /// The index of the model's own camera, if the options ask for one.
    pub fn model_camera(&self) -> Option<usize> {
        self.camera
    }

    /// Moves the eye of `view` to where `points` just fit, unless the options place or aim it.
    pub fn fit_to(&self, view: &mut View, points: &[Vec3]) {
        if self.is_automatic() && self.look.is_none() {
            view.camera = self.choice().fitted_to(points, view.camera.forward, view.size);
        }
    }

    fn choice(&self) -> CameraChoice {
        CameraChoice { eye: self.at, target: self.look, fov: self.fov, far_clip: self.far_clip }
    }
}

/// The view through a camera of the lone model.
fn model_view(loaded: &LoadedScene, index: usize, size: Size) -> Result<View> {
    let (Some(id), Content::File(file)) = (loaded.lone_model(), &loaded.content) else {
        return Err(console::usage("--camera is for an .m2"));
    };
    let mut view = loaded.scene.model_view(id, index, size)?;
    view.overrides.fog = file.interface_fog.or(view.overrides.fog);
    Ok(view)
}
