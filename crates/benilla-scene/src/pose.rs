//! Posing: where the bones of instances are, and with them whatever is attached.

use std::time::Duration;

use benilla_math::animation::{CameraAxes, Playhead};
use benilla_math::model::distance_fade;
use benilla_math::tint::RigSlot;
use glam::{Affine3A, Mat3A, Vec3};

use crate::animation::{pose_blended_skeleton, pose_bone, pose_skeleton};
use crate::animator::BlendedPose;
use crate::bounds::scale_of;
use crate::camera::Camera;
use crate::instance::{Instance, PlacedInstance};
use crate::limits;
use crate::model::{AttachmentPoint, MeasuredPoint, Reach};
use crate::rig::Rig;
use crate::slots::Slots;
use crate::sphere::Sphere;

/// Poses the instances of a scene at its present time, and finds what attachments inherit.
///
/// The scene's lights and a planner's draws both ask it, so they agree. It keeps no state. Get one
/// from [`Scene::poser`](crate::Scene::poser).
#[derive(Clone, Copy, Debug)]
pub struct Poser<'a> {
    pub(crate) instances: &'a Slots<Instance, PlacedInstance>,
    pub(crate) rigs: &'a Slots<Rig>,
    pub(crate) time: Duration,
    /// The axes in the world of the camera that billboard bones face. With none they stay at rest.
    pub(crate) camera: Option<CameraAxes>,
}

impl<'a> Poser<'a> {
    /// The instance at the top of an attachment's chain. An instance with no parent is its own root.
    #[inline]
    pub fn root(&self, placed: &'a PlacedInstance) -> &'a PlacedInstance {
        self.ancestors(&placed.instance).last().unwrap_or(placed)
    }

    /// An instance's alpha, times that of each instance above it.
    #[inline]
    pub fn alpha(&self, instance: &Instance) -> f32 {
        self.ancestors(instance).fold(instance.alpha, |alpha, above| alpha * above.instance.alpha)
    }

    /// An instance's [alpha](Self::alpha), times the distance fade of its root.
    #[inline]
    pub fn faded_alpha(&self, placed: &'a PlacedInstance, camera: &Camera) -> f32 {
        let root = self.root(placed);
        let mut alpha = self.alpha(&placed.instance);
        if root.instance.fades && !camera.is_parallel() {
            let distance = (root.sphere.center - camera.eye.as_vec3()).truncate().length();
            alpha *= distance_fade(root.sphere.radius, distance, camera.far_clip);
        }
        alpha
    }

    /// Whether an instance, or any above it, is highlighted.
    #[inline]
    pub fn is_highlighted(&self, instance: &Instance) -> bool {
        instance.highlighted || self.ancestors(instance).any(|above| above.instance.highlighted)
    }

    /// Whether an attachment is hidden at present, by the point that it hangs on or by one above.
    #[inline]
    pub fn is_hidden(&self, instance: &Instance) -> bool {
        let Some((parent, measured)) = self.parent_and_point(instance) else { return false };
        let visible = &measured.point.visible;
        // Nearly every such track is constant, and needs no playhead.
        let playhead =
            if visible.changes() { self.playhead(&parent.instance) } else { Playhead::default() };
        visible.sample(playhead, 1.0) <= 0.0 || self.is_hidden(&parent.instance)
    }

    /// The slot of an instance's tint: that of its root's rig, or else the shared one.
    #[inline]
    pub fn tint_slot(&self, instance: &Instance) -> RigSlot {
        let root = self.ancestors(instance).last().map_or(instance, |root| &root.instance);
        match root.rig {
            Some(rig) if self.rigs.get(rig).is_ok() => rig.slot(),
            _ => RigSlot::SHARED,
        }
    }

    /// Where on its model's timeline an instance is. With an animator, this is its body's place.
    #[inline]
    pub fn playhead(&self, instance: &Instance) -> Playhead {
        match &instance.animator {
            Some(animator) => animator.playhead(self.time, instance.playback.age(self.time)),
            None => instance.model.playhead(&instance.playback, self.time),
        }
    }

    /// The pose that the host has given an instance through its rig, or else an empty one.
    #[inline]
    pub fn host_pose(&self, instance: &Instance) -> &'a [Affine3A] {
        let Some(rig) = instance.rig else { return &[] };
        // The pose of a rig that is shared with an instance above was made for that one's bones.
        if self.ancestors(instance).any(|above| above.instance.rig == Some(rig)) {
            return &[];
        }
        self.rigs.get(rig).map_or(&[], |rig| &rig.pose)
    }

    /// Fills `palette` with the transforms of an instance's first `count` bones.
    ///
    /// `axes` is the linear part of the instance's transform to the world, and `playhead` is from
    /// [`Self::playhead`].
    pub fn pose(
        &self,
        instance: &Instance,
        axes: &Mat3A,
        playhead: Playhead,
        count: usize,
        palette: &mut Vec<Affine3A>,
    ) {
        let host_pose = self.host_pose(instance);
        if host_pose.is_empty() {
            let bones = &instance.model.desc().bones;
            let bones = &bones[..count.min(bones.len())];
            let camera = self.camera_in_model(instance, axes);
            match self.blended_pose(instance) {
                Some(pose) => pose_blended_skeleton(bones, &pose, &camera, palette),
                None => pose_skeleton(bones, playhead, &camera, palette),
            }
        } else {
            host_pose[..count.min(host_pose.len())].clone_into(palette);
        }
        palette.resize(count, Affine3A::IDENTITY);
    }

