//! Animating an M2: choosing its sequences, sampling and mixing its tracks, and the transforms of
//! its bones and textures.

mod bone;
mod fade;
mod fallback;
mod id;
mod key_bone;
mod spline;
mod stock;
mod track;
mod variation;

pub use bone::{BoneFlags, BonePose, CameraAxes};
pub use fade::{FADE_OUT_MS, keeps_running_fade, old_pose_share, wound_share};
pub use fallback::{Fallback, PlayMode, resolve_animation};
use glam::{Affine2, Mat2, Quat, Vec2, Vec3};
pub use id::{AnimationId, AnimationKind};
pub use key_bone::{BodyPart, KeyBone};
pub use spline::{SplineKey, SplineKind};
pub use track::{Key, Playhead, Span, Track};
pub use variation::{Dice, Variation, choose_variation};

/// The transform of texture coordinates by the sampled tracks of a UV animation.
///
/// Rotation and scale act about the middle of the texture (unconfirmed).
pub fn uv_transform(translation: Vec3, rotation: Quat, scale: Vec3) -> Affine2 {
    let middle = Vec2::splat(0.5);
    let matrix = Mat2::from_cols(
        (rotation * Vec3::X).truncate() * scale.x,
        (rotation * Vec3::Y).truncate() * scale.y,
    );
    Affine2::from_mat2_translation(matrix, middle + matrix * (translation.truncate() - middle))
}
