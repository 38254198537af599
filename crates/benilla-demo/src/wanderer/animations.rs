//! The figure's sequences, and the tracks that its poses give.

use benilla_math::animation::{AnimationId, Key, Span};
use benilla_scene::{Bounds, ModelDesc, ModelEvent, Sequence, Track};
use glam::{Quat, vec3};

use super::keyframe::{Keyframe, Stride};
use super::skeleton::{ANKLE, FOOT, HIPS, mirror};

/// The intervals between keys in each animation. With fewer, a running foot dips into the ground.
const KEYS: u32 = 80;
/// The milliseconds between two animations on the timeline.
const GAP: u32 = 100;

const WALK: Stride = Stride {
    speed: 2.5,
    length_ms: 680,
    contact: 0.5,
    lift: 0.15,
    crouch: [0.125, 0.04],
    effort: 1.0,
};
const RUN: Stride = Stride {
    speed: 7.0,
    length_ms: 600,
    contact: 0.2,
    lift: 0.36,
    crouch: [0.145, 0.17],
    effort: 1.7,
};
const BACK: Stride = Stride {
    speed: -4.5,
    length_ms: 560,
    contact: 0.3,
    lift: 0.2,
    crouch: [0.11, 0.09],
    effort: 0.6,
};
const SHUFFLE: Stride = Stride {
    speed: 0.0,
    length_ms: 520,
    contact: 0.5,
    lift: 0.08,
    crouch: [0.02, 0.01],
    effort: 0.1,
};

/// Where an animation's poses come from.
#[derive(Clone, Copy)]
enum Poses {
    Gait(Stride),
    /// A length in milliseconds, and the pose at each progress.
    Loop(u32, fn(f32) -> Keyframe),
    Once(u32, fn(f32) -> Keyframe),
}

const ANIMATIONS: [(AnimationId, Poses); 11] = [
    (AnimationId::STAND, Poses::Loop(4000, Keyframe::standing)),
    (AnimationId::WALK, Poses::Gait(WALK)),
    (AnimationId::RUN, Poses::Gait(RUN)),
    (AnimationId::DEATH, Poses::Once(1000, Keyframe::dying)),
    (AnimationId::WALK_BACKWARDS, Poses::Gait(BACK)),
    (AnimationId::SHUFFLE_LEFT, Poses::Gait(SHUFFLE)),
    (AnimationId::SHUFFLE_RIGHT, Poses::Gait(SHUFFLE)),
    (AnimationId::JUMP_START, Poses::Once(320, Keyframe::taking_off)),
    (AnimationId::JUMP, Poses::Loop(800, Keyframe::in_air)),
    (AnimationId::FALL, Poses::Loop(600, Keyframe::falling)),
    (AnimationId::JUMP_END, Poses::Once(400, Keyframe::landing)),
];

impl Poses {
    fn length_ms(self) -> u32 {
        match self {
            Self::Gait(stride) => stride.length_ms,
            Self::Loop(length, _) | Self::Once(length, _) => length,
        }
    }

    fn at(self, progress: f32) -> Keyframe {
        match self {
            Self::Gait(stride) => Keyframe::striding(stride, progress),
            Self::Loop(_, pose) | Self::Once(_, pose) => pose(progress),
        }
    }
}

/// Gives a model that has the figure's bones its sequences, tracks and footfalls.
pub fn add(desc: &mut ModelDesc) {
    let mut keyframes = Vec::new();
    let mut steps = [Vec::new(), Vec::new()];
    let mut start = 0;
    for (id, poses) in ANIMATIONS {
        let length = poses.length_ms();
        let mut sequence = Sequence {
            id: id.0,
            span: Span { start, end: start + length, looping: !matches!(poses, Poses::Once(..)) },
            bounds: Bounds { min: vec3(-0.65, -0.65, 0.0), max: vec3(0.65, 0.65, 2.25) },
            ..Sequence::default()
        };
        if let Poses::Gait(stride) = poses {
            sequence.speed = stride.speed.abs();
            steps[0].push(start);
            steps[1].push(start + length / 2);
        }
        desc.sequences.push(sequence);
        for key in 0..=KEYS {
            let time = length * key / KEYS;
            keyframes.push((start + time, poses.at(time as f32 / length as f32)));
        }
        start += length + GAP;
    }

    for (index, bone) in desc.bones.iter_mut().enumerate() {
        bone.motion.rotation = track(&keyframes, |pose| Quat::from_rotation_y(pose.pitch[index]));
    }
    desc.bones[usize::from(HIPS)].motion.translation = track(&keyframes, |pose| pose.hips);
    for (times, right) in steps.into_iter().zip(0..) {
        desc.events.push(ModelEvent {
            name: *b"$FSD",
            bone: Some(usize::from(FOOT + right)),
            position: mirror(ANKLE.with_z(0.0), right),
            times: times.into(),
            ..ModelEvent::default()
        });
    }
}

/// A track over all the animations, of one value of each keyframe.
fn track<T: Key>(keyframes: &[(u32, Keyframe)], value: impl Fn(&Keyframe) -> T) -> Track<T> {
    let firsts = (0..keyframes.len() as u32).step_by(KEYS as usize + 1);
    let ranges = firsts.map(|first| [first, first + KEYS]).collect();
    Track { ranges, ..Track::linear(keyframes.iter().map(|(time, pose)| (*time, value(pose)))) }
}
