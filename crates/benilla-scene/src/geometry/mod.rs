//! The geometry index, which answers every question about where a scene's triangles are.
//!
//! Buildings have three levels of bounding-volume trees: one over the placed buildings, one over
//! each building's groups, and one over each group's triangles. The last two belong to the
//! [`Building`], so its placements share them. Each tree is built when a query first reaches it.
//! Terrain needs no tree, since it is a grid. Instances are found through the grids of the instance
//! table, and share the trees of their model.

mod buildings;
pub(crate) mod bvh;
mod colliders;
pub(crate) mod face;
mod grid_ray;
pub(crate) mod hit;
mod pools;
pub(crate) mod posed;
pub(crate) mod ranges;
pub(crate) mod ray;
mod scenery;
mod terrain;
mod terrain_ray;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod top_level;

use std::cmp::Reverse;

use crate::bounds::Bounds;
use crate::building::Building;
use crate::geometry::buildings::{FoundTriangle, TriangleSet};
use crate::geometry::face::{BuildingFace, Face, FaceKinds, RayHit};
use crate::geometry::ray::{Intersection, Ray};
use crate::geometry::top_level::TopLevel;
use crate::instance_table::InstanceTable;
use crate::placed_building::{BuildingId, PlacedBuilding};
use crate::slots::Slots;
use crate::terrain::Terrain;

/// The triangles of a scene's terrain, buildings and models, to be searched by box or by ray.
///
/// ```
/// use benilla_math::grid::ChunkId;
/// use benilla_scene::low_level::{FaceKinds, Ray};
/// use benilla_scene::{Chunk, Scene};
/// use glam::Vec3;
///
/// let mut scene = Scene::new();
/// let id = ChunkId::new(512, 512).unwrap();
/// scene.set_chunk(id, Chunk::flat(2.0))?;
///
/// let above = id.center().as_vec2().extend(10.0);
/// let down = Ray::new(above, Vec3::NEG_Z, 0.0..=100.0).unwrap();
/// let hit = scene.geometry().raycast(&down, FaceKinds::ALL, |_| true).unwrap();
/// approx::assert_relative_eq!(hit.intersection.distance, 8.0);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Geometry<'a> {
    pub(crate) terrain: &'a Terrain,
    pub(crate) buildings: &'a Slots<Building, PlacedBuilding>,
    pub(crate) top_level: &'a TopLevel<Building>,
    pub(crate) instances: &'a InstanceTable,
}

/// Working memory for [`Geometry::visit_faces`]. A caller that keeps it stops allocating.
#[derive(Debug, Default)]
pub struct QueryBuffers {
    buildings: Vec<BuildingId>,
    triangles: Vec<FoundTriangle>,
}

impl<'a> Geometry<'a> {
    /// Visits the triangles in a box of the world, and perhaps some that are just outside it.
    ///
    /// The order depends only on the scene. Terrain comes first, in map order. Buildings follow in
    /// the order of [`Scene::buildings`](crate::Scene::buildings), each as it is drawn, so a
    /// triangle that two batches draw is visited twice.
    pub fn visit_faces(
        &self,
        area: Bounds,
        kinds: FaceKinds,
        buffers: &mut QueryBuffers,
        mut visit: impl FnMut(Face<'a>),
    ) {
        terrain::visit_faces(self.terrain, area, kinds, |face| visit(Face::Terrain(face)));
        if !kinds.buildings {
            return;
        }
        buffers.buildings.clear();
        self.top_level.visit_touching(area, |id| buffers.buildings.push(id));
        buffers.buildings.sort_unstable_by_key(|id| id.index());
        for &id in &buffers.buildings {
            let Ok(placed) = self.buildings.get(id) else { continue };
            let visit_face = |face| visit(Face::Building(face));
            buildings::visit_faces(id, placed, area, &mut buffers.triangles, visit_face);
        }
    }

    /// Visits the buildings whose boxes touch `area`, in no particular order. It builds no tree of
    /// any building.
    pub fn visit_buildings(
        &self,
        area: Bounds,
        mut visit: impl FnMut(BuildingId, &'a PlacedBuilding),
    ) {
        self.top_level.visit_touching(area, |id| {
            if let Ok(placed) = self.buildings.get(id) {
                visit(id, placed);
            }
        });
    }

    /// The nearest triangle along `ray` that `accept` agrees to. A ray hits both sides.
    ///
    /// At equal distances a building wins over the terrain.
    pub fn raycast(
        &self,
        ray: &Ray,
        kinds: FaceKinds,
        accept: impl Fn(&Face) -> bool,
    ) -> Option<RayHit<'a>> {
        let on_terrain = terrain_ray::raycast(self.terrain, ray, kinds, &accept);
        if !kinds.buildings {
            return on_terrain;
        }
        let far = on_terrain.map_or(ray.far, |hit| hit.intersection.distance);
        match self.raycast_buildings(TriangleSet::Drawn, ray, far, &accept) {
            Some((face, intersection)) => Some(RayHit { face: Face::Building(face), intersection }),
            None => on_terrain,
        }
    }

    /// The nearest [solid](crate::Group::solid) triangle of a building along `ray`, drawn or not.
    pub fn raycast_solid(&self, ray: &Ray) -> Option<(BuildingFace<'a>, Intersection)> {
        self.raycast_buildings(TriangleSet::Solid, ray, ray.far, &|_| true)
    }

    fn raycast_buildings(
        &self,
        set: TriangleSet,
        ray: &Ray,
        mut far: f32,
        accept: &impl Fn(&Face) -> bool,
    ) -> Option<(BuildingFace<'a>, Intersection)> {
        let mut nearest: Option<(BuildingFace, Intersection)> = None;
        self.top_level.cast(&ray.in_world(), &mut far, |id, far| {
            let Ok(placed) = self.buildings.get(id) else { return };
            buildings::cast(id, placed, set, ray, far, |face, intersection, far| {
                let is_tied = intersection.distance == *far;
                let loses = is_tied && nearest.is_some_and(|(best, _)| wins_tie(&best, &face));
                if !loses && accept(&Face::Building(face)) {
                    *far = intersection.distance;
                    nearest = Some((face, intersection));
                }
            });
        });
        nearest
    }

    /// A number that changes whenever a building comes or goes, for what caches answers.
    pub fn buildings_revision(&self) -> u64 {
        self.top_level.revision()
    }
}

/// Decides between triangles at the same distance, so that the shape of the trees never does: the
/// last building wins, and within a building the first triangle.
fn wins_tie(a: &BuildingFace, b: &BuildingFace) -> bool {
    let order =
        |face: &BuildingFace| (Reverse(face.id.index()), face.group_index, face.first_index);
    order(a) < order(b)
}
