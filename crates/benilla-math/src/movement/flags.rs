//! The movement word and the stand state, as the server sends them.

use core::ops::{BitAnd, BitOr, Not};

use glam::{Vec2, vec2};

/// A unit's movement flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MoveFlags(pub u32);

impl MoveFlags {
    /// Still.
    pub const NONE: Self = Self(0);
    /// Going forward.
    pub const FORWARD: Self = Self(0x1);
    /// Going backward.
    pub const BACK: Self = Self(0x2);
    /// Stepping to the left.
    pub const STRAFE_LEFT: Self = Self(0x4);
    /// Stepping to the right.
    pub const STRAFE_RIGHT: Self = Self(0x8);
    /// Turning to the left.
    pub const TURN_LEFT: Self = Self(0x10);
    /// Turning to the right.
    pub const TURN_RIGHT: Self = Self(0x20);
    /// The gait is a walk.
    pub const WALK: Self = Self(0x100);
    /// Held in place.
    pub const ROOT: Self = Self(0x1000);
    /// In the air.
    pub const FALLING: Self = Self(0x2000);
    /// In liquid.
    pub const SWIMMING: Self = Self(0x20_0000);
    /// Floating above the ground.
    pub const HOVER: Self = Self(0x4000_0000);

    /// Forward, back and both strafes.
    pub const TRANSLATE: Self = Self(0xF);
    /// Both turns.
    pub const TURN: Self = Self(0x30);
    /// Root, and a bit that the client tests with it but that nothing sets.
    pub(super) const HELD: Self = Self(0x1200);

    /// Whether any flag of `mask` is set.
    pub const fn any(self, mask: Self) -> bool {
        self.0 & mask.0 != 0
    }

    /// 1 if only `positive` is set, −1 if only `negative` is, and else 0.
    pub(super) fn axis(self, positive: Self, negative: Self) -> f32 {
        f32::from(i8::from(self.any(positive)) - i8::from(self.any(negative)))
    }

    /// The direction of movement, as a unit vector or zero: x ahead, and y to the left.
    pub fn heading(self) -> Vec2 {
        let ahead = self.axis(Self::FORWARD, Self::BACK);
        let left = self.axis(Self::STRAFE_LEFT, Self::STRAFE_RIGHT);
        vec2(ahead, left).normalize_or_zero()
    }
}

impl BitOr for MoveFlags {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for MoveFlags {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for MoveFlags {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// How a unit holds itself. Values without a name here follow the rules of [`StandState::SIT`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StandState(pub u8);

impl StandState {
    /// On its feet.
    pub const STAND: Self = Self(0);
    /// Seated on the ground.
    pub const SIT: Self = Self(1);
    /// Seated on a chair.
    pub const CHAIR: Self = Self(2);
    /// Asleep.
    pub const SLEEP: Self = Self(3);
    /// Lying dead.
    pub const DEAD: Self = Self(7);
    /// Kneeling.
    pub const KNEEL: Self = Self(8);
}
