//! Everything about a frame that is not in the scene.

use benilla_frame::{Limits, Samples, Size};
use benilla_math::clutter;
use benilla_math::color::Rgb8;
use benilla_math::daylight::{Record, TimeOfDay};
use benilla_math::fog::Fog;
use benilla_math::light::Sun;
use benilla_math::model::DEFAULT_HIGHLIGHT;
use benilla_math::sky::Disc;
use benilla_math::terrain::TILING;
use benilla_math::weather::Weather;
use glam::{Vec2, Vec3};

use crate::camera::Camera;
use crate::error::Error;
use crate::overlays::Overlays;
use crate::{check, limits};

/// Everything about a frame that is not in the scene.
///
/// ```
/// use benilla_scene::{Camera, Size, View};
/// let view = View { ghost: true, ..View::new(Camera::default(), Size::new(640, 360)) };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Where the frame is seen from.
    pub camera: Camera,
    /// The picture's size.
    pub size: Size,
    /// The hour of the game's day. Animation follows the scene's time, not this.
    pub time: TimeOfDay,
    /// The number of the day, which moves the second moon.
    pub day: u32,
    /// Rain, snow or sand, and the storm's light.
    pub weather: Weather,
    /// How the player moves, which the weather leans into.
    pub player: PlayerMotion,
    /// Brings the death profile's light and fog, its skybox and the death combine, all at once.
    pub ghost: bool,
    /// Blurs the frame, in 255ths, as drink does. An eye in liquid has at least 84.
    pub haze: u8,
    /// Seeds the clouds, the weather and the particles.
    pub seed: u64,
    /// Which parts of the frame are drawn.
    pub show: Show,
    /// The RGBA behind everything when there is no sky; by default the fog's colour.
    pub background: Option<[u8; 4]>,
    /// The anisotropy of texture filtering, from 1, which is off, to 16.
    pub anisotropy: u8,
    /// How many cells of each chunk are picked for ground clutter, from 1 to 256. The game's three
    /// detail levels are 16, which is the default, 32 and 48.
    pub clutter_density: u16,
    /// Scales the rate of every emitter, from 0 to 1. The game's setting goes down to 0.25.
    pub particle_density: f32,
    /// Anti-aliasing: four samples in each pixel smooth the edges of triangles. The default is one.
    pub samples: Samples,
    /// Repeats of a terrain layer's texture across a chunk.
    pub tiling: f32,
    /// The colour that is added to a highlighted instance or building.
    pub highlight: Rgb8,
    /// Orders translucent batches as a frame of the game's interface does, such as a login scene:
    /// each by the distance to its own centre, and none drawn to depth first.
    pub interface: bool,
    /// Values that replace parts of the daylight.
    pub overrides: Overrides,
    /// The wireframe, the grids and the outline that an editor draws over the world.
    pub overlays: Overlays,
}

/// How the player moves. Rain and snow lean into the motion, and mist and sand blow against it. By
/// default the player stands still, and faces where the camera does.
///
/// ```
/// use benilla_scene::{PlayerMotion, View};
///
/// let running_north = PlayerMotion { velocity: glam::vec2(7.0, 0.0), facing: Some(0.0) };
/// let view = View { player: running_north, ..View::default() };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerMotion {
    /// The player's level velocity, in yards a second.
    pub velocity: Vec2,
    /// The way that the player faces, in radians from north towards west, if not the camera's.
    pub facing: Option<f32>,
}

/// The parts of a frame, each of which can be turned off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Show {
    /// Distance fog, of the zone and of rooms.
    pub fog: bool,
    /// The terrain's shadow maps, their effect on models, and blob shadows.
    pub shadow: bool,
    /// Liquids, and being under them.
    pub water: bool,
    /// Models and buildings. Their lights stay.
    pub models: bool,
    /// Ground clutter. A parallel view never has any.
    pub clutter: bool,
    /// The particles and the ribbons of models.
    pub particles: bool,
    /// The sky, the weather and the glares.
    pub sky: bool,
    /// The horizon behind the far clip.
    pub horizon: bool,
    /// Glow. A ghost's death combine stays, without its bloom.
    pub glow: bool,
    /// Culling by portals. Without it every room in view is drawn, as an editor wants.
    pub portals: bool,
}

