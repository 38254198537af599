//! Queries of the collision meshes of instances.

use glam::Vec3;

use crate::bounds::Bounds;
use crate::geometry::Geometry;
use crate::geometry::hit::{Hit, HitRules, HitTarget};
use crate::geometry::ray::Ray;
use crate::instance::{Instance, InstanceId};

impl<'a> Geometry<'a> {
    /// Visits at least the triangles of collision meshes that touch `area`, as offsets from `origin`.
    pub(super) fn visit_collision_triangles(
        &self,
        area: Bounds,
        origin: Vec3,
        rules: HitRules,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        let from_origin = Bounds { min: area.min - origin, max: area.max - origin };
        self.instances.colliders.visit_touching(area, |slot| {
            let Some((_, instance)) = self.collider_at(slot, rules) else { return };
            let model = instance.model.data();
            let transform = instance.transform_from(origin);
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            let in_model = from_origin.transformed(&transform.inverse());
            model.trees.collision(&model.desc).visit_near(in_model, |first_index| {
                let corners = model.desc.collision.triangle(first_index);
                if Bounds::of(corners).touches(in_model) {
                    let [a, b, c] = corners.map(|corner| transform.transform_point3(corner));
                    visit(if is_mirrored { [a, c, b] } else { [a, b, c] });
                }
            });
        });
    }

    /// The nearest accepted hit on a collision mesh.
    pub(super) fn raycast_colliders(
        &self,
        ray: &Ray,
        rules: HitRules,
        accept: &impl Fn(HitTarget) -> bool,
    ) -> Option<Hit> {
        let mut nearest = None;
        let mut far = ray.far;
        self.instances.colliders.cast(&ray.in_world(), &mut far, |slot, far| {
            let Some((id, instance)) = self.collider_at(slot, rules) else { return };
            let target = HitTarget::Instance(id);
            if !accept(target) {
                return;
            }
            let model = instance.model.data();
            let transform = instance.transform_from(ray.origin());
            let offset = Vec3::from(-transform.translation);
            let in_model = ray.in_model(offset, &transform.inverse(), model.trees.collision_bounds);
            model.trees.collision(&model.desc).cast(&in_model, far, |first_index, far| {
                let corners = model.desc.collision.triangle(first_index);
                let corners = corners.map(|corner| transform.transform_point3(corner));
                if let Some(found) = ray.intersect(corners).filter(|it| it.distance <= *far) {
                    *far = found.distance;
                    nearest = Some(Hit::new(ray, found.distance, corners, target));
                }
            });
        });
        nearest
    }

    /// The instance in a slot, if its collision mesh counts under `rules`.
    fn collider_at(&self, slot: u32, rules: HitRules) -> Option<(InstanceId, &'a Instance)> {
        let (id, placed) = self.instances.slots.entry_at(slot as usize)?;
        rules.meets_collision_mesh(&placed.instance).then_some((id, &placed.instance))
    }
}
