//! The state of a unit that the movement rules read.

use super::flags::{MoveFlags, StandState};

/// The unit that the player drives. The default is alive, standing and still.
///
/// A host that has no such unit should allow no movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    /// `UNIT_FIELD_HEALTH`, read as a signed number.
    pub health: i32,
    /// The movement flags.
    pub flags: MoveFlags,
    /// Byte 0 of `UNIT_FIELD_BYTES_1`.
    pub stand_state: StandState,
    /// The last path that the server sent. Set it with [`Mover::start_spline`].
    pub spline: Option<Spline>,
    /// The unit's own speeds.
    pub speeds: Speeds,
    /// `UNIT_FIELD_FLAGS` has 0x40000.
    pub stunned: bool,
    /// `UNIT_FIELD_FLAGS` has 0x100000, which forbids sitting down and standing up.
    pub stance_locked: bool,
    /// `UNIT_DYNAMIC_FLAGS` has 0x20: the unit feigns death.
    pub looks_dead: bool,
    /// The Knockdown animation is playing.
    pub knocked_down: bool,
    /// This is the player's own body, and far sight is engaged.
    pub far_sight: bool,
    /// The unit is on a mount.
    pub mounted: bool,
    /// The unit is channelling a spell.
    pub channelling: bool,
    /// The unit is in stealth.
    pub stealthed: bool,
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            health: 100,
            flags: MoveFlags::NONE,
            stand_state: StandState::STAND,
            spline: None,
            speeds: Speeds::default(),
            stunned: false,
            stance_locked: false,
            looks_dead: false,
            knocked_down: false,
            far_sight: false,
            mounted: false,
            channelling: false,
            stealthed: false,
        }
    }
}

impl Mover {
    /// The spline that the unit is following, unless it has arrived.
    pub(super) fn live_spline(&self) -> Option<&Spline> {
        self.spline.as_ref().filter(|spline| spline.flags & Spline::FINISHED == 0)
    }
}

/// A unit's speeds, in yards a second. The default is a player's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    /// Walking, in any direction.
    pub walk: f32,
    /// Running forward or sideways.
    pub run: f32,
    /// Running backward.
    pub run_back: f32,
    /// Swimming forward or sideways.
    pub swim: f32,
    /// Swimming backward.
    pub swim_back: f32,
    /// Turning by keyboard, in radians a second.
    pub turn: f32,
}

impl Default for Speeds {
    fn default() -> Self {
        Self {
            walk: 2.5,
            run: 7.0,
            run_back: 4.5,
            swim: 4.722_222,
            swim_back: 2.5,
            turn: core::f32::consts::PI,
        }
    }
}

/// A path along which the server moves a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spline {
    /// The spline flags, as sent.
    pub flags: u32,
    /// The path's length in yards.
    pub length: f32,
    /// How long the path takes, in seconds.
    pub duration: f32,
}

impl Spline {
    /// The unit has arrived.
    pub const FINISHED: u32 = 0x4;
    /// The unit runs. It has the value of [`MoveFlags::WALK`] and the opposite meaning.
    pub const RUN_MODE: u32 = 0x100;
    /// The path is through the air.
    pub const FLYING: u32 = 0x200;
}
