//! Moving the camera and the figure by the actions that are held.

use std::{f32::consts::PI, time::Duration};

use benilla::{
    Boom, Controls, PlayerMotion,
    glam::{DVec3, Vec2, Vec3, vec2},
    limits::COORDINATE,
    math::movement::MoveFlags,
};

use super::{Heading, Viewer};
use crate::{Action, Error, Input};

/// The camera's tilt at the start of a walk, in radians. At this tilt the figure swims level.
pub const WALKING_PITCH: f32 = -0.25;
/// Radians a second that the actions turn and tilt a free camera.
const LOOK_RATE: f32 = PI / 2.0;
/// How many times faster the fast flight is.
const FAST_FLIGHT: f32 = 5.0;

impl Viewer {
    pub(super) fn move_camera(&mut self, input: &Input, elapsed: Duration) -> Result<(), Error> {
        let seconds = elapsed.as_secs_f32();
        let turn = -vec2(input.turn(), input.tilt()) * LOOK_RATE * seconds;
        self.heading.turn(turn.with_x(0.0));
        self.walk(input, elapsed)?;
        if input.movement().heading() != Vec2::ZERO {
            self.leave_orbit();
        }
        if let Some(orbit) = &mut self.orbit {
            orbit.turn(turn);
            self.view.camera = orbit.camera();
        } else if !self.on_foot {
            self.heading.turn(turn.with_y(0.0));
            self.fly(input, seconds);
        }
        Ok(())
    }

    /// Moves the free camera, but not out of the range of positions.
    pub(super) fn move_eye(&mut self, by: Vec3) {
        let eye = &mut self.view.camera.eye;
        let edge = DVec3::splat(f64::from(COORDINATE) - 100.0);
        *eye = (*eye + by.as_dvec3()).clamp(-edge, edge);
    }

    fn fly(&mut self, input: &Input, seconds: f32) {
        self.view.camera.forward = self.heading.forward();
        let [right, _, forward] = self.view.camera.axes();
        let way = input.movement().heading();
        let boost = if input.has(Action::OtherSpeed) { FAST_FLIGHT } else { 1.0 };
        let direction = forward * way.x - right * way.y + Vec3::Z * input.rise();
        self.move_eye(direction * self.flying_speed * boost * seconds);
    }

    /// While the camera flies the figure gets no actions, and comes to a stand.
    fn walk(&mut self, input: &Input, elapsed: Duration) -> Result<(), Error> {
        self.view.player = PlayerMotion::default();
        let Some(player) = &mut self.player else { return Ok(()) };
        let scene = &mut self.loaded.scene;
        if !self.on_foot {
            player.advance(scene, Controls::default(), elapsed)?;
            return Ok(());
        }
        let gait = if input.has(Action::OtherSpeed) { MoveFlags::WALK } else { MoveFlags::NONE };
        let controls = Controls { keys: input.movement() | gait, jump: input.rise() > 0.0 };
        player.walker.pitch = self.heading.pitch - WALKING_PITCH;
        self.heading.yaw += player.advance(scene, controls, elapsed)?;
        let Heading { yaw, pitch } = self.heading;
        Boom { yaw, pitch, length: self.boom_length }.aim(scene, &player.walker, &mut self.view);
        Ok(())
    }
}
