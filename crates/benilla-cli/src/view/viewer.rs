//! The scene and the view, and how keys and time change them. It knows nothing of windows.

use std::{f32::consts::PI, time::Duration};

use anyhow::Result;
use benilla::{
    Boom, Bounds, Controls, Outline, PlayerMotion, View,
    data::demo::Figure,
    glam::{DVec3, Vec2, Vec3},
    limits::COORDINATE,
    math::{
        daylight::TimeOfDay,
        movement::MoveFlags,
        weather::{Kind, Weather},
    },
};

use super::{
    help::Overlay,
    keys::HeldKeys,
    orbit::{MAX_PITCH, Orbit},
    player::{Life, Player},
    playlist::Playlist,
    skins::SkinList,
};
use crate::{
    args::{Content, LoadedScene},
    console,
};

/// Radians a second that the arrow keys turn and tilt a free camera.
const LOOK_RATE: f32 = PI / 2.0;
/// Radians that a drag over the picture's height turns the camera.
const DRAG_RADIANS: f32 = 2.5;
/// How far a step of one frame moves the time.
const FRAME_STEP: Duration = Duration::from_millis(33);
/// Days that pass in a second while a bracket is held.
const DAY_RATE: f64 = 1.0 / 8.0;
/// The camera's tilt at the start of a walk, in radians. At this tilt the figure swims level.
const WALKING_PITCH: f32 = -0.25;
/// A figure farther from the eye than this, in yards, is moved under it when the walk begins.
const MAX_FIGURE_DISTANCE: f32 = 60.0;
/// The most yards around the eye that tiles are kept for.
const MAX_STREAM_RADIUS: f32 = 2000.0;

pub struct Viewer {
    pub loaded: LoadedScene,
    pub view: View,
    /// The camera's heading in radians, from north towards west.
    yaw: f32,
    /// The camera's tilt in radians, upwards.
    pitch: f32,
    /// The free camera's speed, in yards a second.
    flying_speed: f32,
    /// The distance from the figure to the camera, in yards.
    distance: f32,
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
    help: Option<Overlay>,
}

impl Viewer {
    pub fn new(mut loaded: LoadedScene, view: View) -> Result<Self> {
        let life = if view.ghost { Life::Ghost } else { Life::Alive };
        let mut player = None;
        let mut flying_speed = 40.0;
        let mut first_orbit = None;
        match &loaded.content {
            Content::Demo { figure, .. } => {
                player
                    .insert(Player::new(*figure, &loaded.scene)?)
                    .set_life(&mut loaded.scene, life)?;
            }
            Content::File(file) => {
                flying_speed = file.bounds.half_size().length().clamp(0.5, 100.0);
                first_orbit =
                    Orbit::around(subject_bounds(&loaded, file.bounds, &view)?, view.camera);
            }
            Content::Map(_) => {}
        }
        let [_, _, forward] = view.camera.axes();
        let playlist = loaded.lone_model().map(|id| Playlist::new(&loaded.scene, id));
        Ok(Self {
            yaw: forward.truncate().to_angle(),
            pitch: forward.z.clamp(-1.0, 1.0).asin(),
            flying_speed,
            distance: 8.0,
            on_foot: false,
            orbit: None,
            first_orbit,
            is_paused: false,
            playlist: playlist.transpose()?,
            skins: SkinList::new(&loaded)?,
            player,
            life,
            target_weather: view.weather,
            help: None,
            loaded,
            view,
        })
    }

    /// The position, time and state, for the title bar.
    pub fn status(&self) -> String {
        let DVec3 { x, y, z } = self.view.camera.eye;
        let mode = match self.orbit {
            Some(_) => "orbiting",
            None if self.on_foot => "on foot",
            None => "flying",
        };
        let state =
            format!("{mode}, {:?}, {:?}", self.life, self.target_weather.kind()).to_lowercase();
        let mut parts = vec![format!("{x:.1},{y:.1},{z:.1}"), self.view.time.to_string(), state];
        parts.extend(self.playlist.as_ref().and_then(Playlist::status));
        parts.extend(self.skins.as_ref().and_then(SkinList::status));
        parts.extend(self.is_paused.then(|| "paused".to_owned()));
        parts.join(" | ")
    }

    /// Circles a file or a unit, from where the camera was at first.
    pub fn orbit(&mut self) {
        self.orbit = self.first_orbit;
        self.on_foot &= self.orbit.is_none();
    }

