//! The scene and the view, and how commands and time change them.

mod conditions;
mod gestures;
mod heading;
mod lists;
mod modes;
mod movement;
mod orbit;
mod player;
mod playlist;
mod skins;
mod tiles;

use std::{fmt, time::Duration};

use benilla::{
    Bounds, Outline, Size, View,
    glam::{DVec3, Vec2},
    math::weather::Weather,
};

use self::{heading::Heading, orbit::Orbit, player::Player, playlist::Playlist, skins::SkinList};
pub use self::{lists::Choices, modes::Mode, player::Life};
use crate::{CameraChoice, Command, Content, Error, Input, LoadedScene, Picked};

/// A slower frame, or a host's pause, moves the world no further than this.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// The flying speed at first in the demo or on a map, in yards a second.
const FLYING_SPEED: f32 = 40.0;
/// The distance from the figure to the camera at first, in yards.
const BOOM_LENGTH: f32 = 8.0;

/// A camera that flies, walks or orbits in a scene. The [crate's page](crate) has an example.
pub struct Viewer {
    /// The scene to draw, and the report of its loading.
    pub loaded: LoadedScene,
    /// The view to draw. The host sets its size, its time of day and its options here. Its camera,
    /// weather and ghost go through [`set_camera`](Self::set_camera),
    /// [`set_weather`](Self::set_weather) and [`set_life`](Self::set_life).
    pub view: View,
    /// Where the camera looks, in flight and on foot.
    heading: Heading,
    /// The free camera's speed, in yards a second.
    flying_speed: f32,
    /// The distance from the figure to the camera, in yards.
    boom_length: f32,
    on_foot: bool,
    /// The camera, while it circles a file or a unit.
    orbit: Option<Orbit>,
    /// That camera as it was at first.
    first_orbit: Option<Orbit>,
    is_paused: bool,
    playlist: Option<Playlist>,
    skins: Option<SkinList>,
    player: Option<Player>,
    life: Life,
    /// What the weather is moving towards.
    target_weather: Weather,
}

/// Why a viewer has stayed as it was. It is something to tell the user, and no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// There is no floor under the eye, or its tile has not come yet.
    NoGround,
    /// The content is the demo or a map, or the first camera looked away from the subject.
    NothingToOrbit,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoGround => "there is no ground here to stand on",
            Self::NothingToOrbit => "there is no file or unit here to orbit",
        })
    }
}

impl Viewer {
    /// Starts from a good view of the content: in orbit of a file or a unit, and otherwise flying.
    ///
    /// # Errors
    ///
    /// As [`CameraChoice::view`].
    pub fn open(mut loaded: LoadedScene, size: Size) -> Result<Self, Error> {
        loaded.play_visible_sequence()?;
        loaded.follow_playback(None)?;
        let view = CameraChoice::default().view(&mut loaded, size)?;
        let mut viewer = Self::new(loaded, view)?;
        viewer.restart_orbit();
        Ok(viewer)
    }

    /// Starts flying from `view`.
    ///
    /// # Errors
    ///
    /// If the content's instances have been taken out of the scene.
    pub fn new(mut loaded: LoadedScene, view: View) -> Result<Self, Error> {
        let life = if view.ghost { Life::Ghost } else { Life::Alive };
        let mut player = None;
        let mut flying_speed = FLYING_SPEED;
        let mut first_orbit = None;
        match &loaded.content {
            Content::Demo { figure, .. } => {
                let mut wanderer = Player::new(*figure, &loaded.scene)?;
                wanderer.set_life(&mut loaded.scene, life)?;
                player = Some(wanderer);
            }
            Content::File(file) => {
                flying_speed = file.bounds.half_size().length().clamp(0.5, 100.0);
                first_orbit =
                    Orbit::around(posed_bounds(&loaded, file.bounds, &view)?, view.camera);
            }
            Content::Map(_) => {}
        }
        let playlist = loaded.lone_model().map(|id| Playlist::new(&loaded.scene, id));
        Ok(Self {
            heading: Heading::of(&view.camera),
            flying_speed,
            boom_length: BOOM_LENGTH,
            on_foot: false,
            orbit: None,
            first_orbit,
            is_paused: false,
            playlist: playlist.transpose()?,
            skins: SkinList::new(&loaded)?,
            player,
            life,
            target_weather: view.weather,
            loaded,
            view,
        })
    }

    /// Carries out a command. One that does not apply to the content does nothing.
    ///
    /// # Errors
    ///
    /// If the scene refuses the change.
    pub fn run(&mut self, command: Command) -> Result<Option<Note>, Error> {
        match command {
            Command::FlyOrWalk if self.mode() == Mode::Fly => return self.set_mode(Mode::Walk),
            Command::FlyOrWalk => return self.set_mode(Mode::Fly),
            Command::Orbit => self.restart_orbit(),
            Command::Pause => self.is_paused = self.orbit.is_some() && !self.is_paused,
            Command::PreviousFrame => self.step_frames(-1),
            Command::NextFrame => self.step_frames(1),
            Command::PreviousAnimation => self.step_animation(-1)?,
            Command::NextAnimation => self.step_animation(1)?,
            Command::PreviousSkin => self.step_skin(-1)?,
            Command::NextSkin => self.step_skin(1)?,
            Command::NextLife => self.next_life()?,
            Command::NextWeather => self.next_weather(),
        }
        Ok(None)
    }

    /// Lets `elapsed` pass, up to a tenth of a second, with the actions that `input` holds. Call
    /// it once a frame, and then [`stream_tiles`](Self::stream_tiles).
    ///
    /// # Errors
    ///
    /// If the figure or the model has been taken out of the scene.
    pub fn advance(&mut self, input: &mut Input, elapsed: Duration) -> Result<(), Error> {
        let elapsed = elapsed.min(LONGEST_STEP);
        self.pass_time(input, elapsed);
        if let Some(playlist) = &mut self.playlist {
            playlist.repeat(&mut self.loaded)?;
        }
        self.move_camera(input, elapsed)?;
        input.end_frame();
        Ok(())
    }

    /// What is at a place in the picture, in pixels from its top left corner.
    pub fn pick(&self, pixel: Vec2) -> Picked {
        Picked::at(&self.loaded, &self.view, pixel)
    }

    /// The position, time and state on one line, for a title bar.
    pub fn status(&self) -> String {
        let DVec3 { x, y, z } = self.view.camera.eye;
        let mode = match self.mode() {
            Mode::Orbit => "orbiting",
            Mode::Walk => "on foot",
            Mode::Fly => "flying",
        };
        let state =
            format!("{mode}, {:?}, {:?}", self.life, self.target_weather.kind()).to_lowercase();
        let mut parts = vec![format!("{x:.1},{y:.1},{z:.1}"), self.view.time.to_string(), state];
        parts.extend(self.animations().summary("animation"));
        parts.extend(self.skins().summary("skin"));
        parts.extend(self.is_paused.then(|| "paused".to_owned()));
        parts.join(" | ")
    }
}

/// The box that an orbit goes around. For a model that is the box of its pose, since its own box
/// holds all its animations.
fn posed_bounds(loaded: &LoadedScene, file_bounds: Bounds, view: &View) -> Result<Bounds, Error> {
    let Some(id) = loaded.lone_model() else { return Ok(file_bounds) };
    let scene = &loaded.scene;
    let posed = Outline::of_instance(scene, id, scene.time(), view.camera.forward)?.bounds();
    Ok(if posed.is_empty() { file_bounds } else { posed })
}
