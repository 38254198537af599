//! Casts a ray at the meshes of instances, as they are posed.

use benilla_math::picking::inflate;
use glam::{Affine3A, Vec3};

use crate::geometry::Geometry;
use crate::geometry::hit::{Hit, HitTarget};
use crate::geometry::ranges::{has_triangle, indices_in};
use crate::geometry::ray::Ray;
use crate::instance::{Instance, InstanceId, PlacedInstance};
use crate::model::{Batch, Vertex};
use crate::pose::Poser;

/// How a ray takes the mesh of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshTest {
    /// From the sides that are drawn.
    Drawn,
    /// From both sides.
    BothSides,
    /// From both sides, with each vertex moved out along its normal.
    Inflated,
}

/// Casts one ray at one instance after another.
pub(crate) struct MeshCaster<'a> {
    ray: Ray,
    poser: Poser<'a>,
    test: MeshTest,
    /// Working memory for the bones of an instance.
    palette: Vec<Affine3A>,
    /// Working memory for the posed vertices of an instance, as offsets from the ray's origin.
    positions: Vec<Vec3>,
}

impl<'a> Geometry<'a> {
    /// Visits at least the instances whose meshes `ray` may hit. `visit` may lower the distance
    /// that it is given, and what lies beyond is then skipped.
    pub(crate) fn visit_instances_along(
        &self,
        ray: &Ray,
        poser: &Poser<'a>,
        mut visit: impl FnMut(InstanceId, &'a PlacedInstance, &mut f32),
    ) {
        let slots = &self.instances.slots;
        let mut far = ray.far;
        self.instances.grid.cast(&ray.in_world(), &mut far, |slot, far| {
            if let Some((id, placed)) = slots.entry_at(slot as usize) {
                visit(id, placed, far);
            }
        });
        for &id in &self.instances.outside_grid {
            if let Ok(placed) = slots.get(id)
                && ray.meets_sphere(poser.culling_sphere(placed), far)
            {
                visit(id, placed, &mut far);
            }
        }
    }
}

impl<'a> MeshCaster<'a> {
    pub fn new(ray: &Ray, poser: Poser<'a>, test: MeshTest) -> Self {
        Self { ray: *ray, poser, test, palette: Vec::new(), positions: Vec::new() }
    }

    /// The nearest hit within `far` on the batches that an instance shows.
    pub fn cast(&mut self, id: InstanceId, placed: &'a PlacedInstance, far: f32) -> Option<Hit> {
        let instance = &placed.instance;
        if self.poser.alpha(instance) <= 0.0 || self.poser.is_hidden(instance) {
            return None;
        }
        let model = instance.model.data();
        let transform = self.poser.transform(instance, self.ray.origin());
        let target = HitTarget::Instance(id);
        let is_posed = model.has_moving_bones || !self.poser.host_pose(instance).is_empty();
        if !is_posed && self.test != MeshTest::Inflated {
            let inverse = transform.inverse();
            if inverse.is_finite() {
                return self.cast_at_rest(instance, &transform, &inverse, target, far);
            }
        }
        let sphere = self.poser.culling_sphere(placed);
        if self.test != MeshTest::Inflated && !self.ray.meets_sphere(sphere, far) {
            return None;
        }
        self.pose(instance, &transform);
        self.cast_posed(instance, target, far)
    }

    /// Searches the model's tree, which holds its triangles at rest.
    fn cast_at_rest(
        &self,
        instance: &Instance,
        transform: &Affine3A,
        inverse: &Affine3A,
        target: HitTarget,
        mut far: f32,
    ) -> Option<Hit> {
        let model = instance.model.data();
        let in_model = self.ray.in_model(Vec3::from(-transform.translation), inverse, model.bounds);
        if model.bounds.is_empty() || in_model.entry(model.bounds, far).is_none() {
            return None;
        }
        let mut nearest = None;
        model.trees.drawn(&model.desc).cast(&in_model, &mut far, |first_index, far| {
            let corners = model.desc.triangle(first_index);
            let corners = corners.map(|corner| transform.transform_point3(corner));
            let draws_it = |batch: &Batch| {
                has_triangle(&batch.indices, first_index)
                    && self.meets_side(batch, corners)
                    && self.shows(instance, batch)
            };
            if let Some(found) = self.ray.intersect(corners).filter(|it| it.distance <= *far)
                && model.desc.batches.iter().any(draws_it)
            {
                *far = found.distance;
                nearest = Some(Hit::new(&self.ray, found.distance, corners, target));
            }
        });
        nearest
    }

    /// Fills `positions` with an instance's vertices.
    fn pose(&mut self, instance: &Instance, transform: &Affine3A) {
        let model = instance.model.data();
        let playhead = self.poser.playhead(instance);
        let bones = model.palette_len;
        self.poser.pose(instance, &transform.matrix3, playhead, bones, &mut self.palette);
        let posed = |vertex: &Vertex| {
            let skin = vertex.skin(&self.palette);
            let mut position = skin.point(vertex.position);
            if self.test == MeshTest::Inflated {
                position = inflate(position, skin.normal(vertex.normal));
            }
            transform.transform_point3(position)
        };
        self.positions.clear();
        self.positions.extend(model.desc.vertices.iter().map(posed));
    }

    /// Tests every triangle that is shown, with the vertices in `positions`.
    fn cast_posed(&self, instance: &Instance, target: HitTarget, mut far: f32) -> Option<Hit> {
        let desc = instance.model.desc();
        let mut nearest = None;
        for batch in desc.batches.iter().filter(|batch| self.shows(instance, batch)) {
            let indices = indices_in(&desc.indices, &batch.indices);
            for triangle in indices.as_chunks::<3>().0 {
                let corners = triangle.map(|index| self.positions[index as usize]);
                if let Some(found) = self.ray.intersect(corners).filter(|it| it.distance <= far)
                    && self.meets_side(batch, corners)
                {
                    far = found.distance;
                    nearest = Some(Hit::new(&self.ray, far, corners, target));
                }
            }
        }
        nearest
    }

    /// Whether an instance draws a batch's own triangles at present.
    fn shows(&self, instance: &Instance, batch: &Batch) -> bool {
        !batch.projected
            && instance.appearance.shows(batch.part)
            && batch.alpha_at(self.poser.playhead(instance)) > 0.0
    }

    /// Whether the side of a batch's triangle that the ray meets counts.
    fn meets_side(&self, batch: &Batch, corners: [Vec3; 3]) -> bool {
        self.test != MeshTest::Drawn || batch.material.two_sided || self.ray.meets_front(corners)
    }
}
