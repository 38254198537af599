//! A unit that keys drive over the ground, through the air and through liquid.

use glam::{DVec2, DVec3};

use super::fall::{
    FALL_SPEED, Flight, JUMP_SPEED, JUMP_STEERING_SPEED, SLOW_FALL_SPEED, SWIM_JUMP_SPEED,
};
use super::obstacles::Obstacles;
use super::shape::WalkerShape;
use super::slide::{Climb, Slider};
use crate::movement::{MoveFlags, Mover, StandState};

/// The most seconds that one call of [`Walker::advance`] lets pass.
pub const MAX_SECONDS: f64 = 5.0;
/// The steepest that a swimmer goes up or down: 89°, in radians.
pub const MAX_SWIM_PITCH: f32 = 89.0_f32.to_radians();
/// A longer frame is split, so that a walker meets the same slopes and steps at any frame rate.
const MAX_TICK: f64 = 1.0 / 50.0;

/// What the player asks of a walker in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// The keys that are held: any of [`MoveFlags::TRANSLATE`] and [`MoveFlags::TURN`].
    pub keys: MoveFlags,
    /// Whether to jump, if the walker can.
    pub jump: bool,
}

impl Controls {
    /// These keys, and no jump.
    pub const fn holding(keys: MoveFlags) -> Self {
        Self { keys, jump: false }
    }
}

/// A unit that moves and collides as the player's does. The [module](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// What the unit may do, and how fast. The walker keeps its flags for moving, turning, falling
    /// and swimming, so it can drive the unit's animation.
    pub mover: Mover,
    /// The shape that collides with obstacles.
    pub shape: WalkerShape,
    /// The heading in radians, from north towards west.
    pub facing: f32,
    /// The upward tilt of a swimmer's path, in radians. It is clamped to ±[`MAX_SWIM_PITCH`].
    pub pitch: f32,
    /// Whether the unit falls no faster than [`SLOW_FALL_SPEED`].
    pub slow_fall: bool,
    /// Whether the surfaces of liquids are among the unit's obstacles.
    pub water_walking: bool,
    feet: DVec3,
    velocity: DVec3,
    /// Whether the unit is in a standing jump that no key has steered yet.
    may_steer: bool,
    has_jumped: bool,
}

impl Walker {
    /// A walker of the default shape, at rest. `facing` is in radians, from north towards west.
    pub fn new(feet: DVec3, facing: f32) -> Self {
        Self {
            mover: Mover::default(),
            shape: WalkerShape::default(),
            facing,
            pitch: 0.0,
            slow_fall: false,
            water_walking: false,
            feet,
            velocity: DVec3::ZERO,
            may_steer: false,
            has_jumped: false,
        }
    }

    /// The position of the feet, which is the lowest point of the walker's shape.
    pub fn feet(&self) -> DVec3 {
        self.feet
    }

    /// The velocity that the walker tries to move at, in yards a second. A wall does not change it.
    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// Whether the last [advance](Self::advance) began a jump.
    pub fn has_jumped(&self) -> bool {
        self.has_jumped
    }

    /// Whether the walker is in the air, on its way up or down.
    pub fn is_falling(&self) -> bool {
        self.mover.flags.any(MoveFlags::FALLING)
    }

    /// Whether the walker swims.
    pub fn is_swimming(&self) -> bool {
        self.mover.flags.any(MoveFlags::SWIMMING)
    }

    /// Puts the walker somewhere, at rest. From there it drops, or rises out of ground that is less
    /// than half its height above its feet.
    pub fn place(&mut self, feet: DVec3) {
        self.feet = feet;
        self.velocity = DVec3::ZERO;
        self.set_state(MoveFlags::NONE);
    }

    /// Throws the walker into the air, as a knockback does.
    pub fn launch(&mut self, velocity: DVec3) {
        self.velocity = velocity;
        self.set_state(MoveFlags::FALLING);
    }

    /// Lets `seconds` pass, up to [`MAX_SECONDS`]. The walker obeys those of the `controls` that its
    /// mover allows.
    pub fn advance(
        &mut self,
        obstacles: &(impl Obstacles + ?Sized),
        controls: Controls,
        seconds: f64,
    ) {
        self.mover.steer(controls.keys);
        self.has_jumped = controls.jump && self.mover.can_jump() && !self.is_falling();
        if self.has_jumped {
            self.jump();
        }
        let seconds = seconds.clamp(0.0, MAX_SECONDS);
        let ticks = libm::ceil(seconds / MAX_TICK);
        for _ in 0..ticks as u32 {
            self.tick(obstacles, seconds / ticks);
        }
    }

