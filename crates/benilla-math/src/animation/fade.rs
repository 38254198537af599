//! Mixing two poses: the cross-fade, and wounds.

use super::{BonePose, Key};

/// How long the last frame of a key bone's own animation takes to fade out, in milliseconds.
pub const FADE_OUT_MS: u32 = 150;

/// The share of the old pose, `elapsed` into a cross-fade of `length`. Any one unit of time will do.
///
/// ```
/// let share = benilla_math::animation::old_pose_share(50.0, 150.0);
/// approx::assert_abs_diff_eq!(share, 0.740741, epsilon = 1e-6);
/// ```
#[inline]
pub fn old_pose_share(elapsed: f32, length: f32) -> f32 {
    if elapsed >= length || length <= 0.0 {
        return 0.0;
    }
    let left = (1.0 - elapsed / length).min(1.0);
    (3.0 - 2.0 * left) * left * left
}

/// Whether a change of animation leaves alone a running fade, which still shows `old_share`.
///
/// Only one old pose is kept. Otherwise a new fade starts from the animation that is replaced.
pub fn keeps_running_fade(old_share: f32) -> bool {
    old_share > 0.5
}

/// The share of a wound's pose, `elapsed` into a wound animation of `length`.
pub fn wound_share(elapsed: f32, length: f32) -> f32 {
    0.75 * old_pose_share(elapsed, length)
}

impl BonePose {
    /// The pose a `share` of the way to another pose of the same bone.
    #[inline]
    #[must_use]
    pub fn mix(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.mix(other.translation, share),
            rotation: self.rotation.mix(other.rotation, share),
            scale: self.scale.mix(other.scale, share),
            ..*self
        }
    }
}