    /// The transform from an instance's model space to the world, less `origin`.
    ///
    /// The origin is taken off before any bone is applied. With one near the eye, an attachment
    /// therefore does not shimmer against its parent far out in the world.
    #[inline]
    pub fn transform(&self, instance: &Instance, origin: Vec3) -> Affine3A {
        match self.parent_and_point(instance) {
            Some((parent, measured)) => {
                self.point_transform(&parent.instance, &measured.point, origin) * instance.transform
            }
            None => instance.transform_from(origin),
        }
    }

    /// The transform from an instance's model space to the world, unless the bones that carry it
    /// have taken it out of bounds.
    pub fn world_transform(&self, instance: &Instance) -> Option<Affine3A> {
        Some(self.transform(instance, Vec3::ZERO)).filter(limits::is_transform)
    }

    /// A sphere in the world that holds an instance at any time, until the scene is next edited.
    pub fn culling_sphere(&self, placed: &'a PlacedInstance) -> Sphere {
        let mut sphere = self.sphere_in_model(&placed.instance);
        let mut current = placed;
        loop {
            sphere = sphere.transformed(&current.instance.transform, current.scale);
            let Some((parent, point)) = self.parent_and_point(&current.instance) else {
                return sphere;
            };
            // The bone may turn the attachment any way around the point.
            let reach = self.point_reach(&parent.instance, point);
            let radius = reach.distance + reach.scale * (sphere.center.length() + sphere.radius);
            sphere = Sphere { center: Vec3::ZERO, radius };
            current = parent;
        }
    }

    /// A sphere in the world that holds an instance's effects at present, if it has any.
    pub(crate) fn effect_sphere(&self, instance: &Instance) -> Option<Sphere> {
        let reach = instance.model.data().effects.as_ref()?.reach;
        let transform = self.world_transform(instance)?;
        let scale = scale_of(&transform);
        let mut radius = reach.radius(scale);
        for bone in self.host_pose(instance) {
            let posed = scale * bone.translation.length() + reach.radius(scale * scale_of(bone));
            radius = radius.max(posed);
        }
        Some(Sphere { center: transform.translation.into(), radius })
    }

    /// An instance's parent, that one's parent, and so on.
    #[inline]
    fn ancestors(&self, instance: &Instance) -> impl Iterator<Item = &'a PlacedInstance> {
        instance.ancestors(self.instances)
    }

    #[inline]
    fn parent_and_point(
        &self,
        instance: &Instance,
    ) -> Option<(&'a PlacedInstance, &'a MeasuredPoint)> {
        let link = instance.parent?;
        let parent = self.instances.get(link.instance).ok()?;
        Some((parent, parent.instance.model.data().point(link.point)?))
    }

    /// The transform from the space of an instance's attachment point to the world, less `origin`.
    pub(crate) fn point_transform(
        &self,
        owner: &Instance,
        point: &AttachmentPoint,
        origin: Vec3,
    ) -> Affine3A {
        let bone = self.bone_in_world(owner, point.bone, origin);
        bone * Affine3A::from_translation(point.position)
    }

    /// The transform from model space through a posed bone to the world, less `origin`.
    pub(crate) fn bone_in_world(
        &self,
        owner: &Instance,
        bone: Option<usize>,
        origin: Vec3,
    ) -> Affine3A {
        let mut transform = self.transform(owner, origin);
        if let Some(bone) = bone {
            transform *= self.bone(owner, &transform.matrix3, bone);
        }
        transform
    }

    /// One entry of what [`Self::pose`] gives. The model must have the bone.
    pub(crate) fn bone(&self, instance: &Instance, axes: &Mat3A, bone: usize) -> Affine3A {
        let host_pose = self.host_pose(instance);
        if !host_pose.is_empty() {
            return host_pose.get(bone).copied().unwrap_or_default();
        }
        let camera = self.camera_in_model(instance, axes);
        let bones = &instance.model.desc().bones;
        match self.blended_pose(instance) {
            Some(pose) => pose_bone(bones, bone, &pose, &camera),
            None => pose_bone(bones, bone, self.playhead(instance), &camera),
        }
    }

    /// The mix of sequences that an instance's animator gives, if it has one.
    #[inline]
    fn blended_pose<'i>(&self, instance: &'i Instance) -> Option<BlendedPose<'i>> {
        Some(instance.animator.as_ref()?.pose(self.time, instance.playback.age(self.time)))
    }

    /// The camera's axes in an instance's model space.
    fn camera_in_model(&self, instance: &Instance, axes: &Mat3A) -> CameraAxes {
        let Some(camera) = self.camera.filter(|_| instance.model.data().has_billboards) else {
            return CameraAxes::default();
        };
        let inverse = axes.inverse();
        let in_model = |axis: Vec3| (inverse * axis).normalize_or(axis);
        CameraAxes {
            forward: in_model(camera.forward),
            right: in_model(camera.right),
            up: in_model(camera.up),
        }
    }

    /// A sphere in model space that holds an instance's vertices at any time.
    fn sphere_in_model(&self, instance: &Instance) -> Sphere {
        let model = instance.model.data();
        let host_pose = self.host_pose(instance);
        if host_pose.is_empty() {
            return model.culling_sphere;
        }
        let mut farthest = model.rest_radius;
        for bone in host_pose {
            farthest = farthest.max(bone.translation.length() + scale_of(bone) * model.rest_radius);
        }
        let center = model.culling_sphere.center;
        Sphere { center, radius: center.length() + farthest }
    }

    fn point_reach(&self, owner: &Instance, point: &MeasuredPoint) -> Reach {
        match point.point.bone {
            Some(bone) if !self.host_pose(owner).is_empty() => {
                let bone = self.bone(owner, &Mat3A::IDENTITY, bone);
                let distance = bone.transform_point3(point.point.position).length();
                Reach { distance, scale: scale_of(&bone) }
            }
            _ => point.reach,
        }
    }
}
