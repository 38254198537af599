//! The figure on foot. The movement rules say what it may do; this only adds ground and gravity.

use benilla::{
    Error, Scene,
    data::demo::Figure,
    glam::{Vec2, Vec3, vec2},
    math::movement::{MoveFlags, Mover},
};

/// The acceleration of a fall, in yards a second squared.
const GRAVITY: f32 = 19.3;
/// The upward speed at the start of a jump, in yards a second.
const JUMP_SPEED: f32 = 8.0;
/// The greatest rise or drop, in yards, that a stride takes without a jump or a fall.
const STEP_HEIGHT: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Alive,
    Dead,
    Ghost,
}

pub struct Walker {
    figure: Figure,
    pub mover: Mover,
    pub feet: Vec3,
    /// The figure's heading in radians, from north towards west.
    pub facing: f32,
    /// The level velocity of its last stride, in yards a second.
    pub velocity: Vec2,
    vertical_speed: f32,
}

/// Where `flags` lead, as a unit vector or zero: x ahead and y to the left.
pub fn heading(flags: MoveFlags) -> Vec2 {
    let axis = |more, less| f32::from(i8::from(flags.any(more)) - i8::from(flags.any(less)));
    let left = axis(MoveFlags::STRAFE_LEFT, MoveFlags::STRAFE_RIGHT);
    vec2(axis(MoveFlags::FORWARD, MoveFlags::BACK), left).normalize_or_zero()
}

impl Walker {
    pub fn new(figure: Figure, scene: &Scene) -> Result<Self, Error> {
        let transform = scene.instance(figure.instance)?.transform;
        let facing = transform.x_axis.truncate().to_angle();
        let feet = transform.translation.into();
        Ok(Self {
            figure,
            mover: Mover::default(),
            feet,
            facing,
            velocity: Vec2::ZERO,
            vertical_speed: 0.0,
        })
    }

    /// Sets the figure's health and look. A ghost has a health of 1, so the movement rules let it move.
    pub fn set_life(&mut self, scene: &mut Scene, life: Life) -> Result<(), Error> {
        self.mover.health = match life {
            Life::Alive => 100,
            Life::Dead => 0,
            Life::Ghost => 1,
        };
        self.figure.set_ghost(scene, life == Life::Ghost)
    }

    /// Lets `seconds` pass with `keys` down, and returns the angle that they turned it through.
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        keys: MoveFlags,
        jump: bool,
        seconds: f32,
    ) -> Result<f32, Error> {
        if keys.any(MoveFlags::WALK) != self.mover.flags.any(MoveFlags::WALK) {
            self.mover.toggle_walk();
        }
        self.mover.steer(keys);
        let turn = self.mover.turn_rate() * seconds;
        self.facing += turn;
        let direction = Vec2::from_angle(self.facing).rotate(heading(self.mover.flags));
        let velocity = direction * self.mover.speed();
        let ahead = self.feet + (velocity * seconds).extend(0.0);

        // With no floor within a step there is a cliff, the map's edge or a tile still to come.
        let floor = |feet: Vec3| Some((feet, scene.floor_height(feet + Vec3::Z * STEP_HEIGHT)?));
        let stride = floor(ahead);
        self.velocity = if stride.is_some() { velocity } else { Vec2::ZERO };
        if let Some((feet, floor)) = stride.or_else(|| floor(self.feet)) {
            self.feet = feet;
            let was_falling = self.mover.flags.any(MoveFlags::FALLING);
            self.fall(floor, jump, seconds);
            if !was_falling && self.vertical_speed > 0.0 {
                scene.start_jump(self.figure.instance)?;
            }
        }
        self.figure.place(scene, self.feet, self.facing)?;
        self.figure.set_motion(scene, self.velocity, turn != 0.0)?;
        self.figure.follow(scene, &self.mover)?;
        Ok(turn)
    }

    fn fall(&mut self, floor: f32, jump: bool, seconds: f32) {
        let mut airborne = self.mover.flags.any(MoveFlags::FALLING);
        if !airborne && jump && self.mover.can_jump() {
            airborne = true;
            self.vertical_speed = JUMP_SPEED;
        }
        if airborne || self.feet.z > floor + STEP_HEIGHT {
            self.feet.z += (self.vertical_speed - GRAVITY * seconds / 2.0) * seconds;
            self.vertical_speed -= GRAVITY * seconds;
            airborne = self.feet.z > floor;
        }
        self.mover.flags = self.mover.flags & !MoveFlags::FALLING;
        if airborne {
            self.mover.flags = self.mover.flags | MoveFlags::FALLING;
        } else {
            self.feet.z = floor;
            self.vertical_speed = 0.0;
        }
    }
}
