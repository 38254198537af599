//! A model's bones, sequences and tracks.

use std::sync::Arc;
use std::time::Duration;

use benilla_math::animation;
use benilla_math::animation::{
    AnimationId, BoneFlags, BonePose, CameraAxes, Dice, Key, Playhead, Span, Variation,
    choose_variation,
};
use glam::{Affine2, Affine3A, Quat, Vec3};
use smallvec::SmallVec;

use crate::animator::BlendedPose;
use crate::bounds::Bounds;

/// A value that changes along a model's timeline.
///
/// The default has no keys, and gives the neutral value of whatever it drives. Cloning a track is
/// cheap.
///
/// ```
/// use benilla_math::animation::Playhead;
/// use benilla_scene::Track;
///
/// let fade_in = Track::linear([(0, 0.0), (1000, 1.0)]);
/// assert_eq!(fade_in.sample(Playhead { time: 250, ..Playhead::default() }, 1.0), 0.25);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track<T> {
    /// Whether values are mixed between keys, rather than held.
    pub interpolated: bool,
    /// The length in milliseconds of the global sequence that drives the track, if one does.
    pub global_length: Option<u32>,
    /// For each sequence, the first and last key that bracket it. With none, all keys count.
    pub ranges: Arc<[[u32; 2]]>,
    /// Each key's time on the timeline in milliseconds, ascending.
    pub times: Arc<[u32]>,
    /// Each key's value.
    pub values: Arc<[T]>,
}

impl<T: Key> Track<T> {
    /// A track that never changes.
    pub fn constant(value: T) -> Self {
        Self::linear([(0, value)])
    }

    /// A track that moves evenly from each (milliseconds, value) to the next.
    pub fn linear(keys: impl IntoIterator<Item = (u32, T)>) -> Self {
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        Self {
            interpolated: true,
            global_length: None,
            ranges: Arc::default(),
            times: times.into(),
            values: values.into(),
        }
    }

    /// The value at `playhead`, or `neutral` if there are no keys.
    #[inline(always)]
    pub fn sample(&self, playhead: Playhead, neutral: T) -> T {
        let track = animation::Track {
            interpolated: self.interpolated,
            global_length: self.global_length,
            ranges: &self.ranges,
            times: &self.times,
            values: &self.values,
        };
        track.sample(playhead).unwrap_or(neutral)
    }

    pub(crate) fn changes(&self) -> bool {
        self.values.len() > 1
    }
}

/// Translation, rotation and scale, of a bone or of texture coordinates.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    /// The translation, which is zero with no keys.
    pub translation: Track<Vec3>,
    /// The rotation, which is the identity with no keys.
    pub rotation: Track<Quat>,
    /// The scale, which is one with no keys.
    pub scale: Track<Vec3>,
}

impl Motion {
    /// The transform of texture coordinates that the motion gives at `playhead`.
    pub fn uv_transform(&self, playhead: Playhead) -> Affine2 {
        if !self.has_keys() {
            return Affine2::IDENTITY;
        }
        let pose = self.sample_with(playhead, self.sample_rotation(playhead));
        animation::uv_transform(pose.translation, pose.rotation, pose.scale)
    }

    /// Whether any of the motion's three tracks has a key.
    pub fn has_keys(&self) -> bool {
        self.translation.values.len() + self.rotation.values.len() + self.scale.values.len() > 0
    }

    #[inline(always)]
    fn sample_rotation(&self, playhead: Playhead) -> Quat {
        self.rotation.sample(playhead, Quat::IDENTITY)
    }

    /// The pose at `playhead`, whose `rotation` has been sampled already.
    #[inline(always)]
    fn sample_with(&self, playhead: Playhead, rotation: Quat) -> BonePose {
        BonePose {
            translation: self.translation.sample(playhead, Vec3::ZERO),
            rotation,
            scale: self.scale.sample(playhead, Vec3::ONE),
            ..BonePose::default()
        }
    }
}