    /// Lets the camera fly on from where it is, and says whether it was in orbit.
    fn leave_orbit(&mut self) -> bool {
        let Some(orbit) = self.orbit.take() else { return false };
        let forward = orbit.camera().forward;
        self.yaw = forward.truncate().to_angle();
        self.pitch = forward.z.clamp(-1.0, 1.0).asin();
        true
    }

    /// Stops or starts the time in orbit. Elsewhere the same key rises or jumps, and ends a pause.
    pub fn toggle_pause(&mut self) {
        self.is_paused = self.orbit.is_some() && !self.is_paused;
    }

    /// Pauses, and moves the time by some frames.
    pub fn step_frames(&mut self, frames: i32) {
        self.is_paused = true;
        let scene = &mut self.loaded.scene;
        let step = FRAME_STEP * frames.unsigned_abs();
        let time = scene.time();
        scene.set_time(if frames < 0 { time.saturating_sub(step) } else { time + step });
    }

    pub fn step_animation(&mut self, steps: isize) -> Result<()> {
        let Some(playlist) = &mut self.playlist else { return Ok(()) };
        playlist.step(&mut self.loaded, steps)
    }

    pub fn step_skin(&mut self, steps: isize) -> Result<()> {
        let Some(skins) = &mut self.skins else { return Ok(()) };
        skins.step(&mut self.loaded, steps)
    }

    pub fn fly_or_walk(&mut self) -> Result<()> {
        if self.leave_orbit() || std::mem::take(&mut self.on_foot) {
            return Ok(());
        }
        let scene = &mut self.loaded.scene;
        let eye = self.view.camera.eye.as_vec3();
        if self
            .player
            .as_ref()
            .is_none_or(|player| player.walker.feet().as_vec3().distance(eye) > MAX_FIGURE_DISTANCE)
        {
            let floor = scene.floor_height(eye).or_else(|| scene.ground_height(eye.truncate()));
            let Some(feet) = floor.map(|floor| eye.with_z(floor)) else {
                console::note("there is no ground here to stand on");
                return Ok(());
            };
            let player = match &mut self.player {
                Some(player) => player,
                none => none.insert(Player::new(Figure::add(scene, feet, self.yaw)?, scene)?),
            };
            player.walker.place(feet.as_dvec3());
            player.walker.facing = self.yaw;
            player.set_life(scene, self.life)?;
        }
        let facing = self.player.as_ref().map_or(self.yaw, |player| player.walker.facing);
        self.on_foot = true;
        self.yaw = facing;
        self.pitch = WALKING_PITCH;
        Ok(())
    }

    /// Goes from alive to dead to ghost, and back. A flying camera has no corpse, and skips death.
    pub fn next_life(&mut self) -> Result<()> {
        self.life = match self.life {
            Life::Alive if self.on_foot => Life::Dead,
            Life::Alive | Life::Dead => Life::Ghost,
            Life::Ghost => Life::Alive,
        };
        self.view.ghost = self.life == Life::Ghost;
        if let Some(player) = &mut self.player {
            player.set_life(&mut self.loaded.scene, self.life)?;
        }
        Ok(())
    }

    pub fn next_weather(&mut self) {
        let kind = match self.target_weather.kind() {
            Kind::Fine => Kind::Rain,
            Kind::Rain => Kind::Snow,
            Kind::Snow => Kind::Sand,
            Kind::Sand => Kind::Fine,
        };
        self.target_weather = Weather::new(kind, 1.0);
    }

    pub fn toggle_help(&mut self) -> Result<()> {
        match self.help.take() {
            Some(help) => help.hide(&mut self.loaded.scene)?,
            None => self.help = Some(Overlay::show(&mut self.loaded.scene)?),
        }
        Ok(())
    }

    /// Follows a drag, right and down in heights of the picture. With `steering` it turns the figure
    /// too, or in orbit moves the subject.
    pub fn drag(&mut self, by: Vec2, steering: bool) {
        match &mut self.orbit {
            Some(orbit) if steering => orbit.pan(by),
            Some(orbit) => orbit.turn(by * DRAG_RADIANS),
            None => self.look(by * DRAG_RADIANS, steering),
        }
    }

    fn look(&mut self, by: Vec2, steering: bool) {
        self.yaw -= by.x;
        self.pitch -= by.y;
        if let Some(player) = self.player.as_mut().filter(|_| self.on_foot)
            && player.walker.mover.can_mouse_turn(steering)
        {
            player.walker.facing = self.yaw;
        }
    }

