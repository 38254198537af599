//! What a unit may do, how fast it goes, and which animation it plays.
//!
//! Fill a [`Mover`] from the server's fields and ask it. No rule reads the ghost flag: a ghost
//! moves because its health is 1, and a corpse does not because its health is 0.
//!
//! ```
//! use benilla_math::movement::{Animation, MoveFlags, Mover};
//!
//! let mut mover = Mover::default();
//! mover.steer(MoveFlags::FORWARD);
//! assert_eq!((mover.speed(), mover.animation()), (7.0, Some(Animation::Run)));
//!
//! mover.health = 0;
//! mover.steer(MoveFlags::FORWARD);
//! assert_eq!((mover.speed(), mover.animation()), (0.0, None));
//! ```

mod flags;
mod gait;
mod gates;

pub use flags::{MoveFlags, StandState};
pub use gait::{Animation, Speeds, Spline};

/// The unit that the player drives. The default is alive, standing and still.
///
/// Where there is no such unit, every gate is shut.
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
    fn live_spline(&self) -> Option<&Spline> {
        self.spline.as_ref().filter(|spline| spline.flags & Spline::FINISHED == 0)
    }
}