/// One bone of a model's skeleton.
#[derive(Clone, Debug, Default)]
pub struct Bone {
    /// The index of the parent bone, which must come earlier in the skeleton.
    pub parent: Option<usize>,
    /// What the bone inherits from its parent, and whether it faces the camera.
    pub flags: BoneFlags,
    /// The point in model space about which the bone turns and scales.
    pub pivot: Vec3,
    /// The bone's animation tracks.
    pub motion: Motion,
}

impl Bone {
    #[inline]
    pub(crate) fn sample(&self, playhead: Playhead) -> BonePose {
        self.sample_with(playhead, self.motion.sample_rotation(playhead))
    }

    #[inline(always)]
    fn sample_with(&self, playhead: Playhead, rotation: Quat) -> BonePose {
        BonePose {
            flags: self.flags,
            pivot: self.pivot,
            ..self.motion.sample_with(playhead, rotation)
        }
    }
}

/// One animation of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sequence {
    /// The animation id: 0 is Stand, 1 Death, 4 Walk and 5 Run.
    pub id: u16,
    /// The sequence's part of the model's timeline.
    pub span: Span,
    /// The box that the model keeps to. Stand's gives the size of the ring and the blob shadow.
    pub bounds: Bounds,
    /// How the sequence is chosen among the sequences with its id.
    pub variation: Variation,
    /// The ground speed that a gait was made for, in yards a second. With 0 its rate is always 1.
    pub speed: f32,
    /// How long the cross-fade into the sequence lasts, in milliseconds. The default is 150.
    pub blend_ms: u32,
}

impl Default for Sequence {
    fn default() -> Self {
        Self {
            id: 0,
            span: Span::default(),
            bounds: Bounds::default(),
            variation: Variation::default(),
            speed: 0.0,
            blend_ms: 150,
        }
    }
}

impl Sequence {
    /// The length of one pass through the sequence, in milliseconds.
    #[inline]
    pub fn length_ms(&self) -> u64 {
        self.span.end.saturating_sub(self.span.start).into()
    }
}

/// What an instance is playing. Times are the [scene's](crate::Scene::set_time).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playback {
    /// An index into the model's sequences. With `None` the instance plays as a doodad does: one
    /// variation of Stand after another, for ever. A model with no Stand plays its first sequence.
    pub sequence: Option<usize>,
    /// Whether that sequence holds its end, even if it is one that loops.
    pub once: bool,
    /// When the sequence began.
    pub started: Duration,
    /// When the instance appeared, from which global sequences count.
    pub born: Duration,
    /// Decides which variations play. A new instance takes it from its position.
    pub seed: u32,
}

impl Playback {
    /// The instance's age at the scene's time `now`, in milliseconds.
    #[inline]
    pub(crate) fn age(&self, now: Duration) -> u64 {
        now.saturating_sub(self.born).as_millis() as u64
    }

    /// The animation that plays on a model with these sequences.
    pub(crate) fn animation(&self, sequences: &[Sequence]) -> AnimationId {
        let playing = self.sequence.and_then(|sequence| sequences.get(sequence));
        playing.map_or(AnimationId::STAND, |sequence| AnimationId(sequence.id))
    }
}

/// The variations of one looping animation, rolled in advance.
///
/// The rolls form a ring, which each instance enters at the roll that its seed picks. So finding
/// what plays takes one search, however late the time.
#[derive(Debug)]
pub(crate) struct VariationRolls {
    /// The index of the first variation among the model's sequences.
    pub first: usize,
    /// The ring, which is empty if the first variation is the only one.
    rolls: Vec<Roll>,
}

/// One variation, with all its repeats.
#[derive(Clone, Copy, Debug)]
struct Roll {
    sequence: usize,
    /// When the roll starts, in milliseconds from the start of the ring.
    start: u64,
    end: u64,
}

impl VariationRolls {
    const COUNT: usize = 1024;
    /// Keeps the length of the ring far from overflow. It is over thirty years.
    const LONGEST_ROLL_MS: u64 = 1 << 40;

