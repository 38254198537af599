//! Rays and boxes against all that is never posed: terrain, buildings, liquids and collision meshes.

use glam::Vec3;

use crate::bounds::Bounds;
use crate::geometry::face::Face;
use crate::geometry::hit::{Hit, HitRules, HitTarget};
use crate::geometry::ray::Ray;
use crate::geometry::{Geometry, buildings, terrain, terrain_ray};

impl Geometry<'_> {
    /// Visits the triangles in a box of the world that stop something under `rules`, and perhaps
    /// some that are just outside it. Posed meshes are never among them.
    ///
    /// The corners are offsets from `origin`, and run counter-clockwise as seen from outside, or
    /// for a liquid from above. A triangle may have no area. Once the trees that it reaches have
    /// been built, a call allocates nothing.
    pub fn visit_obstacles(
        &self,
        area: Bounds,
        origin: Vec3,
        rules: HitRules,
        mut visit: impl FnMut([Vec3; 3]),
    ) {
        terrain::visit_faces(self.terrain, area, rules.terrain_faces(), |face| {
            visit(Face::Terrain(face).corners_from(origin));
        });
        self.visit_buildings(area, |id, placed| {
            buildings::visit_touching(id, placed, rules.building_triangles(), area, |face| {
                visit(Face::Building(face).corners_from(origin));
            });
        });
        if rules.meets_liquids() {
            // A pool's triangles run clockwise as seen from above.
            self.visit_pool_triangles(area, origin, |[a, b, c]| visit([a, c, b]));
        }
        self.visit_collision_triangles(area, origin, rules, visit);
    }

    /// The nearest accepted hit on anything but a posed mesh. At equal distances a collision mesh
    /// wins over a pool, that over a building, and that over the terrain.
    pub(crate) fn raycast_scenery(
        &self,
        ray: &Ray,
        rules: HitRules,
        accept: &impl Fn(HitTarget) -> bool,
    ) -> Option<Hit> {
        let accept_face = |face: &Face| {
            (rules != HitRules::Drawn || is_drawn_towards(face, ray))
                && accept(HitTarget::of_face(face))
        };
        let hit_on = |face: Face, distance| {
            Hit::new(ray, distance, face.corners_from(ray.origin()), HitTarget::of_face(&face))
        };
        let ground = terrain_ray::raycast(self.terrain, ray, rules.terrain_faces(), &accept_face);
        let mut nearest = ground.map(|hit| hit_on(hit.face, hit.intersection.distance));

        let far = ray.up_to(nearest).far;
        if let Some((face, intersection)) =
            self.raycast_buildings(rules.building_triangles(), ray, far, &accept_face)
        {
            nearest = Some(hit_on(Face::Building(face), intersection.distance));
        }
        if rules.meets_liquids() {
            nearest = self.raycast_pools(&ray.up_to(nearest), accept).or(nearest);
        }
        if rules != HitRules::Drawn {
            nearest = self.raycast_colliders(&ray.up_to(nearest), rules, accept).or(nearest);
        }
        nearest
    }
}

impl Ray {
    /// The ray, cut short at a hit if there is one.
    pub(crate) fn up_to(&self, hit: Option<Hit>) -> Self {
        let mut ray = *self;
        ray.far = hit.map_or(self.far, |hit| hit.distance);
        ray
    }
}

/// Whether the side of a face that `ray` meets is drawn.
fn is_drawn_towards(face: &Face, ray: &Ray) -> bool {
    ray.meets_front(face.corners_from(ray.origin()))
        || match face {
            Face::Terrain(face) => face.liquid.is_some(),
            Face::Building(face) => face.batches().any(|batch| batch.two_sided),
        }
}
