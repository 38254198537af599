//! Asks a scene what lies along a ray, or under a pixel.

mod camera;
mod hover;
#[cfg(test)]
mod tests;
mod view;

use crate::camera::Camera;
use crate::geometry::hit::{Hit, HitRules, HitTarget};
use crate::geometry::posed::{MeshCaster, MeshTest};
use crate::geometry::ray::Ray;
use crate::instance::{InstanceId, PlacedInstance};
use crate::pose::Poser;
use crate::scene::Scene;

/// Rays.
impl Scene {
    /// The nearest thing along `ray` that stops it under `rules`, at the scene's time.
    ///
    /// A ray knows no view, so portals and distance hide nothing from it, and billboards face it.
    /// For what a view shows, use [`pick`](Self::pick).
    ///
    /// ```
    /// use benilla_math::grid::ChunkId;
    /// use benilla_scene::{Chunk, HitRules, Ray, Scene};
    /// use glam::Vec3;
    ///
    /// let mut scene = Scene::new();
    /// let id = ChunkId::new(512, 512).unwrap();
    /// scene.set_chunk(id, Chunk::flat(2.0))?;
    ///
    /// let down = Ray::new(id.center().as_vec2().extend(10.0), Vec3::NEG_Z, 0.0..=100.0).unwrap();
    /// let hit = scene.raycast(&down, HitRules::Walker).unwrap();
    /// assert_eq!((hit.distance.round(), hit.normal), (8.0, Vec3::Z));
    /// assert!(hit.is_front_face);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    pub fn raycast(&self, ray: &Ray, rules: HitRules) -> Option<Hit> {
        self.raycast_where(ray, rules, |_| true)
    }

    /// As [`raycast`](Self::raycast), but the ray passes through whatever `accept` refuses, such as
    /// the thing that is being dragged.
    pub fn raycast_where(
        &self,
        ray: &Ray,
        rules: HitRules,
        accept: impl Fn(HitTarget) -> bool,
    ) -> Option<Hit> {
        let scenery = self.geometry().raycast_scenery(ray, rules, &accept);
        let ray = ray.up_to(scenery);
        let accepts = |id| accept(HitTarget::Instance(id));
        let posed = match rules {
            HitRules::Drawn => {
                self.raycast_meshes(&ray, self.poser_along(&ray), MeshTest::Drawn, |id, _| {
                    accepts(id)
                })
            }
            HitRules::Mouse => self.raycast_objects(&ray, accepts),
            HitRules::Camera | HitRules::Walker | HitRules::WaterWalker => None,
        };
        posed.or(scenery)
    }

    /// The nearest hit on the posed mesh of an accepted instance.
    fn raycast_meshes<'a>(
        &'a self,
        ray: &Ray,
        poser: Poser<'a>,
        test: MeshTest,
        accept: impl Fn(InstanceId, &'a PlacedInstance) -> bool,
    ) -> Option<Hit> {
        let mut caster = MeshCaster::new(ray, poser, test);
        let mut nearest = None;
        self.geometry().visit_instances_along(ray, &poser, |id, placed, far| {
            if accept(id, placed)
                && let Some(hit) = caster.cast(id, placed, *far)
            {
                *far = hit.distance;
                nearest = Some(hit);
            }
        });
        nearest
    }

    /// The poser whose billboards face a ray.
    fn poser_along(&self, ray: &Ray) -> Poser<'_> {
        self.poser_facing(&Camera { forward: ray.direction(), ..Camera::default() })
    }
}
