//! How far from its origin a model's animations can carry its points.
//!
//! Files state such a bound, but modded ones often state it wrongly, so it is worked out here.

use benilla_math::animation::BoneFlags;
use glam::Vec3;

use crate::animation::{Bone, Track};
use crate::model::desc::Vertex;

/// Bounds on what a bone does to one point, in any pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The point gets no farther than this from the model's origin.
    pub distance: f32,
    /// The bone lengthens no vector by more than this factor.
    pub scale: f32,
}

/// The reach of every bone of a skeleton.
pub(super) struct SkeletonReach<'a> {
    bones: &'a [Bone],
    /// The reach of each bone's pivot.
    pivots: Vec<Reach>,
}

/// The greatest `measure` among a track's keys, or `least` if that is greater.
fn greatest(track: &Track<Vec3>, measure: fn(Vec3) -> f32, least: f32) -> f32 {
    track.values.iter().copied().map(measure).fold(least, f32::max)
}

impl<'a> SkeletonReach<'a> {
    pub fn new(bones: &'a [Bone]) -> Self {
        let mut pivots = Vec::with_capacity(bones.len());
        for bone in bones {
            let parent = bone.parent.map_or(Reach { distance: 0.0, scale: 1.0 }, |at| pivots[at]);
            let parent_pivot = bone.parent.map_or(Vec3::ZERO, |at| bones[at].pivot);
            let mut length = bone.pivot.distance(parent_pivot);
            if bone.flags.0 & BoneFlags::IGNORE_TRANSLATION.0 != 0 {
                length = length.max(bone.pivot.length());
            }
            let translation = greatest(&bone.motion.translation, Vec3::length, 0.0);
            let scale = greatest(&bone.motion.scale, |scale| scale.abs().max_element(), 1.0);
            pivots.push(Reach {
                distance: parent.distance + parent.scale * (length + translation),
                scale: parent.scale * scale,
            });
        }
        Self { bones, pivots }
    }

    /// The reach of a point that one bone carries. With no such bone the point stays at rest.
    pub fn of_point(&self, position: Vec3, bone: Option<usize>) -> Reach {
        let Some(bone) = bone.filter(|&bone| bone < self.bones.len()) else {
            return Reach { distance: position.length(), scale: 1.0 };
        };
        let pivot = self.pivots[bone];
        let from_pivot = position.distance(self.bones[bone].pivot);
        Reach { distance: pivot.distance + pivot.scale * from_pivot, scale: pivot.scale }
    }

    /// A distance from the origin that none of the vertices passes.
    pub fn of_vertices(&self, vertices: &[Vertex]) -> f32 {
        let mut farthest = 0.0;
        for vertex in vertices {
            let mut distance = 0.0;
            for (bone, weight) in vertex.influences() {
                distance += self.of_point(vertex.position, Some(bone)).distance * weight;
            }
            farthest = f32::max(farthest, distance);
        }
        farthest
    }
}
