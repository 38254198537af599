//! The pose that an animator gives at one time.

use benilla_math::animation::{BonePose, CameraAxes, KeyBone, Playhead, wound_share};
use benilla_math::movement::Twist;
use glam::{Affine3A, Mat3A, Vec3A};
use smallvec::SmallVec;

use super::channels::Channels;
use crate::animation::{Bone, SkeletonPose};
use crate::model::{AnimationIndex, BoneSet};

/// This many layers need no allocation: the body, its seven named key bones, both hands and a wound.
const USUAL_LAYERS: usize = 11;

/// The sequences that are mixed into a pose. It is worked out once, and then asked for each bone.
#[derive(Debug)]
pub(crate) struct BlendedPose<'a> {
    animations: &'a AnimationIndex,
    /// The body, its parts and a wound. Each lies over those before it.
    layers: SmallVec<[PoseLayer; USUAL_LAYERS]>,
    twist: Twist,
}

/// A mix of two poses on some bones. A pose that is `None` is that of the layers beneath.
#[derive(Clone, Copy, Debug)]
struct PoseLayer {
    bones: BoneSet,
    main: Option<Playhead>,
    other: Option<Playhead>,
    other_share: f32,
}

impl<'a> BlendedPose<'a> {
    /// The pose at `time`, of an instance that is then `age` milliseconds old.
    pub(super) fn new(channels: &'a Channels, strafe_angle: f32, time: f64, age: u64) -> Self {
        let model = &channels.model;
        let aged = |playhead: Option<Playhead>| playhead.map(|it| Playhead { age, ..it });
        let mut layers = SmallVec::new();
        for channel in &channels.list {
            let segment = channel.at(time);
            let fade = segment.running_fade(model, time);
            let main = aged(segment.playhead(model, time));
            let other = aged(fade.and_then(|fade| fade.from));
            if main.is_some() || other.is_some() {
                let other_share = fade.map_or(0.0, |fade| fade.old_share(time));
                layers.push(PoseLayer { bones: channel.bones, main, other, other_share });
            }
        }
        if let Some(wound) = &channels.wound
            && let Some(end) = wound.segment.end(model)
            && (wound.segment.start..end).contains(&time)
        {
            let start = wound.segment.start;
            layers.push(PoseLayer {
                bones: wound.bones,
                main: None,
                other: aged(wound.segment.playhead(model, time)),
                other_share: wound_share((time - start) as f32, (end - start) as f32),
            });
        }
        // A model whose bones never move is drawn with no palette, so it cannot be twisted.
        let angle = if model.data().has_moving_bones { strafe_angle } else { 0.0 };
        let twist = Twist::new(angle, channels.is_rider());
        Self { animations: &model.data().animations, layers, twist }
    }

    /// The playhead that gives the whole pose, if nothing is mixed in and nothing is twisted.
    pub fn only_playhead(&self) -> Option<Playhead> {
        let [layer] = self.layers[..] else { return None };
        let is_straight = [self.twist.model, self.twist.spine, self.twist.head] == [0.0; 3];
        layer.main.filter(|_| is_straight && layer.other_share <= 0.0)
    }

    /// The turn about the vertical that strafing gives a bone.
    #[inline]
    fn turn_of(&self, index: usize) -> f32 {
        if self.animations.key_bone(KeyBone::SPINE) == Some(index) {
            self.twist.spine
        } else if self.animations.key_bone(KeyBone::HEAD) == Some(index) {
            self.twist.head
        } else {
            0.0
        }
    }
}

/// The pose that `layers` give a bone, which the key bones of `carriers` carry.
fn sample(layers: &[PoseLayer], bone: &Bone, carriers: BoneSet) -> BonePose {
    let top = layers.iter().rposition(|layer| layer.bones.meets(carriers)).unwrap_or(0);
    let layer = &layers[top];
    let pose_at = |playhead| match playhead {
        Some(playhead) => bone.sample(playhead),
        None if top > 0 => sample(&layers[..top], bone, carriers),
        None => bone.sample(Playhead::default()),
    };
    let main = pose_at(layer.main);
    if layer.other_share > 0.0 && bone.motion.has_keys() {
        main.mix(&pose_at(layer.other), layer.other_share)
    } else {
        main
    }
}

impl SkeletonPose for &BlendedPose<'_> {
    #[inline]
    fn root(self) -> Affine3A {
        Affine3A::from_rotation_z(self.twist.model)
    }

    #[inline]
    fn place(self, index: usize, bone: &Bone, parent: &Affine3A, camera: &CameraAxes) -> Affine3A {
        let pose = sample(&self.layers, bone, self.animations.carriers(index));
        let posed = pose.transform(parent, camera);
        let angle = self.turn_of(index);
        if angle == 0.0 {
            return posed;
        }
        let pivot = Vec3A::from(bone.pivot);
        let matrix3 = Mat3A::from_rotation_z(angle) * posed.matrix3;
        Affine3A { matrix3, translation: posed.transform_point3a(pivot) - matrix3 * pivot }
    }
}
