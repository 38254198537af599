//! A model's bones, sequences and tracks.

use std::sync::Arc;
use std::time::Duration;

use benilla_math::animation;
use benilla_math::animation::{
    BoneFlags, BonePose, CameraAxes, Dice, Key, Playhead, Span, Variation, choose_variation,
};
use glam::{Affine2, Affine3A, Quat, Vec3};

use crate::bounds::Bounds;
use crate::model::{Vertex, rank};

/// A value that changes along a model's timeline. The default has no keys, and gives the neutral
/// value of whatever it drives. Cloning it is cheap.
#[derive(Clone, Debug, Default)]
pub struct Track<T> {
    /// Whether values are mixed between keys, rather than held.
    pub interpolated: bool,
    /// The length in milliseconds of the global sequence that drives it, if one does.
    pub global_length: Option<u32>,
    /// For each sequence, the first and last key that bracket it. With none, all keys count.
    pub ranges: Arc<[[u32; 2]]>,
    /// Each key's place on the timeline in milliseconds, ascending.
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
        let (times, values) = (times.into(), values.into());
        Self { interpolated: true, global_length: None, ranges: Arc::default(), times, values }
    }

    /// The value at `playhead`, or `neutral` if there are no keys.
    pub fn sample(&self, playhead: Playhead, neutral: T) -> T {
        let Self { interpolated, global_length, ranges, times, values } = self;
        let (interpolated, global_length) = (*interpolated, *global_length);
        let track = animation::Track { interpolated, global_length, ranges, times, values };
        track.sample(playhead).unwrap_or(neutral)
    }

    pub(crate) fn changes(&self) -> bool {
        self.values.len() > 1
    }
}

/// Translation, rotation and scale, of a bone or of texture coordinates.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    /// Neutral at zero.
    pub translation: Track<Vec3>,
    /// Neutral at no rotation.
    pub rotation: Track<Quat>,
    /// Neutral at one.
    pub scale: Track<Vec3>,
}

impl Motion {
    fn sample(&self, playhead: Playhead) -> (Vec3, Quat, Vec3) {
        (
            self.translation.sample(playhead, Vec3::ZERO),
            self.rotation.sample(playhead, Quat::IDENTITY),
            self.scale.sample(playhead, Vec3::ONE),
        )
    }

    pub fn uv_transform(&self, playhead: Playhead) -> Affine2 {
        if !self.has_keys() {
            return Affine2::IDENTITY;
        }
        let (translation, rotation, scale) = self.sample(playhead);
        animation::uv_transform(translation, rotation, scale)
    }

    pub fn has_keys(&self) -> bool {
        self.translation.values.len() + self.rotation.values.len() + self.scale.values.len() > 0
    }
}

/// One bone.
#[derive(Clone, Debug, Default)]
pub struct Bone {
    /// An earlier bone.
    pub parent: Option<usize>,
    /// What it inherits, and whether it faces the camera.
    pub flags: BoneFlags,
    /// In model space.
    pub pivot: Vec3,
    /// How it moves.
    pub motion: Motion,
}

/// One animation of a model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sequence {
    /// What it is: 0 is Stand, 1 Death, 4 Walk and 5 Run.
    pub id: u16,
    /// Its part of the timeline.
    pub span: Span,
    /// The box that the model keeps to. Stand's gives the size of the ring and the blob shadow.
    pub bounds: Bounds,
    /// How it is chosen among the sequences with its id.
    pub variation: Variation,
}

/// What an instance is playing. Times are the [scene's](super::Scene::set_time).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playback {
    /// A place among the model's sequences. With `None` the instance plays as a doodad does: one
    /// variation of Stand after another, for ever. A model with no Stand plays its first sequence.
    pub sequence: Option<usize>,
    /// When the sequence began.
    pub started: Duration,
    /// When the instance appeared, from which global sequences count.
    pub born: Duration,
    /// Decides which variations play. A new instance takes it from its position.
    pub seed: u32,
}

impl Playback {
    /// The playback of a doodad that is placed at `position`.
    pub(crate) fn placed_at(position: Vec3) -> Self {
        Self { seed: rank([position]) ^ rank([Vec3::ZERO]), ..Self::default() }
    }
}

/// The variations of Stand that a model's doodads play, rolled in advance.
///
/// The rolls form a ring, which each doodad enters at the place of its seed. So finding what plays
/// takes one search, however late the time.
#[derive(Debug)]
pub(crate) struct StandRolls {
    /// The place of the first variation among the model's sequences.
    pub first: usize,
    /// Empty if the first variation is the only one.
    rolls: Vec<Roll>,
}

