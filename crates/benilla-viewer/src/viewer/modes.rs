//! Changing between flying, walking and orbiting, and placing the camera.

use benilla::{Camera, View, data::demo::Figure, glam::DVec3};

use super::{Heading, Note, Player, Viewer, movement::WALKING_PITCH};
use crate::Error;

/// A figure farther from the eye than this, in yards, is moved under it when the walk begins.
const MAX_FIGURE_DISTANCE: f32 = 60.0;

/// How the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Freely, through everything.
    Fly,
    /// Behind a figure that walks by the game's rules.
    Walk,
    /// Around a file or a unit.
    Orbit,
}

impl Viewer {
    /// How the camera moves now. Moving forward or sideways ends an orbit.
    pub fn mode(&self) -> Mode {
        match self.orbit {
            Some(_) => Mode::Orbit,
            None if self.on_foot => Mode::Walk,
            None => Mode::Fly,
        }
    }

    /// Whether there is a file or a unit to orbit.
    pub fn can_orbit(&self) -> bool {
        self.first_orbit.is_some()
    }

    /// Changes how the camera moves, or says why not. The view follows in the next
    /// [`advance`](Self::advance).
    ///
    /// A flight goes on from where the camera is. A walk starts at the figure if that is near, and
    /// otherwise on the floor under the eye. An orbit starts from the viewer's first camera.
    ///
    /// # Errors
    ///
    /// If the scene has no room for the figure.
    pub fn set_mode(&mut self, mode: Mode) -> Result<Option<Note>, Error> {
        match mode {
            _ if mode == self.mode() => {}
            Mode::Fly => {
                self.leave_orbit();
                self.on_foot = false;
            }
            Mode::Walk => return self.start_walking(),
            Mode::Orbit if self.can_orbit() => self.restart_orbit(),
            Mode::Orbit => return Ok(Some(Note::NothingToOrbit)),
        }
        Ok(None)
    }

    /// Puts the camera somewhere. An orbit goes on from there if the subject lies ahead. Otherwise
    /// the camera flies.
    ///
    /// # Errors
    ///
    /// If the camera is not valid. Nothing changes then.
    pub fn set_camera(&mut self, camera: Camera) -> Result<(), Error> {
        View::new(camera, self.view.size).check()?;
        self.view.camera = camera;
        self.heading = Heading::of(&camera);
        self.orbit = self.orbit.and_then(|orbit| orbit.seen_from(camera));
        self.on_foot = false;
        Ok(())
    }

    /// Where the figure stands, once there is one.
    pub fn feet(&self) -> Option<DVec3> {
        self.player.as_ref().map(|player| player.walker.feet())
    }

    /// Which way the figure faces, once there is one: radians from north towards west.
    pub fn facing(&self) -> Option<f32> {
        self.player.as_ref().map(|player| player.walker.facing)
    }

    /// Puts the figure somewhere, and walks on from there. `facing` is in radians, from north
    /// towards west.
    ///
    /// # Errors
    ///
    /// If the place is out of range or a number is not finite, or if the scene has no room for the
    /// figure.
    pub fn walk_from(&mut self, feet: DVec3, facing: f32) -> Result<(), Error> {
        let scene = &mut self.loaded.scene;
        let player = match &mut self.player {
            Some(player) => player,
            none => none.insert(Player::new(Figure::add(scene, feet.as_vec3(), facing)?, scene)?),
        };
        player.place(scene, feet, facing)?;
        player.set_life(scene, self.life)?;
        self.follow_figure(facing);
        Ok(())
    }

    fn start_walking(&mut self) -> Result<Option<Note>, Error> {
        let eye = self.view.camera.eye.as_vec3();
        if let Some(player) = &self.player
            && player.walker.feet().as_vec3().distance(eye) <= MAX_FIGURE_DISTANCE
        {
            self.follow_figure(player.walker.facing);
            return Ok(None);
        }
        let scene = &self.loaded.scene;
        let floor = scene.floor_height(eye).or_else(|| scene.ground_height(eye.truncate()));
        let Some(floor) = floor else { return Ok(Some(Note::NoGround)) };
        self.leave_orbit();
        self.walk_from(eye.with_z(floor).as_dvec3(), self.heading.yaw)?;
        Ok(None)
    }

    fn follow_figure(&mut self, facing: f32) {
        self.orbit = None;
        self.on_foot = true;
        self.heading = Heading { yaw: facing, pitch: WALKING_PITCH };
    }

    /// Circles a file or a unit, from where the camera was at first.
    pub(super) fn restart_orbit(&mut self) {
        self.orbit = self.first_orbit;
        self.on_foot &= self.orbit.is_none();
    }

    /// Lets the camera fly on from where its orbit has taken it.
    pub(super) fn leave_orbit(&mut self) {
        if let Some(orbit) = self.orbit.take() {
            self.heading = Heading::of(&orbit.camera());
        }
    }
}
