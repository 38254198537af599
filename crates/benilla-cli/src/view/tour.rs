//! The scene and the view, and how keys and time change them. It knows nothing of windows.

use std::{f32::consts::PI, time::Duration};

use anyhow::Result;
use benilla::{
    View,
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
    keys::Held,
    walker::{Life, Walker, heading},
};
use crate::{
    args::{Content, Stage},
    console,
};

/// Radians a second that the arrow keys turn and tilt a free camera.
const LOOK_RATE: f32 = PI / 2.0;
/// Just short of straight up or down, where north would be lost.
const STEEPEST: f32 = 1.55;
/// Days that pass in a second while a bracket is held.
const DAY_RATE: f64 = 1.0 / 8.0;
/// Yards above its feet that the camera looks at a figure.
const HEAD: f32 = 1.8;
/// A figure farther from the eye than this, in yards, is fetched when the walk begins.
const WITHIN_REACH: f32 = 60.0;
/// The most yards around the eye that tiles are kept for.
const STREAMED: f32 = 2000.0;

pub struct Tour {
    pub stage: Stage,
    pub view: View,
    /// The camera's, in radians: from north towards west, and upwards.
    yaw: f32,
    pitch: f32,
    /// In yards a second.
    flying_speed: f32,
    /// From the figure to the camera, in yards.
    distance: f32,
    on_foot: bool,
    walker: Option<Walker>,
    life: Life,
    /// What the weather is moving towards.
    forecast: Weather,
    help: Option<Overlay>,
}

impl Tour {
    pub fn new(mut stage: Stage, view: View) -> Result<Self> {
        let life = if view.ghost { Life::Ghost } else { Life::Alive };
        let (mut walker, mut flying_speed) = (None, 40.0);
        match &stage.content {
            Content::Demo { figure, .. } => {
                walker
                    .insert(Walker::new(*figure, &stage.scene)?)
                    .set_life(&mut stage.scene, life)?;
            }
            Content::File(file) => {
                flying_speed = file.bounds.half_size().length().clamp(0.5, 100.0)
            }
            Content::Map(_) => {}
        }
        let [_, _, forward] = view.camera.axes();
        Ok(Self {
            yaw: forward.truncate().to_angle(),
            pitch: forward.z.clamp(-1.0, 1.0).asin(),
            flying_speed,
            distance: 8.0,
            on_foot: false,
            walker,
            life,
            forecast: view.weather,
            help: None,
            stage,
            view,
        })
    }

    /// What the title bar says of it.
    pub fn status(&self) -> String {
        let DVec3 { x, y, z } = self.view.camera.eye;
        let mode = if self.on_foot { "on foot" } else { "flying" };
        let state = format!("{mode}, {:?}, {:?}", self.life, self.forecast.kind()).to_lowercase();
        format!("{x:.1},{y:.1},{z:.1} | {} | {state}", self.view.time)
    }

    pub fn fly_or_walk(&mut self) -> Result<()> {
        if std::mem::take(&mut self.on_foot) {
            return Ok(());
        }
        let (scene, eye) = (&mut self.stage.scene, self.view.camera.eye.as_vec3());
        if self.walker.as_ref().is_none_or(|walker| walker.feet.distance(eye) > WITHIN_REACH) {
            let floor = scene.floor_height(eye).or_else(|| scene.ground_height(eye.truncate()));
            let Some(feet) = floor.map(|floor| eye.with_z(floor)) else {
                console::note("there is no ground here to stand on");
                return Ok(());
            };
            let walker = match &mut self.walker {
                Some(walker) => walker,
                none => none.insert(Walker::new(Figure::add(scene, feet, self.yaw)?, scene)?),
            };
            (walker.feet, walker.facing) = (feet, self.yaw);
            walker.set_life(scene, self.life)?;
        }
        let facing = self.walker.as_ref().map_or(self.yaw, |walker| walker.facing);
        (self.on_foot, self.yaw, self.pitch) = (true, facing, -0.25);
        Ok(())
    }