    pub fn scroll(&mut self, notches: f32) {
        if let Some(orbit) = &mut self.orbit {
            orbit.zoom(notches);
            return;
        }
        let factor = 1.25_f32.powf(notches);
        match self.on_foot {
            true => self.distance = (self.distance / factor).clamp(2.0, 50.0),
            false => self.flying_speed = (self.flying_speed * factor).clamp(0.1, 2000.0),
        }
    }

    /// Lets `elapsed` pass with `held` down, and streams tiles in around the camera.
    pub fn advance(&mut self, held: &HeldKeys, elapsed: Duration) -> Result<()> {
        let seconds = elapsed.as_secs_f32();
        let scene = &mut self.loaded.scene;
        if !self.is_paused {
            scene.set_time(scene.time() + elapsed);
        }
        if let Some(playlist) = &mut self.playlist {
            playlist.repeat(&mut self.loaded)?;
        }
        if held.time_direction() != 0.0 {
            let days = f64::from(held.time_direction() * seconds) * DAY_RATE;
            self.view.time = TimeOfDay::from_fraction(self.view.time.fraction() + days);
        }
        self.view.weather = self.view.weather.toward(self.target_weather, seconds);
        self.pitch = (self.pitch + held.tilt() * LOOK_RATE * seconds).clamp(-MAX_PITCH, MAX_PITCH);
        self.walk(held, elapsed)?;
        if held.movement().heading() != Vec2::ZERO {
            self.leave_orbit();
        }
        if let Some(orbit) = &mut self.orbit {
            orbit.turn(-Vec2::new(held.turn(), held.tilt()) * LOOK_RATE * seconds);
            self.view.camera = orbit.camera();
        } else if !self.on_foot {
            self.fly(held, seconds);
        }

        let camera = self.view.camera;
        let around = camera.eye.as_vec3().truncate();
        let radius = camera.far_clip.min(MAX_STREAM_RADIUS);
        self.loaded.load_tiles(|world, scene| world.stream(scene, around, radius));
        if let Some(help) = &self.help {
            help.follow(&mut self.loaded.scene, &self.view)?;
        }
        Ok(())
    }

    fn forward(&self) -> Vec3 {
        (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(self.pitch.sin())
    }

    fn fly(&mut self, held: &HeldKeys, seconds: f32) {
        let keys = held.movement();
        self.yaw += held.turn() * LOOK_RATE * seconds;
        self.view.camera.forward = self.forward();
        let [right, _, forward] = self.view.camera.axes();
        let heading = keys.heading();
        let speed = self.flying_speed * if held.shift() { 5.0 } else { 1.0 };
        let velocity = (forward * heading.x - right * heading.y + Vec3::Z * held.rise()) * speed;
        let eye = &mut self.view.camera.eye;
        let edge = DVec3::splat(f64::from(COORDINATE) - 100.0);
        *eye = (*eye + (velocity * seconds).as_dvec3()).clamp(-edge, edge);
    }

    /// While the camera flies the figure gets no keys, and comes to a stand.
    fn walk(&mut self, held: &HeldKeys, elapsed: Duration) -> Result<()> {
        self.view.player = PlayerMotion::default();
        let Some(player) = &mut self.player else { return Ok(()) };
        let scene = &mut self.loaded.scene;
        if !self.on_foot {
            player.advance(scene, Controls::default(), elapsed)?;
            return Ok(());
        }
        let gait = if held.shift() { MoveFlags::WALK } else { MoveFlags::NONE };
        let controls = Controls { keys: held.movement() | gait, jump: held.rise() > 0.0 };
        player.walker.pitch = self.pitch - WALKING_PITCH;
        self.yaw += player.advance(scene, controls, elapsed)?;
        let boom = Boom { yaw: self.yaw, pitch: self.pitch, length: self.distance };
        boom.aim(scene, &player.walker, &mut self.view);
        Ok(())
    }
}

/// The box that an orbit goes around. A model's own box holds all its animations, so it is that of
/// the pose.
fn subject_bounds(loaded: &LoadedScene, file_bounds: Bounds, view: &View) -> Result<Bounds> {
    let Some(id) = loaded.lone_model() else { return Ok(file_bounds) };
    let scene = &loaded.scene;
    let posed = Outline::of_instance(scene, id, scene.time(), view.camera.forward)?.bounds();
    Ok(if posed.is_empty() { file_bounds } else { posed })
}

#[cfg(test)]
mod tests {
    use benilla::{Camera, Chunk, Scene, Size, glam::DVec2, math::grid::ChunkId};
    use winit::keyboard::KeyCode::{self, *};

