//! The camera: what the options say, and for the rest one that shows the subject well.

use anyhow::{Context, Result};
use benilla::{
    Bounds, Camera, Lens, Scene, Size, View,
    glam::{Vec2, Vec3, vec2, vec3},
    math::grid::TileId,
};

use super::{
    Content, LoadedScene,
    framing::{self, Framing},
    parse,
};
use crate::console;

/// The game's highest level of detail, at which the demo's meadow has no bare patches.
const DEMO_CLUTTER_DENSITY: u16 = 48;
/// The default direction on a map: north, and 11° down.
const MAP_DIRECTION: Vec3 = vec3(1.0, 0.0, -0.2);
/// The default height above the ground in yards, which clears most trees.
const ALTITUDE: f32 = 50.0;
/// How far south of a point the eye is, when only the point is given.
const EYE_DISTANCE: f32 = 100.0;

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
            view.camera = self.with_lens(view.camera);
            return Ok(view);
        }
        let framed = match &loaded.content {
            Content::Demo { .. } => None,
            Content::File(file) => Some(file.bounds),
            Content::Map(world) => world.building(),
        };
        let camera = match (framed, &loaded.content) {
            (Some(bounds), _) => match self.at {
                Some(at) => facing(at, bounds),
                None => self.framing(loaded, size)?,
            },
            (None, Content::Demo { camera, .. }) => {
                Camera { eye: self.at.map_or(camera.eye, Vec3::as_dvec3), ..*camera }
            }
            (None, _) => self.on_map(loaded)?,
        };
        let mut view = View::new(self.with_lens(camera), size);
        if let Some(point) = self.look {
            view.camera.forward = point - camera.eye.as_vec3();
        }
        if matches!(loaded.content, Content::Demo { .. }) {
            view.clutter_density = DEMO_CLUTTER_DENSITY;
        }
        // A subject that the command frames shows whole.
        let is_framed = framed.is_some() && self.is_automatic();
        view.show.fog = !is_framed;
        view.show.portals = !is_framed;
        Ok(view)
    }

    /// The index of the model's own camera, if the options ask for one.
    pub fn model_camera(&self) -> Option<usize> {
        self.camera
    }

    /// Moves the eye of `view` to where `points` just fit, unless the options place or aim it.
    pub fn fit_to(&self, view: &mut View, points: &[Vec3]) {
        if self.is_automatic() && self.look.is_none() {
            let fov = self.fov.unwrap_or(framing::FOV);
            let camera = Camera::framing_points(points, view.camera.forward, fov, view.size);
            view.camera = self.with_lens(camera);
        }
    }

    /// The camera with the field of view and the far clip that the options give, if they do.
    fn with_lens(&self, camera: Camera) -> Camera {
        let far_clip = self.far_clip.unwrap_or(camera.far_clip);
        Camera { far_clip, ..self.fov.map_or(camera, |fov| camera.with_fov(fov)) }
    }

    /// A camera whose picture the subject fills.
    fn framing(&self, loaded: &LoadedScene, size: Size) -> Result<Camera> {
        let Framing { points, forward } = loaded.framing()?.context("there is nothing to frame")?;
        Ok(Camera::framing_points(&points, forward, self.fov.unwrap_or(framing::FOV), size))
    }

    fn on_map(&self, loaded: &mut LoadedScene) -> Result<Camera> {
        let eye = match (self.at, self.look, &loaded.content) {
            (None, None, Content::Map(world)) => {
                let name = &world.map().name;
                let tile = world.central_tile().with_context(|| format!("map {name} is empty"))?;
                eye_above(loaded, tile.center().as_vec2(), None)
            }
            (None, Some(point), _) => {
                eye_above(loaded, point.truncate() - Vec2::X * EYE_DISTANCE, Some(point.z))
            }
            (at, ..) => at.unwrap_or_default(),
        };
        Ok(Camera { forward: MAP_DIRECTION, ..Camera::look_at(eye, eye) })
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

/// A camera at `eye` that looks at the middle of `bounds`.
fn facing(eye: Vec3, bounds: Bounds) -> Camera {
    let bounds = if bounds.is_empty() { Bounds::around(Vec3::ZERO, 1.0) } else { bounds };
    let mut camera = Camera::look_at(eye, bounds.center());
    camera.forward = camera.forward.normalize_or(Vec3::X);
    if let Lens::Perspective { near, .. } = &mut camera.lens {
        // The game's near plane would cut into a small model.
        *near = near.min(bounds.half_size().length() * 0.05).max(1e-3);
    }
    camera
}

/// A place over `point` that is clear of the land and water just north of it, and of `floor`.
fn eye_above(loaded: &mut LoadedScene, point: Vec2, floor: Option<f32>) -> Vec3 {
    loaded.load_tiles(|world, scene| world.load(scene, TileId::containing(point.as_dvec2())));
    let ahead = (0..=10).map(|step| point + vec2(EYE_DISTANCE * step as f32 / 10.0, 0.0));
    let heights = ahead.filter_map(|point| surface_height(&loaded.scene, point)).chain(floor);
    point.extend(heights.reduce(f32::max).unwrap_or_default() + ALTITUDE)
}

/// The height of the ground at `point`, or of the liquid over it.
fn surface_height(scene: &Scene, point: Vec2) -> Option<f32> {
    let ground = scene.ground_height(point)?;
    Some(scene.liquid_at(point.extend(ground)).map_or(ground, |liquid| liquid.surface))
}
