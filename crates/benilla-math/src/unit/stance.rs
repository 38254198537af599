//! How a unit stands on a slope, and how it sits on a mount.

use glam::{Mat3, Vec2, Vec3};

/// The attachment point of a mount at which the rider sits.
pub const SADDLE: u16 = 0;

/// The share of the gap to the ground's normal that is left after a second.
const GAP_AFTER_A_SECOND: f32 = 0.0018;

/// How a unit's model leans with the ground under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GroundTilt {
    /// The unit stays upright, as those on two legs do.
    #[default]
    None,
    /// The unit's nose follows the slope, and its sides stay level.
    Pitch,
    /// The unit lies flat on the slope.
    PitchAndRoll,
}

impl GroundTilt {
    /// The tilt that the flags in an M2's header ask for.
    pub const fn from_flags(flags: u32) -> Self {
        match flags & 3 {
            1 => Self::Pitch,
            3 => Self::PitchAndRoll,
            _ => Self::None,
        }
    }

    /// The rotation of a unit that faces `facing` radians west of north, on ground with this
    /// normal, of any length. Seen from above, the unit faces the same way on any slope.
    pub fn rotation(self, facing: f32, normal: Vec3) -> Mat3 {
        let heading = Vec2::from_angle(facing);
        let level_left = heading.perp().extend(0.0);
        let normal = if self == Self::None { Vec3::Z } else { normal };
        let forward = level_left.cross(normal).normalize_or(heading.extend(0.0));
        let left = match self {
            Self::PitchAndRoll => normal.cross(forward).normalize_or(level_left),
            Self::None | Self::Pitch => level_left,
        };
        Mat3::from_cols(forward, left, forward.cross(left))
    }
}

/// The normal that a unit leans to, `seconds` after it leant to `current` on ground with the
/// normal `ground`. It is not normalised, so that two short steps give the same as one long one.
pub fn ease_ground_normal(current: Vec3, ground: Vec3, seconds: f32) -> Vec3 {
    ground.lerp(current, libm::powf(GAP_AFTER_A_SECOND, seconds))
}

/// The scales of a mount and of its rider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MountScales {
    /// The mount's scale in the world.
    pub mount: f32,
    /// The rider's scale on the saddle, with which it keeps its size in the world.
    pub rider: f32,
}

impl MountScales {
    /// The scales for a unit of `unit_scale` on a mount whose display has `display_scale`. The
    /// scale in the mount's row of `CreatureModelData` plays no part.
    pub fn new(unit_scale: f32, display_scale: f32) -> Self {
        Self { mount: unit_scale * display_scale, rider: display_scale.recip() }
    }
}
