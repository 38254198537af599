//! What is measured of a model once, when it is made.

use glam::Vec3;

use crate::bounds::Bounds;
use crate::model::animation_index::AnimationIndex;
use crate::model::batch::Batch;
use crate::model::camera::ModelCamera;
use crate::model::desc::{AttachmentId, AttachmentPoint, ModelDesc, Vertex};
use crate::model::directional_light::DirectionalLight;
use crate::model::effects::EffectExtent;
use crate::model::rank::{rank, sample_color};
use crate::model::reach::{Reach, SkeletonReach};
use crate::model::trees::ModelTrees;
use crate::sphere::Sphere;

/// A model's description, with what was measured when the model was made.
#[derive(Debug)]
pub struct ModelData {
    /// What the model was made from.
    pub desc: ModelDesc,
    /// The box around the vertices at rest.
    pub bounds: Bounds,
    /// The sphere that decides the model's distance fade and its side of the water.
    pub sphere: Sphere,
    /// A sphere that holds the vertices in any pose of the model's own animations.
    pub culling_sphere: Sphere,
    /// The distance from the origin to the farthest vertex, at rest.
    pub rest_radius: f32,
    /// How many bones of a pose the vertices and the centres of the batches read.
    pub palette_len: usize,
    /// Whether any bone is animated or faces the camera.
    pub has_moving_bones: bool,
    /// Whether any bone faces the camera.
    pub has_billboards: bool,
    /// Whether any light changes with time.
    pub has_changing_lights: bool,
    /// The [`rank`] of the model's positions and textures.
    pub rank: u32,
    /// The measurements of the model's effects, if it has any.
    pub(crate) effects: Option<EffectExtent>,
    /// Whether anything of the model changes with time.
    pub(super) is_animated: bool,
    pub(crate) animations: AnimationIndex,
    pub(crate) trees: ModelTrees,
    /// The attachment points in the order of their ids.
    points: Vec<MeasuredPoint>,
}

/// An attachment point, with its reach under the model's own animations.
#[derive(Clone, Debug)]
pub(crate) struct MeasuredPoint {
    pub point: AttachmentPoint,
    pub reach: Reach,
}

impl ModelData {
    pub(super) fn measure(desc: ModelDesc) -> Self {
        let positions = || desc.vertices.iter().map(|vertex| vertex.position);
        let radius_around = |center| positions().map(|at| at.distance(center)).fold(0.0, f32::max);
        let bounds = Bounds::of(positions());
        let rest_sphere =
            Sphere { center: bounds.center(), radius: radius_around(bounds.center()) };

        let has_billboards = desc.bones.iter().any(|bone| bone.flags.is_billboard());
        let has_moving_bones =
            has_billboards || desc.bones.iter().any(|bone| bone.motion.has_keys());
        let has_changing_lights = desc.lights.iter().any(|light| {
            (has_moving_bones && light.bone.is_some())
                || light.color.changes()
                || light.intensity.changes()
                || light.visible.changes()
        });
        let has_changing_directionals =
            desc.directional_lights.iter().any(DirectionalLight::changes);
        let has_moving_cameras = desc.cameras.iter().any(ModelCamera::changes);
        let has_changing_batches = desc.batches.iter().any(Batch::changes);
        let has_changing_points = desc.attachment_points.iter().any(|it| it.visible.changes());

        let skeleton = SkeletonReach::new(&desc.bones);
        let culling_sphere = if has_moving_bones {
            Sphere { center: Vec3::ZERO, radius: skeleton.of_vertices(&desc.vertices) }
        } else {
            rest_sphere
        };
        let effects = EffectExtent::measure(&desc, &skeleton);
        let has_changing_effects = effects.as_ref().is_some_and(|effects| effects.changes);
        let mut default_sphere = rest_sphere;
        if let Some(effects) = effects.as_ref().filter(|_| bounds.is_empty()) {
            default_sphere = Sphere { center: Vec3::ZERO, radius: effects.reach.radius(1.0) };
        }
        let mut points = Vec::with_capacity(desc.attachment_points.len());
        for point in desc.attachment_points.iter().cloned() {
            let reach = skeleton.of_point(point.position, point.bone);
            points.push(MeasuredPoint { point, reach });
        }
        points.sort_unstable_by_key(|measured| measured.point.id);

        Self {
            bounds,
            sphere: desc
                .sphere
                .map_or(default_sphere, |(center, radius)| Sphere { center, radius }),
            culling_sphere,
            rest_radius: radius_around(Vec3::ZERO),
            palette_len: palette_len(&desc),
            has_moving_bones,
            has_billboards,
            has_changing_lights,
            rank: rank_of(&desc),
            is_animated: has_moving_bones
                || has_changing_lights
                || has_changing_batches
                || has_changing_points
                || has_changing_directionals
                || has_moving_cameras
                || has_changing_effects,
            effects,
            animations: AnimationIndex::new(&desc),
            trees: ModelTrees::new(&desc),
            points,
            desc,
        }
    }

    pub(crate) fn point(&self, id: AttachmentId) -> Option<&MeasuredPoint> {
        let index = self.points.binary_search_by_key(&id, |measured| measured.point.id).ok()?;
        Some(&self.points[index])
    }
}

/// The rank of a model's positions and textures.
fn rank_of(desc: &ModelDesc) -> u32 {
    let positions = desc.vertices.iter().map(|vertex| vertex.position);
    // The colours tell apart models that differ only in their textures.
    let colors = desc.batches.iter().map(|batch| sample_color(&batch.stage.texture));
    let layers = desc.ribbons.iter().flat_map(|ribbon| &ribbon.layers);
    let ribbons = desc.ribbons.iter().map(|ribbon| ribbon.position);
    let ribbons = ribbons.chain(layers.map(|layer| sample_color(&layer.texture)));
    let emitters = desc.emitters.iter().flat_map(|it| [it.position, sample_color(&it.texture)]);
    rank(positions.chain(colors).chain(emitters).chain(ribbons))
}

/// One more than the highest bone that a vertex, or the centre of a batch, follows.
fn palette_len(desc: &ModelDesc) -> usize {
    let vertex_bones = desc.vertices.iter().flat_map(Vertex::influences).map(|(bone, _)| bone);
    let center_bones = desc.batches.iter().map(|batch| usize::from(batch.sorting.center_bone));
    let center_bones = center_bones.filter(|&bone| bone < desc.bones.len());
    vertex_bones.chain(center_bones).max().map_or(0, |highest| highest + 1)
}