    /// With no body in sight there is no corpse to lie as.
    pub fn next_life(&mut self) -> Result<()> {
        self.life = match self.life {
            Life::Alive if self.on_foot => Life::Dead,
            Life::Alive | Life::Dead => Life::Ghost,
            Life::Ghost => Life::Alive,
        };
        self.view.ghost = self.life == Life::Ghost;
        if let Some(walker) = &mut self.walker {
            walker.set_life(&mut self.stage.scene, self.life)?;
        }
        Ok(())
    }

    pub fn next_weather(&mut self) {
        let kind = match self.forecast.kind() {
            Kind::Fine => Kind::Rain,
            Kind::Rain => Kind::Snow,
            Kind::Snow => Kind::Sand,
            Kind::Sand => Kind::Fine,
        };
        self.forecast = Weather::new(kind, 1.0);
    }

    pub fn toggle_help(&mut self) -> Result<()> {
        match self.help.take() {
            Some(help) => help.hide(&mut self.stage.scene)?,
            None => self.help = Some(Overlay::show(&mut self.stage.scene)?),
        }
        Ok(())
    }

    /// Turns the camera by these radians, right and down, and with `steering` the figure too.
    pub fn drag(&mut self, by: Vec2, steering: bool) {
        (self.yaw, self.pitch) = (self.yaw - by.x, self.pitch - by.y);
        if let Some(walker) = self.walker.as_mut().filter(|_| self.on_foot)
            && walker.mover.can_mouse_turn(steering)
        {
            walker.facing = self.yaw;
        }
    }

    pub fn scroll(&mut self, notches: f32) {
        let factor = 1.25_f32.powf(notches);
        match self.on_foot {
            true => self.distance = (self.distance / factor).clamp(2.0, 50.0),
            false => self.flying_speed = (self.flying_speed * factor).clamp(0.1, 2000.0),
        }
    }

    pub fn advance(&mut self, held: &Held, elapsed: Duration) -> Result<()> {
        let (seconds, scene) = (elapsed.as_secs_f32(), &mut self.stage.scene);
        scene.set_time(scene.time() + elapsed);
        if held.later() != 0.0 {
            let days = f64::from(held.later() * seconds) * DAY_RATE;
            self.view.time = TimeOfDay::from_fraction(self.view.time.fraction() + days);
        }
        self.view.weather = self.view.weather.toward(self.forecast, seconds);
        self.pitch = (self.pitch + held.tilt() * LOOK_RATE * seconds).clamp(-STEEPEST, STEEPEST);
        self.walk(held, seconds)?;
        if !self.on_foot {
            self.fly(held, seconds);
        }

        let camera = self.view.camera;
        let (around, radius) = (camera.eye.as_vec3().truncate(), camera.far_clip.min(STREAMED));
        self.stage.load(|world, scene| world.stream(scene, around, radius));
        if let Some(help) = &self.help {
            help.follow(&mut self.stage.scene, &self.view)?;
        }
        Ok(())
    }

