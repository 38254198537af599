//! The figure's bones, and where its joints are at rest.

use benilla_math::animation::KeyBone;
use benilla_scene::Bone;
use glam::{Vec3, vec3};

pub const HIPS: u8 = 0;
pub const CHEST: u8 = 1;
pub const HEAD: u8 = 2;
pub const CLOAK: u8 = 3;
/// The left limb's upper bone. Its lower bone follows, and then the right limb's two.
pub const ARM: u8 = 4;
pub const LEG: u8 = 8;
/// The left foot. The right one follows.
pub const FOOT: u8 = 12;
pub const BONES: usize = 14;

pub const SHOULDER: Vec3 = vec3(0.0, 0.3, 1.44);
pub const ELBOW: Vec3 = vec3(0.0, 0.38, 1.16);
pub const HAND: Vec3 = vec3(0.0, 0.41, 0.86);
pub const HIP: Vec3 = vec3(0.0, 0.13, 0.92);
pub const KNEE: Vec3 = vec3(0.0, 0.14, 0.5);
pub const ANKLE: Vec3 = vec3(0.0, 0.14, 0.09);

/// A point of the left side, moved to the right side if `right` is 1.
pub fn mirror(point: Vec3, right: u8) -> Vec3 {
    point.with_y(if right == 1 { -point.y } else { point.y })
}

/// The bones, with no motion.
pub fn bones() -> Vec<Bone> {
    let bone = |parent: Option<u8>, pivot| Bone {
        parent: parent.map(usize::from),
        pivot,
        ..Bone::default()
    };
    let mut bones = vec![
        bone(None, HIP.with_y(0.0)),
        bone(Some(HIPS), Vec3::Z * 1.05),
        bone(Some(CHEST), Vec3::Z * 1.56),
        bone(Some(CHEST), vec3(-0.1, 0.0, 1.45)),
    ];
    for (parent, upper, lower) in [(CHEST, SHOULDER, ELBOW), (HIPS, HIP, KNEE)] {
        for right in [0, 1] {
            let upper_bone = bones.len() as u8;
            bones.push(bone(Some(parent), mirror(upper, right)));
            bones.push(bone(Some(upper_bone), mirror(lower, right)));
        }
    }
    for right in [0, 1] {
        bones.push(bone(Some(LEG + 2 * right + 1), mirror(ANKLE, right)));
    }
    bones
}

/// The bone of each role.
pub fn key_bones() -> Vec<Option<usize>> {
    let roles = [
        (KeyBone::LEFT_ARM, ARM),
        (KeyBone::RIGHT_ARM, ARM + 2),
        (KeyBone::SPINE, CHEST),
        (KeyBone::HEAD, HEAD),
    ];
    let mut bones = vec![None; usize::from(KeyBone::HEAD.0) + 1];
    for (role, bone) in roles {
        bones[usize::from(role.0)] = Some(bone.into());
    }
    bones
}
