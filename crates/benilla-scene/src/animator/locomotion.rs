//! Following a mover: the gait, jumps and falls, and strafing.

use benilla_math::animation::{AnimationId, old_pose_share};
use benilla_math::movement::{Airborne, MoveFlags, Mover};

use super::channels::{BODY, Channels};

/// How long a body takes to turn to a new strafe angle, in milliseconds.
const STRAFE_TURN_MS: f32 = 250.0;

/// What must be remembered of a unit's movement. Times are the scene's, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Locomotion {
    take_off: Option<TakeOff>,
    strafe: StrafeTurn,
}

/// When and where a unit that is in the air left the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TakeOff {
    jumped: bool,
    time: f64,
    height: f32,
}

/// The last change of the strafe angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct StrafeTurn {
    from: f32,
    to: f32,
    start: f64,
}

/// Where a unit's model is in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub height: f32,
    pub scale: f32,
}

impl Locomotion {
    /// How far the legs point from the unit's facing, in radians.
    #[inline]
    pub fn strafe_angle(&self, time: f64) -> f32 {
        let StrafeTurn { from, to, start } = self.strafe;
        to + (from - to) * old_pose_share((time - start) as f32, STRAFE_TURN_MS)
    }

    /// Starts the animations of a jump.
    pub fn jump(&mut self, channels: &mut Channels, now: f64, height: f32) {
        if channels.is_dead() || channels.is_rider() {
            return;
        }
        self.take_off = Some(TakeOff { jumped: true, time: now, height });
        set_gait(channels, now, AnimationId::JUMP, Some(AnimationId::JUMP_START))
    }

    /// Brings the gait, its rate and the strafe angle into line with a mover.
    pub fn follow(&mut self, channels: &mut Channels, now: f64, mover: &Mover, footing: Footing) {
        let fidgeted = channels.fidgets();
        let old_speed = channels.mover.replace(*mover).map(|old| old.speed());
        let old_scale = std::mem::replace(&mut channels.scale, footing.scale);

        let on_ground = mover.body_animation();
        let can_fall = !matches!(on_ground, AnimationId::DEATH | AnimationId::MOUNT)
            && !mover.flags.any(MoveFlags::SWIMMING);
        if can_fall && mover.flags.any(MoveFlags::FALLING) {
            let in_air = self.airborne(now, footing.height).animation();
            set_gait(channels, now, in_air.unwrap_or(on_ground), None);
        } else {
            let was_in_air = matches!(channels.gait, AnimationId::JUMP | AnimationId::FALL);
            let lands = self.take_off.take().is_some() && was_in_air && can_fall;
            set_gait(channels, now, on_ground, mover.landing_animation().filter(|_| lands));
        }
        if old_speed != Some(mover.speed()) || old_scale != footing.scale {
            channels.match_ground_speed(now);
        }
        if fidgeted != channels.fidgets() {
            channels.match_fidgeting(now);
        }

        let angle = if channels.is_dead() { 0.0 } else { mover.strafe_angle() };
        if angle != self.strafe.to {
            let from = if now == channels.began { angle } else { self.strafe_angle(now) };
            self.strafe = StrafeTurn { from, to: angle, start: now };
        }
    }

    fn airborne(&mut self, now: f64, height: f32) -> Airborne {
        let take_off = self.take_off.get_or_insert(TakeOff { jumped: false, time: now, height });
        Airborne {
            jumped: take_off.jumped,
            seconds: ((now - take_off.time) / 1e3) as f32,
            drop: take_off.height - height,
        }
    }
}

/// Changes the gait, with `lead_in` played once before it. A body that holds something keeps that.
fn set_gait(channels: &mut Channels, now: f64, gait: AnimationId, lead_in: Option<AnimationId>) {
    let before = channels.resting();
    channels.gait = gait;
    if channels.resting() != before {
        channels.change_resting(now, before);
    }
    // A model that lacks the lead-in skips it. Its fallback is Stand or the gait itself, which would
    // only delay the gait.
    if let Some(lead_in) = lead_in
        && channels.model.sequence(lead_in.0).is_some()
        && channels.list[BODY].held.is_none()
        && !channels.list[BODY].at(now).is_action
    {
        channels.start_action(now, BODY, lead_in);
    }
}