    fn forward(&self) -> Vec3 {
        (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(self.pitch.sin())
    }

    fn fly(&mut self, held: &Held, seconds: f32) {
        let keys = held.movement();
        let turn =
            i8::from(keys.any(MoveFlags::TURN_LEFT)) - i8::from(keys.any(MoveFlags::TURN_RIGHT));
        self.yaw += f32::from(turn) * LOOK_RATE * seconds;
        self.view.camera.forward = self.forward();
        let ([right, _, forward], heading) = (self.view.camera.axes(), heading(keys));
        let speed = self.flying_speed * if held.shift() { 5.0 } else { 1.0 };
        let velocity = (forward * heading.x - right * heading.y + Vec3::Z * held.rise()) * speed;
        let (eye, edge) = (&mut self.view.camera.eye, DVec3::splat(f64::from(COORDINATE) - 100.0));
        *eye = (*eye + (velocity * seconds).as_dvec3()).clamp(-edge, edge);
    }

    /// While the camera flies the figure gets no keys, and comes to a stand.
    fn walk(&mut self, held: &Held, seconds: f32) -> Result<()> {
        let (Some(walker), scene) = (&mut self.walker, &mut self.stage.scene) else {
            return Ok(());
        };
        if !self.on_foot {
            walker.advance(scene, MoveFlags::NONE, false, seconds)?;
            return Ok(());
        }
        let gait = if held.shift() { MoveFlags::WALK } else { MoveFlags::NONE };
        self.yaw += walker.advance(scene, held.movement() | gait, held.rise() > 0.0, seconds)?;

        let head = walker.feet + Vec3::Z * HEAD;
        let mut eye = head - self.forward() * self.distance;
        let ground = self.stage.scene.ground_height(eye.truncate());
        // Underground, as in a cave, the terrain is a roof.
        if let Some(ground) = ground.filter(|&ground| ground < head.z + self.distance) {
            eye.z = eye.z.max(ground + 0.5);
        }
        (self.view.camera.eye, self.view.camera.forward) = (eye.as_dvec3(), head - eye);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use benilla::{Camera, Chunk, Scene, Size, glam::DVec2, math::grid::ChunkId};
    use winit::keyboard::KeyCode::{self, *};

    use super::*;

    /// On foot in the middle of one flat chunk, facing north.
    fn on_foot() -> Tour {
        let (mut scene, feet) = (Scene::new(), Vec3::new(16.0, 16.0, 0.0));
        let at = ChunkId::containing(DVec2::splat(16.0)).unwrap();
        scene.set_chunk(at, Chunk::flat(0.0)).unwrap();
        let figure = Figure::add(&mut scene, feet, 0.0).unwrap();
        let camera = Camera::look_at(feet + Vec3::Z * 9.0, feet + Vec3::X);
        let content = Content::Demo { camera, figure };
        let stage =
            Stage { hold: crate::args::Hold::Sequence, scene, content, report: Default::default() };
        let mut tour = Tour::new(stage, View::new(camera, Size::new(8, 8))).unwrap();
        tour.fly_or_walk().unwrap();
        tour
    }

    /// How far the figure goes with `keys` down for so many tenths of a second.
    fn hold(tour: &mut Tour, keys: &[KeyCode], tenths: u32) -> Vec3 {
        let feet = |tour: &Tour| tour.walker.as_ref().unwrap().feet;
        let (start, mut held) = (feet(tour), Held::default());
        keys.iter().for_each(|&key| held.set(key, true));
        (0..tenths).for_each(|_| tour.advance(&held, Duration::from_millis(100)).unwrap());
        (feet(tour) - start).map(|yards| (yards * 100.0).round() / 100.0)
    }

    #[test]
    fn the_figure_runs_backs_and_walks_at_the_games_speeds() {
        let tour = &mut on_foot();
        assert_eq!(hold(tour, &[KeyW], 10), Vec3::X * 7.0);
        assert_eq!(hold(tour, &[KeyS], 10), Vec3::X * -4.5);
        assert_eq!(hold(tour, &[KeyA, ShiftLeft], 10), Vec3::Y * 2.5);
        assert_eq!(hold(tour, &[KeyW, KeyS], 10), Vec3::ZERO);
        hold(tour, &[ArrowLeft], 5);
        assert_eq!(hold(tour, &[KeyW], 10), Vec3::Y * 7.0);
    }

    #[test]
    fn a_corpse_can_neither_move_turn_nor_jump_and_a_ghost_can() {
        let tour = &mut on_foot();
        tour.next_life().unwrap();
        tour.drag(Vec2::X, true);
        assert_eq!(hold(tour, &[KeyW, ArrowLeft, Space], 3), Vec3::ZERO);
        assert!(!tour.view.ghost);
        tour.next_life().unwrap();
        assert!(tour.view.ghost);
        assert_eq!(hold(tour, &[KeyW], 10), Vec3::X * 7.0);
        let jump = hold(tour, &[Space], 4);
        assert!(jump.z > 1.0);
        assert_eq!(hold(tour, &[], 10), -jump);
    }

    #[test]
    fn the_figure_stops_where_the_ground_ends() {
        let gone = hold(&mut on_foot(), &[KeyW], 100);
        assert!((16.0..17.4).contains(&gone.x) && gone.z == 0.0, "{gone}");
    }
}
