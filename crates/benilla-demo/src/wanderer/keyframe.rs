//! The figure's poses.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::skeleton::{ANKLE, ARM, BONES, CHEST, CLOAK, FOOT, HEAD, HIP, HIPS, KNEE, LEG};

/// The figure at one moment of an animation.
pub struct Keyframe {
    /// Each bone's turn about y, in radians. A positive turn swings a hanging limb backwards.
    pub pitch: [f32; BONES],
    /// How far the hips have moved.
    pub hips: Vec3,
}

/// A way to go on foot. Its cycle begins as the left foot comes down, and the right follows halfway.
#[derive(Clone, Copy)]
pub struct Stride {
    /// In yards a second, and negative for going backward.
    pub speed: f32,
    pub length_ms: u32,
    /// The share of the cycle for which each foot is on the ground.
    pub contact: f32,
    /// How high a foot swings, in yards.
    pub lift: f32,
    /// How far the hips are lowered as a foot comes down, and as it passes under them.
    pub crouch: [f32; 2],
    /// How hard the arms and the cloak swing. A walk has 1.
    pub effort: f32,
}

/// A sine wave with so many `turns` in a `progress` of 1.
fn wave(turns: f32, progress: f32) -> f32 {
    Vec2::from_angle(TAU * turns * progress).y
}

/// In each of these, `progress` runs from 0 to 1 through the animation.
impl Keyframe {
    pub fn standing(progress: f32) -> Self {
        let mut pose = Self::holding_staff();
        pose.turn(CHEST, 0.02 * wave(2.0, progress));
        pose.turn(HEAD, -0.08 + 0.06 * wave(1.0, progress));
        pose.turn(CLOAK, 0.08 + 0.05 * wave(1.0, progress + 0.3));
        pose
    }

    pub fn striding(stride: Stride, progress: f32) -> Self {
        let Stride { contact, crouch: [landing, passing], effort, .. } = stride;
        let mut pose = Self::holding_staff();
        let bob = |progress: f32| wave(2.0, progress - contact / 2.0 + 0.125);
        let towards_passing = (bob(progress) - bob(0.0)) / (1.0 - bob(0.0));
        pose.hips.z = -landing + (landing - passing) * towards_passing;
        for (right, lag, swing) in [(0, 0.0, 0.5), (1, 0.5, 0.15)] {
            let phase = (progress + lag).fract();
            let (ankle, toes_down) = stride.foot(phase);
            pose.place_foot(right, ankle, toes_down);
            pose.turn(
                ARM + 2 * right,
                effort * swing * stride.speed.signum() * wave(1.0, phase + 0.25),
            );
        }
        pose.turn(ARM + 1, (1.2 * (1.0 - effort)).min(0.0));
        pose.turn(CHEST, 0.1 * effort * effort - 0.04);
        pose.turn(CLOAK, 0.08 + effort * (0.16 * effort + 0.06 * wave(2.0, progress)));
        pose
    }

    /// From the push off the ground to the first pose of [`Self::in_air`].
    pub fn taking_off(progress: f32) -> Self {
        let mut pose = Self::holding_staff();
        pose.tuck(wave(0.25, progress));
        pose
    }

    pub fn in_air(progress: f32) -> Self {
        let mut pose = Self::holding_staff();
        pose.tuck(1.0 + 0.1 * wave(1.0, progress));
        pose
    }

    pub fn falling(progress: f32) -> Self {
        let mut pose = Self::holding_staff();
        pose.tuck(0.5 + 0.2 * wave(1.0, progress));
        pose.turn(ARM, -1.6 + 0.4 * wave(1.0, progress));
        pose.turn(CLOAK, 0.9 + 0.15 * wave(2.0, progress));
        pose
    }

    pub fn landing(progress: f32) -> Self {
        let squat = wave(0.5, progress).powi(2);
        let mut pose = Self::standing(0.0);
        pose.hips = vec3(-0.06, 0.0, -0.2) * squat;
        pose.turn(CHEST, 0.35 * squat);
        pose.turn(ARM + 2, -0.55 * squat);
        pose.turn(ARM + 3, 0.2 * squat);
        for right in [0, 1] {
            pose.place_foot(right, Vec2::ZERO, 0.0);
        }
        pose
    }

    pub fn dying(progress: f32) -> Self {
        let fallen = progress * progress;
        let buckle = wave(0.5, progress);
        let mut pose = Self::holding_staff();
        pose.hips = vec3(-0.4, 0.0, -0.7) * fallen;
        pose.turn(HIPS, -1.5 * fallen);
        pose.turn(CLOAK, -0.2 * fallen);
        pose.turn(ARM, -1.2 * buckle);
        pose.turn(ARM + 2, -2.6 * fallen);
        pose.turn(ARM + 3, -0.3 * fallen);
        for leg in [LEG, LEG + 2] {
            pose.turn(leg, -0.5 * buckle);
            pose.turn(leg + 1, buckle);
        }
        pose
    }

    fn holding_staff() -> Self {
        let mut pose = Self { pitch: [0.0; BONES], hips: Vec3::ZERO };
        pose.turn(ARM + 1, -0.25);
        pose.turn(ARM + 2, -0.15);
        pose.turn(ARM + 3, -1.4);
        pose
    }

    fn turn(&mut self, bone: u8, angle: f32) {
        self.pitch[usize::from(bone)] += angle;
    }

    /// Draws the legs up and the free arm forward, as in a leap.
    fn tuck(&mut self, amount: f32) {
        self.turn(LEG, -0.9 * amount);
        self.turn(LEG + 1, 1.1 * amount);
        self.turn(LEG + 2, 0.1 * amount);
        self.turn(LEG + 3, 0.9 * amount);
        self.turn(ARM, -0.9 * amount);
        self.turn(CLOAK, 0.1 + 0.5 * amount);
    }

    /// Bends a leg so that its ankle is `offset` from its place at rest: x forward and y up.
    fn place_foot(&mut self, right: u8, offset: Vec2, toes_down: f32) {
        let thigh = HIP.z - KNEE.z;
        let shin = KNEE.z - ANKLE.z;
        let to_ankle = offset - vec2(self.hips.x, self.hips.z + thigh + shin);
        let reach = to_ankle.length().min(thigh + shin);
        // The angle between two sides of a triangle, by the law of cosines.
        let angle = |a: f32, b: f32, opposite: f32| {
            ((a * a + b * b - opposite * opposite) / (2.0 * a * b)).clamp(-1.0, 1.0).acos()
        };
        let hip = f32::atan2(-to_ankle.x, -to_ankle.y) - angle(thigh, reach, shin);
        let knee = PI - angle(thigh, shin, reach);
        self.turn(LEG + 2 * right, hip);
        self.turn(LEG + 2 * right + 1, knee);
        self.turn(FOOT + right, toes_down - hip - knee);
    }
}

impl Stride {
    /// An ankle's offset and its foot's pitch, at a `phase` of the cycle from when it comes down.
    fn foot(&self, phase: f32) -> (Vec2, f32) {
        // On the ground a foot moves back exactly as fast as the ground does.
        let step = self.speed * self.length_ms as f32 / 1000.0 * self.contact;
        if phase <= self.contact {
            return (vec2(step * (0.5 - phase / self.contact), 0.0), 0.0);
        }
        let swung = (phase - self.contact) / (1.0 - self.contact);
        let forward = -0.5 * wave(0.5, swung + 0.5) - 0.2 * wave(1.0, swung);
        let height = wave(0.5, swung);
        (vec2(step * forward, self.lift * height), 3.0 * self.lift * height * (1.0 - swung))
    }
}
