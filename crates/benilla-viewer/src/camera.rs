//! The first camera: what the user has chosen, and for the rest one that shows the content well.

use benilla::{
    Bounds, Camera, Lens, Scene, Size, View,
    data::World,
    glam::{Vec2, Vec3, vec2, vec3},
    math::grid::TileId,
};

use crate::{Content, Error, Framing, LoadedScene, framing};

/// The game's highest level of detail, at which the demo's meadow has no bare patches.
const DEMO_CLUTTER_DENSITY: u16 = 48;
/// The default direction on a map: north, and 11° down.
const MAP_DIRECTION: Vec3 = vec3(1.0, 0.0, -0.2);
/// The default height above the ground in yards, which clears most trees.
const ALTITUDE: f32 = 50.0;
/// How far south of a point the eye is, when only the point is given.
const EYE_DISTANCE: f32 = 100.0;

/// What a user has said of the camera. The default leaves all of it to the content.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraChoice {
    /// Where the eye is.
    pub eye: Option<Vec3>,
    /// The point in the middle of the picture.
    pub target: Option<Vec3>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// The depth at which the detailed world ends.
    pub far_clip: Option<f32>,
}

impl CameraChoice {
    /// A view of the content. To place the eye above a map's ground, it loads a tile.
    ///
    /// # Errors
    ///
    /// [`Error::EmptyMap`] if no place is chosen on a map that has nothing to show.
    pub fn view(&self, loaded: &mut LoadedScene, size: Size) -> Result<View, Error> {
        let subject = loaded.subject_bounds();
        let camera = match (subject, &loaded.content) {
            (Some(bounds), _) => match self.eye {
                Some(eye) => facing(eye, bounds),
                None => {
                    let Framing { points, forward } = loaded.framing_within(bounds)?;
                    self.fitted_to(&points, forward, size)
                }
            },
            (None, Content::Demo { camera, .. }) => {
                Camera { eye: self.eye.map_or(camera.eye, Vec3::as_dvec3), ..*camera }
            }
            (None, _) => self.on_map(loaded)?,
        };
        let mut view = View::new(self.with_lens(camera), size);
        if let Some(target) = self.target {
            view.camera.forward = target - camera.eye.as_vec3();
        }
        if matches!(loaded.content, Content::Demo { .. }) {
            view.clutter_density = DEMO_CLUTTER_DENSITY;
        }
        // A subject that is framed shows whole.
        let is_framed = subject.is_some() && self.eye.is_none();
        view.show.fog = !is_framed;
        view.show.portals = !is_framed;
        Ok(view)
    }

    /// A camera with the chosen lens, that looks along `forward` from where `points` just fit.
    pub fn fitted_to(&self, points: &[Vec3], forward: Vec3, size: Size) -> Camera {
        let fov = self.fov.unwrap_or(framing::FOV);
        self.with_lens(Camera::framing_points(points, forward, fov, size))
    }

    /// The camera with the field of view and the far clip that are chosen, if they are.
    pub fn with_lens(&self, camera: Camera) -> Camera {
        let far_clip = self.far_clip.unwrap_or(camera.far_clip);
        Camera { far_clip, ..self.fov.map_or(camera, |fov| camera.with_fov(fov)) }
    }

    fn on_map(&self, loaded: &mut LoadedScene) -> Result<Camera, Error> {
        let eye = match (self.eye, self.target, &loaded.content) {
            (None, None, Content::Map(world)) => {
                let middle = middle_of(world)?;
                eye_above(loaded, middle, None)
            }
            (None, Some(point), _) => {
                eye_above(loaded, point.truncate() - Vec2::X * EYE_DISTANCE, Some(point.z))
            }
            (eye, ..) => eye.unwrap_or_default(),
        };
        Ok(Camera { forward: MAP_DIRECTION, ..Camera::look_at(eye, eye) })
    }
}

/// The middle of a map's central tile.
fn middle_of(world: &World) -> Result<Vec2, Error> {
    let tile = world.central_tile().ok_or_else(|| Error::EmptyMap(world.map().name.clone()))?;
    Ok(tile.center().as_vec2())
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