/// One variation, with all its repeats.
#[derive(Clone, Copy, Debug)]
struct Roll {
    sequence: usize,
    /// In milliseconds from the start of the ring.
    start: u64,
    end: u64,
}

impl StandRolls {
    const COUNT: usize = 1024;
    /// Keeps the length of the ring far from overflow. It is over thirty years.
    const LONGEST_ROLL_MS: u64 = 1 << 40;

    pub fn new(sequences: &[Sequence]) -> Self {
        let first = sequences.iter().position(|sequence| sequence.id == 0).unwrap_or(0);
        let mut rolls = Vec::new();
        if sequences.get(first).is_some_and(|stand| stand.variation.next.is_some()) {
            let variations: Vec<_> = sequences.iter().map(|sequence| sequence.variation).collect();
            let mut dice = Dice::default();
            let mut start = 0;
            for _ in 0..Self::COUNT {
                let sequence = choose_variation(&variations, first, dice.roll());
                let Sequence { span, variation, .. } = sequences[sequence];
                let length = u64::from(span.end.saturating_sub(span.start));
                let repeats = u64::from(variation.repeats(dice.roll()));
                let end = start + (length * repeats).clamp(1, Self::LONGEST_ROLL_MS);
                rolls.push(Roll { sequence, start, end });
                start = end;
            }
        }
        Self { first, rolls }
    }

    /// The sequence that a doodad plays after `elapsed_ms`, and for how long it has been playing it.
    #[inline]
    pub fn playing(&self, seed: u32, elapsed_ms: u64) -> (usize, u64) {
        let Some(last) = self.rolls.last() else { return (self.first, elapsed_ms) };
        let entry = self.rolls[seed as usize % Self::COUNT].start;
        let time = (entry + elapsed_ms % last.end) % last.end;
        let roll = self.rolls[self.rolls.partition_point(|roll| roll.end <= time)];
        (roll.sequence, time - roll.start)
    }
}

/// Fills `palette` with the transform of each bone.
pub fn pose(bones: &[Bone], playhead: Playhead, camera: &CameraAxes, palette: &mut Vec<Affine3A>) {
    palette.clear();
    for Bone { parent, flags, pivot, motion } in bones {
        let (translation, rotation, scale) = motion.sample(playhead);
        let pose = BonePose { flags: *flags, pivot: *pivot, translation, rotation, scale };
        let parent = parent.map_or(Affine3A::IDENTITY, |parent| palette[parent]);
        palette.push(pose.transform(&parent, camera));
    }
}

/// A distance from the model's origin that no vertex passes in any pose. Files state such a bound,
/// but modded ones often state it wrongly.
pub(crate) fn reach(bones: &[Bone], vertices: &[Vertex]) -> f32 {
    let most = |track: &Track<Vec3>, size: fn(Vec3) -> f32, least: f32| {
        track.values.iter().fold(least, |most, &value| most.max(size(value)))
    };
    // For each bone, how far its pivot can get, and how much it can enlarge.
    let mut limits = Vec::<(f32, f32)>::with_capacity(bones.len());
    for bone in bones {
        let moved = most(&bone.motion.translation, Vec3::length, 0.0);
        let (above, scale) = bone.parent.map_or((0.0, 1.0), |parent| limits[parent]);
        let from = bone.parent.map_or(Vec3::ZERO, |parent| bones[parent].pivot);
        let mut arm = bone.pivot.distance(from);
        if bone.flags.0 & BoneFlags::IGNORE_TRANSLATION.0 != 0 {
            arm = arm.max(bone.pivot.length());
        }
        let own = most(&bone.motion.scale, |scale| scale.abs().max_element(), 1.0);
        limits.push((above + scale * (arm + moved), scale * own));
    }
    let by_bone = |position: Vec3, bone: usize| match limits.get(bone) {
        Some((pivot, scale)) => pivot + scale * position.distance(bones[bone].pivot),
        None => position.length(),
    };
    let by_vertex = |vertex: &Vertex| {
        let parts =
            vertex.influences().map(|(bone, weight)| by_bone(vertex.position, bone) * weight);
        parts.sum::<f32>()
    };
    vertices.iter().map(by_vertex).fold(0.0, f32::max)
}
