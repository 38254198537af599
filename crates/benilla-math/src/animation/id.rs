//! Animation ids, and what kind of motion each one is.

use core::fmt;

use super::stock;
use crate::movement::Animation;

/// Names an animation, such as Stand or Run. A model has any number of sequences for each id.
///
/// ```
/// use benilla_math::animation::AnimationId;
///
/// assert_eq!(AnimationId::from_name("emotewave"), Some(AnimationId(67)));
/// assert_eq!(AnimationId::RUN.name(), Some("Run"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AnimationId(pub u16);

/// The kinds of animation that the rules for the upper body tell apart.
///
/// Which ids are attacks, casts and emotes is judged from their names (unconfirmed).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnimationKind {
    /// A blow or a shot, or the answer to one, such as a parry.
    Attack,
    /// Preparing, casting or channelling a spell.
    Cast,
    /// A gesture.
    Emote,
    /// A flinch, which is mixed over whatever else plays.
    Wound,
    /// Dying, or lying dead.
    Death,
    /// Gaits, stances and all else.
    Other,
}

impl AnimationId {
    /// Standing idle.
    pub const STAND: Self = Self(0);
    /// Dying.
    pub const DEATH: Self = Self(1);
    /// Walking.
    pub const WALK: Self = Self(4);
    /// Running.
    pub const RUN: Self = Self(5);
    /// Flinching in a fight.
    pub const COMBAT_WOUND: Self = Self(9);
    /// Turning left on the spot.
    pub const SHUFFLE_LEFT: Self = Self(11);
    /// Turning right on the spot.
    pub const SHUFFLE_RIGHT: Self = Self(12);
    /// Backing away.
    pub const WALK_BACKWARDS: Self = Self(13);
    /// The fingers around a weapon.
    pub const HANDS_CLOSED: Self = Self(15);
    /// A blow with no weapon.
    pub const ATTACK_UNARMED: Self = Self(16);
    /// Leaving the ground.
    pub const JUMP_START: Self = Self(37);
    /// In the air after a jump.
    pub const JUMP: Self = Self(38);
    /// Landing on the spot.
    pub const JUMP_END: Self = Self(39);
    /// Falling.
    pub const FALL: Self = Self(40);
    /// Treading water.
    pub const SWIM_IDLE: Self = Self(41);
    /// Swimming forward.
    pub const SWIM: Self = Self(42);
    /// Swimming to the left.
    pub const SWIM_LEFT: Self = Self(43);
    /// Swimming to the right.
    pub const SWIM_RIGHT: Self = Self(44);
    /// Swimming backward.
    pub const SWIM_BACKWARDS: Self = Self(45);
    /// Waving.
    pub const EMOTE_WAVE: Self = Self(67);
    /// Reaching for a weapon on the back.
    pub const SHEATH: Self = Self(89);
    /// Reaching for a weapon at the hip.
    pub const HIP_SHEATH: Self = Self(90);
    /// Sitting in a saddle.
    pub const MOUNT: Self = Self(91);
    /// Sitting on the ground.
    pub const SIT_GROUND: Self = Self(97);
    /// Lying asleep.
    pub const SLEEP: Self = Self(100);
    /// Sitting on a chair.
    pub const SIT_CHAIR_LOW: Self = Self(102);
    /// Kneeling.
    pub const KNEEL_LOOP: Self = Self(115);
    /// Standing in stealth.
    pub const STEALTH_STAND: Self = Self(120);
    /// Landing at a run.
    pub const JUMP_LAND_RUN: Self = Self(187);

    /// The id that the game calls `name`, in any case of letters.
    pub fn from_name(name: &str) -> Option<Self> {
        let id = stock::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(id as u16))
    }

    /// The game's name for the id, if it has one.
    pub fn name(self) -> Option<&'static str> {
        stock::NAMES.get(usize::from(self.0)).copied()
    }

    /// The animation that the game tries next for a model that lacks this one.
    pub const fn fallback(self) -> Self {
        Self(stock::fallback(self.0))
    }

    /// What starting the animation does to a unit's weapons: 0x4 and 0x10 stow, and 0x20 draws.
    pub const fn weapon_flags(self) -> u32 {
        stock::weapon_flags(self.0)
    }

    /// What kind of motion the animation is.
    pub const fn kind(self) -> AnimationKind {
        match self.0 {
            16..=24 | 30 | 36 | 46 | 47 | 49 | 55 | 57..=59 | 85..=88 | 95 => AnimationKind::Attack,
            105..=107 | 109..=112 | 117 | 118 | 170..=174 | 176..=179 => AnimationKind::Attack,
            2 | 31..=33 | 51..=54 | 124 | 125 => AnimationKind::Cast,
            34 | 35 | 60..=84 | 89 | 90 | 113 | 122 | 136..=138 => AnimationKind::Emote,
            185 | 186 | 195 | 197 | 199 => AnimationKind::Emote,
            8..=10 => AnimationKind::Wound,
            1 | 6 | 131 | 132 => AnimationKind::Death,
            _ => AnimationKind::Other,
        }
    }

    /// Whether the animation plays faster as its unit moves faster.
    pub const fn follows_ground_speed(self) -> bool {
        matches!(self.0, 4 | 5 | 11..=13 | 37..=39 | 42..=45 | 135 | 143 | 187)
    }

    /// Whether the animation continues on the upper body when `gait` takes over the whole body.
    pub const fn moves_to_upper_body(self, gait: Self) -> bool {
        matches!(self.kind(), AnimationKind::Attack | AnimationKind::Cast)
            && gait.follows_ground_speed()
    }

    /// How fast the animation plays on a unit that moves at `ground_speed`, in yards a second.
    ///
    /// `sequence_speed` is the speed that its sequence was made for, and `scale` the model's scale
    /// in the world.
    ///
    /// ```
    /// let rate = benilla_math::animation::AnimationId::RUN.rate(7.0, 6.9444, 2.0);
    /// approx::assert_abs_diff_eq!(rate, 0.504, epsilon = 1e-4);
    /// ```
    pub fn rate(self, ground_speed: f32, sequence_speed: f32, scale: f32) -> f32 {
        let natural_speed = sequence_speed * scale;
        if self.follows_ground_speed() && natural_speed > 0.0 {
            ground_speed / natural_speed
        } else {
            1.0
        }
    }
}

impl From<u16> for AnimationId {
    fn from(id: u16) -> Self {
        Self(id)
    }
}

impl From<Animation> for AnimationId {
    fn from(gait: Animation) -> Self {
        Self(gait as u16)
    }
}

impl fmt::Display for AnimationId {
    /// Writes the name, or the number of an id that has none.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            Some(name) => name.fmt(formatter),
            None => self.0.fmt(formatter),
        }
    }
}
