//! The walker's shape, and the distances that follow from it.

use glam::DVec3;

/// The slope of the shape's taper: yards up for each yard outwards.
pub const TAPER: f64 = 1.849_399;
/// tan 50°, the slope of the steepest walkable ground.
const WALKABLE_SLOPE: f64 = 1.191_754;
/// One inch. A drop reaches this much farther, and swimming ends this much shallower than it begins.
const LEEWAY: f64 = 1.0 / 36.0;
/// The share of its height that a swimmer has under the surface.
const SWIM_DEPTH: f64 = 0.75;

/// How far above a unit's feet the camera orbits, from the height of its model's attachment point
/// [17](WalkerShape::ORBIT_POINT).
///
/// ```
/// use benilla_math::walk::orbit_height;
///
/// approx::assert_relative_eq!(orbit_height(1.8, 2.0), 3.7944);
/// assert_eq!([orbit_height(0.2, 1.0), orbit_height(9.0, 3.0)], [5.0 / 6.0, 15.0]);
/// ```
pub fn orbit_height(attachment_height: f64, scale: f64) -> f64 {
    ((attachment_height + 0.0972) * scale).clamp(5.0 / 6.0, 15.0)
}

/// What collides in place of a unit: a square prism that tapers to a point at the feet. Its sides
/// face along the world's axes. All sizes are in yards.
///
/// ```
/// use benilla_math::walk::WalkerShape;
///
/// let human = WalkerShape::new(0.6111, 2.031, 1.0, 1.0);
/// approx::assert_abs_diff_eq!(human.taper_height(), 0.5651, epsilon = 1e-4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WalkerShape {
    /// The distance from the middle to each side.
    pub half_width: f64,
    /// The distance from the feet to the top.
    pub height: f64,
    /// The highest step that the walker takes.
    pub step_height: f64,
    /// How far above the feet the camera orbits. See [`orbit_height`].
    pub orbit_height: f64,
}

impl Default for WalkerShape {
    /// The shape of a unit whose model gives none.
    fn default() -> Self {
        Self::new(0.0, 0.0, 1.0, 1.0)
    }
}

impl WalkerShape {
    /// The attachment point that the camera orbits.
    pub const ORBIT_POINT: u16 = 17;

    /// The shape of a unit of this `scale`, from the collision width, the collision height and the
    /// scale in its model's row of `CreatureModelData`. A size of 0 stands for the default.
    ///
    /// The camera orbits as if the attachment point were at nine tenths of the height.
    pub fn new(width: f64, height: f64, scale: f64, model_scale: f64) -> Self {
        let width = if width > 0.0 { width } else { 2.0 / 3.0 };
        let height = if height > 0.0 { height } else { 2.027_778 };
        Self {
            half_width: width / 2.0 * scale,
            height: height * scale,
            step_height: (scale / model_scale).max(1.0),
            orbit_height: orbit_height(0.9 * height, scale),
        }
    }

    /// The height at which the taper ends. The walker rides up any edge below it.
    pub fn taper_height(&self) -> f64 {
        (TAPER * self.half_width).min(self.height)
    }

    /// The depth of liquid in which the walker begins to swim, and that a swimmer keeps.
    pub fn swim_depth(&self) -> f64 {
        SWIM_DEPTH * self.height
    }

    /// Whether the walker swims with its feet `depth` yards under a surface.
    pub fn swims_at(&self, depth: f64, was_swimming: bool) -> bool {
        if was_swimming { depth >= self.swim_depth() - LEEWAY } else { depth > self.swim_depth() }
    }

    /// How far ahead a step looks for walkable ground.
    pub fn step_reach(&self) -> f64 {
        self.step_height * WALKABLE_SLOPE
    }

    /// How far the walker drops to the ground, without falling, after a level move of `distance`.
    pub fn drop_reach(&self, distance: f64) -> f64 {
        TAPER * distance + LEEWAY
    }

    /// How far the shape reaches from the feet along a unit vector.
    pub fn extent(&self, direction: DVec3) -> f64 {
        let shoulder = self.taper_height();
        let sideways = shoulder / TAPER * (direction.x.abs() + direction.y.abs());
        let upwards = (direction.z * shoulder).max(direction.z * self.height);
        (sideways + upwards).max(0.0)
    }
}