impl Default for Show {
    /// Shows everything.
    fn default() -> Self {
        Self {
            fog: true,
            shadow: true,
            water: true,
            models: true,
            clutter: true,
            particles: true,
            sky: true,
            horizon: true,
            glow: true,
            portals: true,
        }
    }
}

/// Values that replace what the scene's daylight gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Where the daylight is sampled, in place of the eye: one point for a whole map.
    pub place: Option<Vec3>,
    /// The frame's whole record.
    pub record: Option<Record>,
    /// The sun as a light.
    pub sun: Option<Sun>,
    /// The scene's fog.
    pub fog: Option<Fog>,
    /// Where the white moon stands, and its size.
    pub white_moon: Option<Disc>,
    /// The glow or death pass.
    pub glow: Option<Glow>,
}

impl Default for View {
    fn default() -> Self {
        Self::new(Camera::default(), Size::new(1280, 720))
    }
}

impl View {
    /// A fine noon, with everything shown and the game's settings.
    pub fn new(camera: Camera, size: Size) -> Self {
        Self {
            camera,
            size,
            time: TimeOfDay::NOON,
            day: 0,
            weather: Weather::default(),
            player: PlayerMotion::default(),
            ghost: false,
            haze: 0,
            seed: 0,
            show: Show::default(),
            background: None,
            anisotropy: 1,
            clutter_density: clutter::DEFAULT_DENSITY,
            particle_density: 1.0,
            samples: Samples::One,
            tiling: TILING,
            highlight: DEFAULT_HIGHLIGHT,
            interface: false,
            overrides: Overrides::default(),
            overlays: Overlays::default(),
        }
    }

    /// Checks the view, as a renderer does before each frame.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the camera shows nothing, or if a number is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        self.camera.check()?;
        self.overlays.check()?;
        let require = |holds, why| check::require(holds, "view", why);
        require((1..=16).contains(&self.anisotropy), "anisotropy is not from 1 to 16")?;
        let density_is_valid = (1..=clutter::MAX_DENSITY).contains(&self.clutter_density);
        require(density_is_valid, "the clutter density is not from 1 to 256")?;
        let density = self.particle_density;
        require((0.0..=1.0).contains(&density), "the particle density is not from 0 to 1")?;
        require(self.tiling.is_finite(), "tiling is not finite")?;
        let PlayerMotion { velocity, facing } = self.player;
        require(velocity.length() <= limits::PLAYER_SPEED, "the player's speed is out of bounds")?;
        require(facing.is_none_or(f32::is_finite), "the player's facing is not finite")?;
        let Overrides { place, sun, fog, white_moon, .. } = self.overrides;
        require(place.is_none_or(limits::is_position), "the daylight's place is not a position")?;
        let sun = sun.map(|sun| sun.direction + sun.ambient + sun.diffuse + sun.specular);
        require(sun.is_none_or(Vec3::is_finite), "the sun is not finite")?;
        let moon = white_moon.map(|moon| moon.direction + moon.size);
        require(moon.is_none_or(Vec3::is_finite), "the moon is not finite")?;
        let fog = fog.map(|fog| fog.color + fog.start + fog.end);
        require(fog.is_none_or(Vec3::is_finite), "the fog is not finite")
    }

    /// Checks that a device of these limits can draw the view with its [`samples`](Self::samples),
    /// as a renderer does before each frame. A program that can do with one sample asks this first.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if the device lacks that many in a pixel, or the frame has more than
    /// [`limits::SAMPLES`].
    pub fn check_samples(&self, device: Limits) -> Result<(), Error> {
        let count = u64::from(self.samples.count());
        check::limit("samples in a pixel", count, device.samples.count().into())?;
        let pixels = u64::from(self.size.width) * u64::from(self.size.height);
        check::limit("samples in a frame", pixels.saturating_mul(count), limits::SAMPLES)
    }
}

/// The settings of the full-screen pass: glow, or the death effect of a ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glow {
    /// The zone's glow weight, in 255ths.
    pub weight: u8,
    /// How far the picture moves towards its blur, in 255ths.
    pub haze: u8,
    /// The death combine, which ignores `haze`, in place of the glow combine.
    pub death: bool,
}

impl Default for Glow {
    /// The glow of Elwynn Forest.
    fn default() -> Self {
        Self { weight: 165, haze: 0, death: false }
    }
}
