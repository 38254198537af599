//! What a unit's body plays: at rest, on the move and in the air.

use super::{Animation, MoveFlags, Mover, StandState};
use crate::animation::{AnimationId, AnimationKind, BodyPart};

/// A jump becomes a fall this far below its start, in yards.
const JUMP_DROP: f32 = 1.0 / 9.0;
/// A unit that has stepped off an edge is seen to fall after this long, in seconds.
const FALL_DELAY: f32 = 0.5;
/// With any of these flags the legs are busy.
const BUSY_LEGS: MoveFlags =
    MoveFlags(MoveFlags::TRANSLATE.0 | MoveFlags::TURN.0 | MoveFlags::SWIMMING.0);

/// How a unit came to be in the air, and how far it has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Airborne {
    /// Whether the unit jumped, rather than stepping off an edge.
    pub jumped: bool,
    /// How long it has been in the air.
    pub seconds: f32,
    /// How far it is below the place that it left, in yards.
    pub drop: f32,
}

impl Airborne {
    /// The animation in the air, or `None` while the unit still plays its gait.
    ///
    /// A jump plays [`AnimationId::JUMP_START`] once before it.
    pub fn animation(&self) -> Option<AnimationId> {
        if !self.jumped {
            return (self.seconds >= FALL_DELAY).then_some(AnimationId::FALL);
        }
        Some(if self.drop >= JUMP_DROP { AnimationId::FALL } else { AnimationId::JUMP })
    }
}

impl Mover {
    /// What the unit's body plays while it does nothing else and is not in the air.
    ///
    /// A mounted unit sits in the saddle. For its mount, ask a copy that is not `mounted`.
    ///
    /// ```
    /// use benilla_math::animation::AnimationId;
    /// use benilla_math::movement::{MoveFlags, Mover};
    ///
    /// let swimmer = Mover { flags: MoveFlags::SWIMMING | MoveFlags::BACK, ..Mover::default() };
    /// assert_eq!(swimmer.body_animation(), AnimationId::SWIM_BACKWARDS);
    /// ```
    pub fn body_animation(&self) -> AnimationId {
        if self.health <= 0 || self.looks_dead || self.stand_state == StandState::DEAD {
            return AnimationId::DEATH;
        }
        if self.mounted {
            return AnimationId::MOUNT;
        }
        match self.animation() {
            Some(Animation::Swim) => self.swim_stroke(),
            Some(gait) => gait.into(),
            None => self.animation_in_place(),
        }
    }

    /// What the unit plays once as it lands, before its gait.
    pub fn landing_animation(&self) -> Option<AnimationId> {
        match self.animation() {
            _ if self.flags.any(MoveFlags::SWIMMING) => None,
            None => Some(AnimationId::JUMP_END),
            Some(Animation::Run | Animation::Sprint) => Some(AnimationId::JUMP_LAND_RUN),
            Some(_) => None,
        }
    }

    /// Where an animation plays that starts now: on the upper body or on the whole.
    pub fn body_part_for(&self, animation: AnimationId) -> BodyPart {
        let legs_are_busy =
            self.flags.any(BUSY_LEGS) || self.stand_state != StandState::STAND || self.mounted;
        let is_falling = self.flags.any(MoveFlags::FALLING);
        let is_upper = match animation.kind() {
            // The special attacks.
            _ if matches!(animation.0, 57 | 58 | 118) => false,
            AnimationKind::Attack | AnimationKind::Wound => legs_are_busy || is_falling,
            AnimationKind::Cast | AnimationKind::Emote => legs_are_busy,
            AnimationKind::Death | AnimationKind::Other => false,
        };
        if is_upper { BodyPart::Upper } else { BodyPart::Whole }
    }

    fn swim_stroke(&self) -> AnimationId {
        if self.flags.any(MoveFlags::BACK) {
            AnimationId::SWIM_BACKWARDS
        } else if self.flags.any(MoveFlags::FORWARD) {
            AnimationId::SWIM
        } else if self.flags.any(MoveFlags::STRAFE_LEFT) {
            AnimationId::SWIM_LEFT
        } else {
            AnimationId::SWIM_RIGHT
        }
    }

    fn animation_in_place(&self) -> AnimationId {
        if self.flags.any(MoveFlags::SWIMMING) {
            return AnimationId::SWIM_IDLE;
        }
        match self.stand_state {
            StandState::STAND if self.turn_rate() > 0.0 => AnimationId::SHUFFLE_LEFT,
            StandState::STAND if self.turn_rate() < 0.0 => AnimationId::SHUFFLE_RIGHT,
            StandState::STAND if self.stealthed => AnimationId::STEALTH_STAND,
            StandState::STAND => AnimationId::STAND,
            StandState::CHAIR => AnimationId::SIT_CHAIR_LOW,
            StandState::SLEEP => AnimationId::SLEEP,
            StandState::KNEEL => AnimationId::KNEEL_LOOP,
            _ => AnimationId::SIT_GROUND,
        }
    }
}