    /// Rolls the variations that begin at `first`. `variations` has that of each sequence.
    pub fn new(sequences: &[Sequence], variations: &[Variation], first: usize) -> Self {
        let mut rolls = Vec::new();
        if sequences.get(first).is_some_and(|first| first.variation.next.is_some()) {
            let mut dice = Dice::default();
            let mut start = 0;
            for _ in 0..Self::COUNT {
                let sequence = choose_variation(variations, first, dice.roll());
                let length = sequences[sequence].length_ms();
                let repeats = u64::from(variations[sequence].repeats(dice.roll()));
                let end = start + (length * repeats).clamp(1, Self::LONGEST_ROLL_MS);
                rolls.push(Roll { sequence, start, end });
                start = end;
            }
        }
        Self { first, rolls }
    }

    /// The sequence that an instance plays after `elapsed_ms`, and for how long it has been playing it.
    #[inline]
    pub fn playing(&self, seed: u32, elapsed_ms: u64) -> (usize, u64) {
        let Some(last) = self.rolls.last() else { return (self.first, elapsed_ms) };
        let entry = self.rolls[seed as usize % Self::COUNT].start;
        let time = (entry + elapsed_ms % last.end) % last.end;
        let roll = self.rolls[self.rolls.partition_point(|roll| roll.end <= time)];
        (roll.sequence, time - roll.start)
    }
}

/// Says where the bones of a skeleton are: one place on the timeline, or a mix of several.
pub(crate) trait SkeletonPose: Copy {
    /// What a bone with no parent takes as its parent's transform.
    fn root(self) -> Affine3A;

    /// The transform from model space to posed space of the bone with this index.
    fn place(self, index: usize, bone: &Bone, parent: &Affine3A, camera: &CameraAxes) -> Affine3A;
}

impl SkeletonPose for Playhead {
    #[inline]
    fn root(self) -> Affine3A {
        Affine3A::IDENTITY
    }

    #[inline]
    fn place(self, _: usize, bone: &Bone, parent: &Affine3A, camera: &CameraAxes) -> Affine3A {
        bone.sample(self).transform(parent, camera)
    }
}

/// Fills `palette` with each bone's transform from model space to posed space, at one playhead.
pub(crate) fn pose_skeleton(
    bones: &[Bone],
    playhead: Playhead,
    camera: &CameraAxes,
    palette: &mut Vec<Affine3A>,
) {
    // A rotation is a long chain of dependent steps. In a loop of their own, the chains of several
    // bones overlap in the processor, which saves a fifth of a pose's time.
    const BATCH: usize = 32;
    let mut rotations = [Quat::IDENTITY; BATCH];
    palette.clear();
    for batch in bones.chunks(BATCH) {
        for (rotation, bone) in rotations.iter_mut().zip(batch) {
            *rotation = bone.motion.sample_rotation(playhead);
        }
        for (&rotation, bone) in rotations.iter().zip(batch) {
            let parent = bone.parent.map_or(&Affine3A::IDENTITY, |parent| &palette[parent]);
            palette.push(bone.sample_with(playhead, rotation).transform(parent, camera));
        }
    }
}

/// As [`pose_skeleton`], for a mix of several playheads.
pub(crate) fn pose_blended_skeleton(
    bones: &[Bone],
    pose: &BlendedPose,
    camera: &CameraAxes,
    palette: &mut Vec<Affine3A>,
) {
    if let Some(playhead) = pose.only_playhead() {
        return pose_skeleton(bones, playhead, camera, palette);
    }
    palette.clear();
    let root = pose.root();
    for (index, bone) in bones.iter().enumerate() {
        let parent = bone.parent.map_or(&root, |parent| &palette[parent]);
        palette.push(pose.place(index, bone, parent, camera));
    }
}

/// One entry of what [`pose_skeleton`] gives. Only that bone and its ancestors are sampled.
pub(crate) fn pose_bone(
    bones: &[Bone],
    bone: usize,
    pose: impl SkeletonPose,
    camera: &CameraAxes,
) -> Affine3A {
    let towards_root = std::iter::successors(Some(bone), |&child| bones[child].parent);
    let chain: SmallVec<[usize; 64]> = towards_root.collect();
    let mut transform = pose.root();
    for &index in chain.iter().rev() {
        transform = pose.place(index, &bones[index], &transform, camera);
    }
    transform
}