    fn jump(&mut self) {
        if self.mover.can_take(StandState::STAND) {
            self.mover.stand_state = StandState::STAND;
        }
        let speed = if self.is_swimming() { SWIM_JUMP_SPEED } else { JUMP_SPEED };
        let level = self.direction(0.0).truncate() * f64::from(self.mover.speed());
        self.launch(level.extend(speed));
        self.may_steer = level == DVec2::ZERO;
    }

    fn tick(&mut self, obstacles: &(impl Obstacles + ?Sized), seconds: f64) {
        // The walker moves the way that it faces half-way through its turn.
        let half_turn = self.mover.turn_rate() * seconds as f32 / 2.0;
        self.facing += half_turn;
        let mut slider = Slider { shape: self.shape, obstacles, feet: self.feet };
        if self.is_swimming() {
            self.swim(&mut slider, seconds);
        } else if self.is_falling() {
            self.fly(&mut slider, seconds);
        } else {
            self.walk(&mut slider, seconds);
        }
        self.feet = slider.feet;
        self.facing += half_turn;
        self.update_swimming(obstacles.liquid_depth(self.feet));
    }

    fn walk(&mut self, slider: &mut Slider<impl Obstacles + ?Sized>, seconds: f64) {
        self.velocity = self.direction(0.0) * f64::from(self.mover.speed());
        if !slider.stride(self.velocity.truncate() * seconds) {
            self.set_state(MoveFlags::FALLING);
        }
    }

    fn fly(&mut self, slider: &mut Slider<impl Obstacles + ?Sized>, seconds: f64) {
        let direction = self.direction(0.0);
        if self.may_steer && direction != DVec3::ZERO {
            self.velocity += direction * JUMP_STEERING_SPEED;
            self.may_steer = false;
        }
        let fall_speed = if self.slow_fall { SLOW_FALL_SPEED } else { FALL_SPEED };
        let flight = Flight::new(self.velocity.z, fall_speed, seconds);
        self.velocity.z = flight.speed;
        slider.move_level(self.velocity.truncate() * seconds, Climb::Slopes);
        if slider.move_vertically(flight.rise) {
            self.velocity.z = 0.0;
            if flight.rise < 0.0 {
                self.set_state(MoveFlags::NONE);
            }
        }
    }

    fn swim(&mut self, slider: &mut Slider<impl Obstacles + ?Sized>, seconds: f64) {
        let pitch = self.pitch.clamp(-MAX_SWIM_PITCH, MAX_SWIM_PITCH);
        self.velocity = self.direction(pitch) * f64::from(self.mover.speed());
        let motion = self.velocity * seconds;
        slider.move_level(motion.truncate(), Climb::Edges);
        if let Some(depth) = slider.obstacles.liquid_depth(slider.feet) {
            slider.move_vertically(motion.z.min(depth - self.shape.swim_depth()));
        }
    }

    fn update_swimming(&mut self, depth: Option<f64>) {
        let is_deep = depth.is_some_and(|depth| self.shape.swims_at(depth, self.is_swimming()));
        let is_leaping = self.is_falling() && self.velocity.z > SWIM_JUMP_SPEED / 2.0;
        if is_deep && !is_leaping {
            self.set_state(MoveFlags::SWIMMING);
        } else if self.is_swimming() {
            self.set_state(MoveFlags::NONE);
        }
    }

    /// The direction of movement, as a unit vector or zero, with forward tilted up by `pitch`.
    fn direction(&self, pitch: f32) -> DVec3 {
        let heading = self.mover.flags.heading().as_dvec2();
        let tilt = DVec2::from_angle(pitch.into());
        let level = DVec2::new(heading.x * tilt.x, heading.y);
        DVec2::from_angle(self.facing.into()).rotate(level).extend(heading.x * tilt.y)
    }

    /// Sets the state to `FALLING`, to `SWIMMING`, or to `NONE` for a walker on foot.
    fn set_state(&mut self, flag: MoveFlags) {
        self.mover.flags = self.mover.flags & !(MoveFlags::FALLING | MoveFlags::SWIMMING) | flag;
        self.may_steer = false;
    }
}