    use super::*;

    /// On foot in the middle of one flat chunk, facing north.
    fn on_foot() -> Viewer {
        let mut scene = Scene::new();
        let feet = Vec3::new(16.0, 16.0, 0.0);
        let at = ChunkId::containing(DVec2::splat(16.0)).unwrap();
        scene.set_chunk(at, Chunk::flat(0.0)).unwrap();
        let figure = Figure::add(&mut scene, feet, 0.0).unwrap();
        let camera = Camera::look_at(feet + Vec3::Z * 9.0, feet + Vec3::X);
        let content = Content::Demo { camera, figure };
        let loaded = LoadedScene {
            fit: crate::args::Fit::Sequence,
            scene,
            content,
            report: Default::default(),
            unit: None,
            model_file: None,
        };
        let mut viewer = Viewer::new(loaded, View::new(camera, Size::new(8, 8))).unwrap();
        viewer.fly_or_walk().unwrap();
        viewer
    }

    /// How far the figure goes with `keys` down for so many tenths of a second.
    fn hold(viewer: &mut Viewer, keys: &[KeyCode], tenths: u32) -> Vec3 {
        let feet = |viewer: &Viewer| viewer.player.as_ref().unwrap().walker.feet().as_vec3();
        let start = feet(viewer);
        let mut held = HeldKeys::default();
        keys.iter().for_each(|&key| held.set(key, true));
        (0..tenths).for_each(|_| viewer.advance(&held, Duration::from_millis(100)).unwrap());
        (feet(viewer) - start).map(|yards| (yards * 100.0).round() / 100.0)
    }

    #[test]
    fn the_figure_runs_backs_and_walks_at_the_games_speeds() {
        let viewer = &mut on_foot();
        assert_eq!(hold(viewer, &[KeyW], 10), Vec3::X * 7.0);
        assert_eq!(hold(viewer, &[KeyS], 10), Vec3::X * -4.5);
        assert_eq!(hold(viewer, &[KeyA, ShiftLeft], 10), Vec3::Y * 2.5);
        assert_eq!(hold(viewer, &[KeyW, KeyS], 10), Vec3::ZERO);
        hold(viewer, &[ArrowLeft], 5);
        assert_eq!(hold(viewer, &[KeyW], 10), Vec3::Y * 7.0);
    }

    #[test]
    fn a_corpse_can_neither_move_turn_nor_jump_and_a_ghost_can() {
        let viewer = &mut on_foot();
        viewer.next_life().unwrap();
        viewer.drag(Vec2::X, true);
        assert_eq!(hold(viewer, &[KeyW, ArrowLeft, Space], 3), Vec3::ZERO);
        assert!(!viewer.view.ghost);
        viewer.next_life().unwrap();
        assert!(viewer.view.ghost);
        assert_eq!(hold(viewer, &[KeyW], 10), Vec3::X * 7.0);
        let jump = hold(viewer, &[Space], 4);
        assert!(jump.z > 1.0);
        assert_eq!(hold(viewer, &[], 10), -jump);
    }

    #[test]
    fn the_figure_tells_the_water_and_the_weather_how_it_moves() {
        let viewer = &mut on_foot();
        let Content::Demo { figure, .. } = viewer.loaded.content else { unreachable!() };
        let mut motion = |keys: &[KeyCode]| {
            hold(viewer, keys, 1);
            let wader = viewer.loaded.scene.wader(figure.instance).unwrap();
            assert_eq!(viewer.view.player.velocity, wader.velocity);
            (wader.velocity.round(), wader.is_turning)
        };
        assert_eq!(motion(&[KeyW]), (Vec2::X * 7.0, false));
        assert_eq!(motion(&[ArrowLeft]), (Vec2::ZERO, true));
        assert_eq!(motion(&[]), (Vec2::ZERO, false));
    }

    #[test]
    fn the_figure_stops_where_the_ground_ends() {
        let gone = hold(&mut on_foot(), &[KeyW], 100);
        assert!((16.0..17.4).contains(&gone.x) && gone.z == 0.0, "{gone}");
    }
}
